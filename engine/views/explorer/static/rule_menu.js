// The threshold rules, each one click away, with their goals editable in place.

import { button, el, newId, setText } from "./dom.js";

const share = (label, value, limits) => ({ label, value, min: 0, max: 100, isPercent: true, ...limits });
const OPEN = { min: 0.001, max: 99.999 };
const SURE = share("Confidence in percent", 95, OPEN);

// Kind, technical term, and the sentence with its fields.
const GROUPS = {
  "Strike a balance": [
    ["youden", "Youden's J", "Balance recall and specificity"],
    ["corner", "Top left of the ROC curve", "Come closest to a perfect model"],
    ["fbeta", "F-beta", "Let recall weigh", { label: "Beta", value: 1, min: 0.01, max: 1000 }, "× precision"],
    ["mcc", "Matthews correlation", "Agree best with the outcome"],
    ["cost", "From the Costs tab", "Least cost"],
  ],
  "Aim at a goal": [
    ["recall", "Recall", "Catch at least", share("Recall in percent", 80), "% of positives"],
    ["precision", "Precision", "Be right in at least", share("Precision in percent", 50), "% of alerts"],
    ["fpr", "False positive rate", "Flag at most", share("False positive rate in percent", 5), "% of negatives"],
    ["alerts", "", "Raise at most", { label: "Number of alerts", value: 50, min: 0, max: 1e12, step: 1 }, "alerts"],
    ["alert-share", "Alert rate", "Flag at most", share("Alert rate in percent", 5), "% of all rows"],
  ],
  "Guarantee a goal on new rows": [
    [
      "guaranteed-recall",
      "Guaranteed recall",
      "Catch at least",
      share("Guaranteed recall in percent", 80, OPEN),
      "% of positives,",
      SURE,
      "% sure",
    ],
    [
      "guaranteed-fpr",
      "Guaranteed false positive rate",
      "Flag at most",
      share("Guaranteed false positive rate in percent", 5, OPEN),
      "% of negatives,",
      SURE,
      "% sure",
    ],
  ],
};

export function ruleMenu(store, showCosts) {
  const id = newId();
  const choose = (kind, spelling) => {
    menu.hidePopover();
    store.chooseRule(spelling);
    if (kind === "cost" && !store.data.terms.costs) showCosts();
  };
  const rows = {};
  const groups = Object.entries(GROUPS).map(([title, rules]) => {
    for (const [kind, term, ...sentence] of rules) rows[kind] = ruleRow(kind, term, sentence, choose);
    return el(
      "section",
      el("h4", title),
      rules.map(([kind]) => rows[kind].element),
    );
  });
  const reserving = el(
    "p.note",
    "A guarantee sets some training rows aside and fits the models again, so pins lapse. The test rows stay.",
  );
  groups.at(-1).append(reserving);
  const menu = el(".menu", { id, popover: "auto", role: "group", "aria-label": "Threshold rules" }, groups);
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
    for (const [name, row] of Object.entries(rows)) row.show(name === kind, numbers);
  });

  return {
    element: el("span", opener, menu),
    draw() {
      reserving.hidden = store.data.hasReservedRows;
      setText(rows.alerts.term, `Per ${store.data.alertsAmong}; set a volume under Costs`);
    },
  };
}

function ruleRow(kind, termText, sentence, choose) {
  const fields = [];
  const words = sentence.map((piece) => {
    if (typeof piece === "string") return piece;
    const { label, value, min, max, step = "any" } = piece;
    const input = el("input", { type: "number", required: true, "aria-label": label, value, min, max, step });
    fields.push({ ...piece, input });
    return input;
  });
  const term = el("small", termText);
  const label = el("span.words", { id: newId() }, words);
  const use = el("button.button", { "aria-describedby": label.id }, "Use");
  const onsubmit = (event) => {
    event.preventDefault();
    const typed = fields.map(({ input, isPercent }) =>
      isPercent ? `${input.valueAsNumber.toFixed(6)}%` : input.value,
    );
    choose(
      kind,
      [kind === "alert-share" ? "alerts" : kind, ...typed.map((text) => text.replace(/\.?0+%$/, "%"))].join(":"),
    );
  };
  const onclick = (event) => event.target.closest("input, button") || element.requestSubmit();
  const element = el("form.rule", { "data-testid": `rule-${kind}`, onsubmit, onclick }, el("div", label, term), use);

  function show(isInForce, numbers) {
    element.setAttribute("aria-current", isInForce);
    if (!isInForce) return;
    fields.forEach(({ input, isPercent }, index) => {
      if (index < numbers.length) input.value = Number((numbers[index] * (isPercent ? 100 : 1)).toPrecision(12));
    });
  }
  return { element, term, show };
}
