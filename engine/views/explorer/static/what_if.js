// A row's values as fields. The server scores each edit, outside Streamlit's reruns.

import { button, el, setText } from "./dom.js";

const FIRST_FIELDS = 6;
const mounted = new WeakMap();

/** `data.fields` come weightiest first. A new `round` starts afresh, from the row's own values and any `starts`. */
export function render({ parentElement, data }) {
  let form = mounted.get(parentElement);
  if (form?.round !== data.round) {
    form?.element.remove();
    form = whatIfForm(data);
    mounted.set(parentElement, form);
    parentElement.append(form.element);
  }
  form.update(data);
}

function whatIfForm(first) {
  const inputs = new Map();
  const answer = el("p", { role: "status", "data-testid": "what-if-answer" });
  const grid = el(".cells");
  const reset = button(".link", { onclick: restore }, "Reset");
  const more = el("select", { "aria-label": "Change another column", onchange: () => add(more.value).focus() });
  let [data, isAsking, isOutdated] = [first, false, false];

  function add(name, start) {
    const { unit, own, levels } = data.fields.find((field) => field.name === name);
    const choices = levels && [...new Set([...levels, start ?? own])];
    const input = choices
      ? el("select", ...choices.map((value) => el("option", { value }, value || "(missing)")))
      : el("input", { type: "text", placeholder: "missing", autocomplete: "off" });
    Object.assign(input, { value: start ?? own, oninput: ask });
    inputs.set(name, { input, own });
    grid.append(el("label", el("small", { title: name }, unit ? `${name} (${unit})` : name), input));
    const others = data.fields.filter((field) => !inputs.has(field.name));
    const options = others.map((field) => el("option", { value: field.name }, field.name));
    more.replaceChildren(el("option", { value: "" }, "Change another column"), ...options);
    more.hidden = !others.length;
    return input;
  }

  function restore() {
    for (const { input, own } of inputs.values()) input.value = own;
    ask();
  }

  function show({ text, isRefused }) {
    setText(answer, text);
    answer.classList.toggle("sk-refused", Boolean(isRefused));
  }

  /** One question at a time, so that a slow answer never lands on a later one. */
  async function ask() {
    const edits = [...inputs].filter(([, { input, own }]) => input.value !== own);
    for (const { input, own } of inputs.values()) input.classList.toggle("sk-edited", input.value !== own);
    reset.hidden = !edits.length;
    isOutdated = isAsking;
    if (isAsking) return;
    if (!edits.length) return show({ text: data.unchanged });
    isAsking = true;
    const body = JSON.stringify(Object.fromEntries(edits.map(([name, { input }]) => [name, input.value])));
    const reply = await fetch(new URL(`../../what-if/${data.token}`, import.meta.url), { method: "POST", body })
      .then((response) => response.json())
      .catch(() => ({ text: "The server gave no score. Reload the page to try again.", isRefused: true }));
    isAsking = false;
    show(reply);
    if (isOutdated) ask();
  }

  const starts = new Map(first.starts);
  const leading = first.fields.slice(0, FIRST_FIELDS).map((field) => field.name);
  for (const name of new Set([...starts.keys(), ...leading])) add(name, starts.get(name));
  return {
    round: first.round,
    element: el(".explorer", el(".what-if", el("header", answer, reset), grid, more)),
    update(latest) {
      data = latest;
      ask();
    },
  };
}
