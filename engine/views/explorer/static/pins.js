// The pinned thresholds, side by side.

import { button, card, el, headings, scrolling, whenChanged } from "./dom.js";
import { percent, rate, totalCost } from "./formulas.js";
import { amount, RATE_NAMES, span, whole } from "./words.js";

const RATES = ["recall", "precision"];

export function pinsPanel(store) {
  const table = el("table.table.pins", { "data-testid": "pins" });
  const element = card("Pinned thresholds", null, scrolling("Pinned thresholds", table));
  let rows = [];
  const hasReviews = () => store.data.pins.some((pin) => pin.review);

  function pinRow(pin, index) {
    const model = store.modelOf(pin);
    const scores = store.scoresOf(model);
    const go = button(
      ".link",
      { title: "Go to this threshold", onclick: () => store.goTo(pin) },
      `${model.name} at ${pin.threshold}${pin.review ? `, review above ${pin.review.value}` : ""}`,
    );
    const name = el(
      "div",
      el("span.badge", { "--sk-model": model.colour }, `${index + 1}`),
      el(
        "div",
        go,
        el("small", pin.reason),
        pin.review && el("small", pin.review.reason),
        store.isUnsaved(pin) && el("small.unsaved", "Not saved yet"),
      ),
    );
    const remove = button(".remove", { "aria-label": `Remove pin ${index + 1}`, onclick: () => store.unpin(pin) }, "×");
    return el("tr", el("th", { scope: "row" }, name), scores && figures(scores, pin), el("td", remove));
  }

  function figures(scores, { threshold, review }) {
    const [cut, zones] = [scores.cut(threshold), review && store.zonesAt(threshold, review.value, scores)];
    const counts = scores.counts(cut);
    const rates = RATES.map((key) => {
      const value = rate(counts, key);
      return el(
        "td",
        percent(value),
        el("small", Number.isNaN(value) ? RATE_NAMES[key].undefinedAs : span(scores.interval(cut, key))),
      );
    });
    const missed = zones ? zones.pass.positives : counts.fn;
    const numbers = [counts.tp + counts.fp, counts.tp, missed, counts.fp].map((value) => el("td", whole(value)));
    const reviewed = zones ? [whole(zones.review.rows), el("small", `${whole(zones.review.positives)} positive`)] : "0";
    const cost = store.data.terms.costs && amount(zones ? totalCost(zones) : store.costAt(cut, scores));
    return [...numbers, hasReviews() && el("td", reviewed), ...rates, cost && el("td", cost)];
  }

  const fill = whenChanged((pins, terms) => {
    rows = pins.map(pinRow);
    const titles = [
      "Model and threshold",
      "Flagged",
      "Caught",
      "Missed",
      "False alarms",
      ...(hasReviews() ? ["Reviewed"] : []),
      ...RATES.map((key) => RATE_NAMES[key].name),
    ];
    table.replaceChildren(
      headings(...titles, ...(terms.costs ? ["Cost"] : []), el("span.unseen", "Remove")),
      el("tbody", rows),
    );
  });

  return {
    element,
    draw() {
      const { pins, terms } = store.data;
      element.hidden = !pins.length;
      const shown = pins
        .map((pin) => store.modelOf(pin))
        .map((model) => [model.name, model.colour, store.scoresOf(model)?.id]);
      fill(pins, terms, shown, store.data.savedPins);
    },
    move() {
      rows.forEach((row, index) => {
        row.setAttribute("aria-current", store.isAt(store.data.pins[index]));
      });
    },
  };
}
