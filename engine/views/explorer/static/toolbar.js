// The choice of model, rows and rule, and the buttons to pin and to present.

import { button, el, radios, setText, whenChanged } from "./dom.js";
import { ruleMenu } from "./rule_menu.js";
import { capital } from "./words.js";

const HALF = { value: 0.5, reason: "Fixed at 0.5", rule: "0.5", title: "Fixed at 0.5" };

export function toolbar(store, { present, showCosts }) {
  const { isLive } = store.data;
  const models = radios(".models", "Model", (name) => store.chooseModel(name));
  const parts = radios(".switch", "Rows shown", (part) => store.choosePart(part));
  const menu = isLive ? ruleMenu(store, showCosts) : null;
  const reason = el("span.reason", { "data-testid": "threshold-reason" });
  const half = button(".button", { onclick: () => store.chooseRule(HALF.rule, HALF) }, "Use 0.5");
  const back = button(".button", { onclick: goBack });
  const pinHere = () => store.data.pins.find((pin) => store.isAt(pin));
  const pin = button(".button.primary", {
    title: "Keep this model and threshold in a table, to compare with others",
    onclick: () => (pinHere() ? store.unpin(pinHere()) : store.pin()),
  });

  function goBack() {
    const { model } = store;
    if (!isLive) model.review = model.decidedReview;
    store.chooseRule(model.usual.rule, model.usual);
  }

  const offerModels = whenChanged((shown) =>
    models.offer(
      shown.map(({ name, colour }) => ({
        value: name,
        content: el("span.name", name),
        attributes: { "--sk-model": colour, title: name },
      })),
    ),
  );
  const offerParts = whenChanged((names) =>
    parts.offer(Object.entries(names).map(([value, name]) => ({ value, content: capital(name) }))),
  );

  return {
    element: el(
      ".toolbar",
      models.element,
      el(".actions", isLive && parts.element, button(".button", { onclick: present }, "Present")),
    ),
    ruleBar: el(".rule-bar", menu?.element, reason, el(".actions", back, half, pin)),
    draw() {
      offerModels(store.data.models.map(({ name, colour }) => ({ name, colour })));
      models.select(store.model.name);
      offerParts(store.data.parts);
      parts.select(store.data.part);
      half.hidden = !store.model.isProbability;
      back.title = `${store.model.usual.reason}: ${store.model.usual.value}`;
      setText(back, isLive ? "Back to the rule" : "Back to the decision");
      menu?.draw();
    },
    move() {
      const { threshold, usual } = store.model;
      setText(reason, threshold.reason);
      reason.title = threshold.reason;
      back.hidden = threshold.value === usual.value && (isLive || store.model.review === store.model.decidedReview);
      setText(pin, pinHere() ? "Unpin" : "Pin");
    },
  };
}
