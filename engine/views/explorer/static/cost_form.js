// What each outcome costs, and the rows expected in use. A report shows them without letting them change.

import { card, checkbox, el, whenChanged } from "./dom.js";
import { percent } from "./formulas.js";
import { numberField } from "./typed.js";
import { whole } from "./words.js";

const TYPING_PAUSE = 400;
const COST_LABELS = { tp: "A catch", fn: "A miss", fp: "A false alarm", tn: "One rightly left alone" };
const SUM = { limits: [-1e14, 1e14], blank: 0 };
const SHARE = { isPercent: true, limits: [-1000, 1000], likely: [-9, 9], blank: 0 };

export function costForm(store) {
  const disabled = !store.data.isLive;

  /** Each field stands alone, so one that cannot be read holds up no other: what it last meant stays in force. */
  function termField(id, label, kind, changeOf) {
    let [pause, hasChanged] = [null, false];
    function take({ type }) {
      clearTimeout(pause);
      const value = field.read(type === "input");
      // What was readable on the way to an unreadable text, such as the 1 of "1x", was never meant.
      const meant = value === undefined ? field.before : value;
      if (type === "change") {
        field.before = meant;
        if (hasChanged || value !== undefined) store.changeTerms(changeOf(meant), true);
        hasChanged = false;
        return;
      }
      hasChanged ||= value !== undefined;
      if (value !== undefined) store.changeTerms(changeOf(value), false);
      pause = setTimeout(() => field.read() === undefined || store.changeTerms(changeOf(value), true), TYPING_PAUSE);
    }
    const attributes = { disabled, "data-testid": id, "aria-label": label, oninput: take, onchange: take };
    const field = numberField("", attributes, () => kind);
    field.follow = (value) => {
      if (field.input === document.activeElement || value === field.before) return;
      field.before = value;
      field.show(value);
    };
    return field;
  }

  const costs = {};
  const costField = (name, label, kind) => {
    const changeOf = (value) => ({ costs: { [name]: value } });
    costs[name] = termField(`cost-${name.replace("_", "-")}`, label, kind, changeOf);
    return costs[name];
  };
  function outcomeRow([cell, name]) {
    const sum = costField(cell, name, SUM);
    const share = costField(`${cell}_share`, `${name}: percent of the amount`, SHARE);
    const plus = el("span.share", "+", share.input, "%");
    return el(".outcome", el("span", name), sum.input, plus, sum.remark, share.remark);
  }
  const column = el("select", {
    disabled,
    "data-testid": "amount-column",
    onchange: () => store.changeTerms({ costs: { amount_column: column.value || null } }, true),
  });
  const rateKind = { isPercent: true, isOpen: true, limits: [0, 1], blank: null };
  const baseRate = termField("base-rate", "Base rate (%)", rateKind, (value) => ({ baseRate: value }));
  const volumeKind = { limits: [1, 1e12], blank: null };
  const volume = termField("volume", "Volume (rows)", volumeKind, (value) => ({ volume: value }));
  const labelled = (name, title, ...content) => el("label.field", { title }, el("span", name), ...content);
  const inUse = ({ input, remark }, title) => labelled(input.getAttribute("aria-label"), title, input, remark);
  const counted = checkbox("Count costs", (isOn) => store.switchCosts(isOn), "Switched off, they are kept for later.");
  const rows = Object.entries(COST_LABELS).map(outcomeRow);
  const review = costField("review", "A review", { ...SUM, blank: null });
  review.input.placeholder = "as a flag";
  const reviewRow = el(".outcome", el("span", "A review"), review.input, el("span.share"), review.remark);
  const outcomes = el(".wide.outcomes", rows, reviewRow);
  const form = el(
    "form.fields",
    { onfocusout: () => setTimeout(() => store.refresh()), onsubmit: (event) => event.preventDefault() },
    outcomes,
    el(".wide", labelled("Plus a share of each row's", "Such as the size of a loan. Blank cells count as 0.", column)),
    el("h4.wide", "Expected in use"),
    inUse(baseRate, "The share of positives where the model will be used. It rescales precision, alerts and cost."),
    inUse(volume, "The rows in a day, a month or any period. Alerts and costs are then for that period."),
  );
  const offerColumns = whenChanged((names) =>
    column.replaceChildren(new Option("(nothing more)", ""), ...names.map((name) => new Option(name, name))),
  );

  return {
    element: card("What each outcome costs", [el("small", "A gain is negative"), !disabled && counted.element], form),
    focus: () => costs.fn.input.select(),
    draw() {
      const { terms, amountColumns } = store.data;
      const entered = store.enteredCosts;
      offerColumns(amountColumns ?? [entered.amount_column].filter(Boolean));
      for (const [name, field] of Object.entries(costs)) field.follow(entered[name]);
      column.value = entered.amount_column ?? "";
      outcomes.classList.toggle("sk-with-shares", Boolean(entered.amount_column));
      reviewRow.hidden = store.review === null;
      counted.input.checked = Boolean(terms.costs);
      baseRate.follow(terms.baseRate);
      volume.follow(terms.volume);
      baseRate.input.placeholder = `${percent(store.scores.positives / store.scores.rows).slice(0, -1)}, as here`;
      volume.input.placeholder = `${whole(store.scores.rows)}, as here`;
    },
  };
}
