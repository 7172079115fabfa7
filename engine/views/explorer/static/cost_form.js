// What each outcome costs, and the rows expected in use. A report shows them without letting them change.

import { card, el, whenChanged } from "./dom.js";
import { CELLS, percent } from "./formulas.js";
import { EQUAL_COSTS } from "./store.js";
import { whole } from "./words.js";

const TYPING_PAUSE = 400;
const COST_LABELS = { tp: "A catch", fn: "A miss", fp: "A false alarm", tn: "One rightly left alone" };

export function costForm(store) {
  const disabled = !store.data.isLive;
  const numeric = (id, limits) => el("input", { type: "number", step: "any", disabled, "data-testid": id, ...limits });
  const costs = Object.fromEntries(CELLS.map((cell) => [cell, numeric(`cost-${cell}`, { min: -1e14, max: 1e14 })]));
  const column = el("select", { disabled, "data-testid": "amount-column" });
  const baseRate = numeric("base-rate", { min: 0.000001, max: 99.999999 });
  const volume = numeric("volume", { min: 1, max: 1e12 });
  const field = (name, input, title) => el("label.field", { title }, el("span", name), input);

  /** Each field stands alone, so one that cannot be read holds up no other. */
  function changeOf(input) {
    const value = input.value ? input.valueAsNumber : null;
    if (input === column) return { costs: { amount_column: column.value || null } };
    if (input === baseRate) return { baseRate: value && value / 100 };
    if (input === volume) return { volume: value };
    return { costs: { [CELLS.find((cell) => costs[cell] === input)]: value ?? 0 } };
  }

  const lastValid = new Map();
  let pause;
  function read({ target, type }) {
    clearTimeout(pause);
    const isValid = target.checkValidity();
    if (isValid) lastValid.set(target, changeOf(target));
    else if (type === "change") target.reportValidity();
    // What was last readable stays in force, and is shown again once the field is left.
    const changes = lastValid.get(target);
    if (!changes) return;
    const send = () => {
      lastValid.delete(target);
      store.changeTerms(changes, true);
    };
    if (type === "change") return send();
    store.changeTerms(changes, false);
    pause = setTimeout(send, TYPING_PAUSE);
  }

  const form = el(
    "form.fields",
    {
      oninput: read,
      onchange: read,
      onfocusout: () => setTimeout(() => store.refresh()),
      onsubmit: (event) => event.preventDefault(),
    },
    Object.entries(COST_LABELS).map(([cell, name]) => field(name, costs[cell])),
    el(".wide", field("A miss also costs its row's", column, "Such as the amount of a fraud. Blank cells count as 0.")),
    el("h4.wide", "Expected in use"),
    field(
      "Base rate (%)",
      baseRate,
      "The share of positives where the model will be used. It rescales precision, alerts and cost.",
    ),
    field(
      "Volume (rows)",
      volume,
      "The rows in a day, a month or any period. Alerts and costs are then for that period.",
    ),
  );
  const offerColumns = whenChanged((names) =>
    column.replaceChildren(new Option("(nothing more)", ""), ...names.map((name) => new Option(name, name))),
  );
  // What is being typed is not overwritten.
  const show = (input, value) => {
    if (input !== document.activeElement) input.value = value ?? "";
  };

  return {
    element: card("What each outcome costs", el("small", "A gain is negative"), form),
    focus: () => costs.fn.select(),
    draw() {
      const { terms, amountColumns } = store.data;
      const shown = terms.costs ?? EQUAL_COSTS;
      offerColumns(amountColumns ?? [shown.amount_column].filter(Boolean));
      for (const cell of CELLS) show(costs[cell], shown[cell]);
      show(column, shown.amount_column);
      show(baseRate, terms.baseRate && Number((terms.baseRate * 100).toPrecision(12)));
      show(volume, terms.volume);
      baseRate.placeholder = `${percent(store.scores.positives / store.scores.rows).slice(0, -1)}, as here`;
      volume.placeholder = `${whole(store.scores.rows)}, as here`;
    },
  };
}
