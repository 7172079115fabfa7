// A 95% interval for each summary of the four counts, as `summary_interval` in intervals.py gives it.

import { balancedAccuracy, baseRate, fbeta, lift, mcc, rate } from "./formulas.js";

// Each with the least and the most that it can be.
export const SUMMARIES = {
  lift: [lift, 0, Number.POSITIVE_INFINITY],
  balanced_accuracy: [balancedAccuracy, 0, 1],
  f1: [(counts) => fbeta(counts, 1), 0, 1],
  f2: [(counts) => fbeta(counts, 2), 0, 1],
  "f0.5": [(counts) => fbeta(counts, 0.5), 0, 1],
  mcc: [mcc, -1, 1],
};

const countsOf = ([recall, fpr, share]) => ({
  tp: share * recall,
  fn: share * (1 - recall),
  fp: (1 - share) * fpr,
  tn: (1 - share) * (1 - fpr),
});

export function summaryInterval(name, scores, cut) {
  const [[measure, least, most], counts] = [SUMMARIES[name], scores.counts(cut)];
  const ranges = [scores.interval(cut, "recall"), scores.interval(cut, "fpr"), scores.baseRateInterval];
  const rates = [rate(counts, "recall"), rate(counts, "fpr"), baseRate(counts)];
  const value = measure(counts);
  const shifts = ranges.map((ends, index) => ends.map((end) => measure(countsOf(rates.with(index, end))) - value));
  const reach = (extreme) => Math.hypot(...shifts.map((pair) => extreme(0, ...pair)));
  return [Math.max(value - reach(Math.min), least), Math.min(value + reach(Math.max), most)];
}
