// A 95% interval for any measure of the four counts.

import { baseRate, rate } from "./formulas.js";

const countsOf = ([recall, fpr, share]) => ({
  tp: share * recall,
  fn: share * (1 - recall),
  fp: (1 - share) * fpr,
  tn: (1 - share) * (1 - fpr),
});

/**
 * The counts come down to three independent rates: recall, the false positive rate and the base rate. `ranges` holds
 * their intervals. Each rate in turn is moved to its ends, and the measure's falls, and its rises, add as squares
 * (the method of variance estimates recovery). Unlike a standard error, this keeps a width when a cell is empty.
 */
export function measureInterval(measure, counts, ranges, [least, most]) {
  const rates = [rate(counts, "recall"), rate(counts, "fpr"), baseRate(counts)];
  const value = measure(counts);
  const shifts = ranges.map((ends, index) => ends.map((end) => measure(countsOf(rates.with(index, end))) - value));
  const reach = (extreme) => Math.hypot(...shifts.map((pair) => extreme(0, ...pair)));
  return [Math.max(value - reach(Math.min), least), Math.min(value + reach(Math.max), most)];
}
