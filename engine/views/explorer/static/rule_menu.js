// The threshold rules of rule_kinds.py, with their goals editable in place. Those that people decide with come first.

import { button, el, newId, setText } from "./dom.js";
import { asPercent, numberField } from "./typed.js";

export function ruleMenu(store, showCosts) {
  const choose = (kind, spelling) => {
    menu.close();
    store.chooseRule(spelling);
    if (kind === "cost" && !store.data.terms.costs) showCosts();
  };
  const rows = store.data.rules.map((rule) => ruleRow(rule, choose, "rule"));
  const [first, ...others] = Object.entries(Object.groupBy(rows, (row) => row.rule.group)).map(section);
  const reserving = el(
    "p.note",
    "A guarantee sets some training rows aside and fits the models again, so pins lapse. The test rows stay.",
  );
  rows.findLast((row) => row.rule.isGuaranteed)?.element.after(reserving);
  const more = el("details", { "data-testid": "more-rules" }, el("summary", "More rules, and guarantees"), others);
  const addReview = () => {
    menu.close();
    store.chooseReviewRule(store.data.firstReviewRule);
  };
  const reviewing = el(
    "p.second-handle",
    button(".link", { onclick: addReview }, "Add a review zone"),
    el("small", " A second handle: flag, review or pass"),
  );
  const menu = popover(store, "Choose by rule", rows, [first, more, reviewing], () => {
    more.open ||= rows.some(({ rule }) => rule.kind === store.model.threshold.kind && !rule.isFirst);
    return store.model.threshold;
  });
  return {
    element: menu.element,
    draw() {
      reserving.hidden = store.data.hasReservedRows;
      reviewing.hidden = store.review !== null;
      menu.draw();
    },
  };
}

export function reviewMenu(store) {
  const choose = (_kind, spelling) => {
    menu.close();
    store.chooseReviewRule(spelling);
  };
  const rows = store.data.rules
    .filter((rule) => rule.review)
    .map((rule) => {
      const fields = rule.fields.map((field) => ({ ...field, label: `Review: ${field.label}` }));
      return ruleRow({ ...rule, ...rule.review, fields }, choose, "review-rule");
    });
  const menu = popover(store, "Review by rule", rows, [section(["Below the flags", rows])], () => store.model.review);
  return menu;
}

const section = ([title, rows]) =>
  el(
    "section",
    el("h4", title),
    rows.map((row) => row.element),
  );

/** `opening()` gives the threshold in force, whose rule is marked. */
function popover(store, title, rows, content, opening) {
  const id = newId();
  const menu = el(".menu", { id, popover: "auto", role: "group", "aria-label": title }, content);
  const opener = button(".button.opener", { popovertarget: id }, title);
  menu.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    const { left, bottom } = opener.getBoundingClientRect();
    const top = Math.max(Math.min(bottom + 6, innerHeight - 260), 6);
    Object.assign(menu.style, { left: `${left}px`, top: `${top}px`, maxHeight: `${innerHeight - top - 12}px` });
    const { kind, numbers } = opening();
    for (const row of rows) row.show(row.rule.kind === kind, numbers);
  });
  return {
    element: el("span", opener, menu),
    close: () => menu.hidePopover(),
    draw() {
      for (const { rule, term } of rows) setText(term, rule.term.split("{among}").join(store.data.alertsAmong));
    },
  };
}

function ruleRow(rule, choose, id) {
  const fields = rule.fields.map(({ label, value, ...kind }) => {
    const field = numberField("", { "aria-label": label, onchange: () => field.read() }, () => kind);
    field.show(value);
    return field;
  });
  const words = rule.sentence.split("{}").flatMap((text, index) => [text.trim(), fields[index]?.input]);
  const term = el("small");
  const label = el("span.words", { id: newId() }, words);
  const use = el("button.button", { "aria-describedby": label.id }, "Use");
  const onsubmit = (event) => {
    event.preventDefault();
    const values = fields.map((field) => field.read());
    if (values.includes(undefined)) return;
    const spelled = values.map((value, index) => (rule.fields[index].isPercent ? asPercent(value) : value));
    choose(rule.kind, [rule.word, ...spelled].join(":"));
  };
  const onclick = (event) => event.target.closest("input, button") || element.requestSubmit();
  const remarks = fields.map((field) => field.remark);
  const element = el(
    "form.rule",
    { "data-testid": `${id}-${rule.kind}`, onsubmit, onclick },
    el("div", label, term, remarks),
    use,
  );

  function show(isInForce, numbers) {
    element.setAttribute("aria-current", isInForce);
    if (!isInForce) return;
    for (const [index, value] of numbers.entries()) fields[index]?.show(value);
  }
  return { rule, element, term, show };
}
