// Building blocks of the page. Strings always become text nodes, so the user's text stays text.

let lastId = 0;
export const newId = () => `sk-${++lastId}`;

/** `el("p.note", { title, onclick }, "text", child)`. The attributes may be left out. */
export function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.map((name) => `sk-${name}`));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...rest.flat().filter(Boolean));
  return element;
}

/** A double click counts once: its second half would undo a toggle, or hit the button that took this one's place. */
export function button(selector, { onclick, ...attributes }, ...children) {
  const once = (event) => event.detail > 1 || onclick?.(event);
  return el(`button${selector}`, { type: "button", onclick: once, ...attributes }, ...children);
}

/** Reuses the text node and leaves unchanged text alone, which spares the browser much of its layout. */
export function setText(element, text) {
  if (!element.firstChild) element.append(text);
  else if (element.firstChild.data !== text) element.firstChild.data = text;
}

/** Rebuilds a part of the page only when what it shows has changed, so that it keeps focus and hover. */
export function whenChanged(rebuild) {
  let shown;
  return (...inputs) => {
    const signature = JSON.stringify(inputs);
    if (signature !== shown) rebuild(...inputs);
    shown = signature;
  };
}

export function checkbox(label, onchange, title) {
  const input = el("input", { type: "checkbox", onchange: () => onchange(input.checked) });
  return { input, element: el("label.check", { title }, input, label) };
}

/** One of a few, as radio buttons. Each option is `{ value, content, attributes }`. */
export function radios(selector, label, onchange) {
  const element = el(selector, { role: "radiogroup", "aria-label": label });
  const name = newId();
  const offer = (options) =>
    element.replaceChildren(
      ...options.map(({ value, content, attributes }) =>
        el(
          "label",
          { ...attributes },
          el("input", { type: "radio", name, value, onchange: () => onchange(value) }),
          content,
        ),
      ),
    );
  const select = (value) => {
    for (const input of element.querySelectorAll("input")) input.checked = input.value === value;
  };
  return { element, offer, select };
}

export const card = (title, extra, ...content) => el("section.card", el("header", el("h3", title), extra), ...content);

export const headings = (...titles) =>
  el(
    "thead",
    el(
      "tr",
      titles.map((title) => el("th", { scope: "col" }, title)),
    ),
  );

/** A table that may be wider than the page, and can then be scrolled by keyboard too. */
export const scrolling = (label, table) => el(".scrolling", { tabindex: 0, role: "group", "aria-label": label }, table);
