// What things are called.

import { number, percent } from "./formulas.js";

// `share` is the rate that a cell makes up of its class.
export const OUTCOMES = {
  tp: { name: "Caught", term: "true positives", share: "recall" },
  fn: { name: "Missed", term: "false negatives", share: "fnr" },
  fp: { name: "False alarms", term: "false positives", share: "fpr" },
  tn: { name: "Rightly left alone", term: "true negatives", share: "specificity" },
};

export const RATE_NAMES = {
  recall: { name: "Positives caught", term: "Recall", undefinedAs: "No row is positive" },
  precision: { name: "Alerts that are right", term: "Precision", undefinedAs: "Nobody is flagged" },
  specificity: { name: "Negatives left alone", term: "Specificity", undefinedAs: "No row is negative" },
  fpr: { name: "Negatives flagged", term: "False positive rate", undefinedAs: "No row is negative" },
  fnr: { name: "Positives missed", term: "False negative rate", undefinedAs: "No row is positive" },
  accuracy: { name: "Right overall", term: "Accuracy", undefinedAs: "There are no rows" },
  alert_rate: { name: "Rows flagged", term: "Alert rate", undefinedAs: "There are no rows" },
  npv: { name: "Unflagged that are negative", term: "Negative predictive value", undefinedAs: "Everyone is flagged" },
};

/** A count. A sum of weights has three digits or its whole part, whichever is longer. */
export const whole = (value) => number(value, 3);
export const amount = (value) => number(Math.abs(value) < 1e-9 ? 0 : value, 3).replace("-", "−");
export const plural = (count, noun, many = `${noun}s`) => `${whole(count)} ${count === 1 ? noun : many}`;
export const span = ([low, high]) => `${percent(low).slice(0, -1)}–${percent(high)}`;
export const capital = (text) => text[0].toUpperCase() + text.slice(1);
export const costOrGain = (value) => (value < 0 ? `gains ${amount(-value)}` : `costs ${amount(value)}`);

export const rowsCounted = ({ scores, data }) =>
  `${whole(scores.rows)} ${scores.isWeighted ? "weighted " : ""}${data.unit}`;

/** The rows that a cost refers to. */
export function rowsInUse(store) {
  const { volume, baseRate } = store.data.terms;
  const rows = volume === null ? rowsCounted(store) : `${whole(volume)} ${store.data.unit}`;
  return baseRate === null ? rows : `${rows} with ${percent(baseRate)} positive`;
}

/** For the cells that are not flagged, how many of their rows lie in any review zone. */
export function inReview({ zones }) {
  const words = (rows) => `${whole(rows)} go to review`;
  return zones ? { fn: words(zones.review.positives), tn: words(zones.review.rows - zones.review.positives) } : {};
}
