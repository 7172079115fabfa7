// The threshold rules of rule_kinds.py, with their goals editable in place. Those that people decide with come first.

import { button, el, newId, setText } from "./dom.js";
import { asPercent, numberField } from "./typed.js";

export function ruleMenu(store, showCosts) {
  const id = newId();
  const choose = (kind, spelling) => {
    menu.hidePopover();
    store.chooseRule(spelling);
    if (kind === "cost" && !store.data.terms.costs) showCosts();
  };
  const rows = store.data.rules.map((rule) => ruleRow(rule, choose));
  const section = (members) =>
    el(
      "section",
      el("h4", members[0].rule.group),
      members.map((row) => row.element),
    );
  const [first, ...others] = Object.values(Object.groupBy(rows, (row) => row.rule.group)).map(section);
  const reserving = el(
    "p.note",
    "A guarantee sets some training rows aside and fits the models again, so pins lapse. The test rows stay.",
  );
  rows.findLast((row) => row.rule.isGuaranteed)?.element.after(reserving);
  const more = el("details", { "data-testid": "more-rules" }, el("summary", "More rules, and guarantees"), others);
  const menu = el(".menu", { id, popover: "auto", role: "group", "aria-label": "Threshold rules" }, first, more);
  const opener = button(".button.opener", { popovertarget: id }, "Choose by rule");

  menu.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    const { left, bottom } = opener.getBoundingClientRect();
    Object.assign(menu.style, {
      left: `${left}px`,
      top: `${bottom + 6}px`,
      maxHeight: `${innerHeight - bottom - 18}px`,
    });
    const { kind, numbers } = store.model.threshold;
    for (const row of rows) row.show(row.rule.kind === kind, numbers);
    more.open ||= rows.some(({ rule }) => rule.kind === kind && !rule.isFirst);
  });

  return {
    element: el("span", opener, menu),
    draw() {
      reserving.hidden = store.data.hasReservedRows;
      for (const { rule, term } of rows) setText(term, rule.term.split("{among}").join(store.data.alertsAmong));
    },
  };
}

function ruleRow(rule, choose) {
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
    { "data-testid": `rule-${rule.kind}`, onsubmit, onclick },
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
