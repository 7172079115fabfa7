// Every formula that the browser repeats from the engine. A test holds each one to the engine's answer.
// NaN stands for "undefined", as it does there.

export const CELLS = ["tp", "fp", "fn", "tn"];

const RATES = {
  recall: [["tp"], ["tp", "fn"]],
  precision: [["tp"], ["tp", "fp"]],
  specificity: [["tn"], ["fp", "tn"]],
  fpr: [["fp"], ["fp", "tn"]],
  fnr: [["fn"], ["tp", "fn"]],
  npv: [["tn"], ["fn", "tn"]],
  accuracy: [["tp", "tn"], CELLS],
  alert_rate: [["tp", "fp"], CELLS],
};
const FEW_CASES = 3;
const Z = 1.959963984540054;

export const ratio = (top, bottom) => (bottom === 0 ? Number.NaN : top / bottom);
export const total = ({ tp, fp, fn, tn }) => tp + fp + fn + tn;
export const baseRate = (counts) => ratio(counts.tp + counts.fn, total(counts));
export const fraction = (counts, name) =>
  RATES[name].map((cells) => cells.reduce((sum, cell) => sum + counts[cell], 0));
export const rate = (counts, name) => ratio(...fraction(counts, name));
export const balancedAccuracy = (counts) => (rate(counts, "recall") + rate(counts, "specificity")) / 2;
export const lift = (counts) => ratio(rate(counts, "precision"), baseRate(counts));
export const fbeta = ({ tp, fp, fn }, beta) => ratio((1 + beta ** 2) * tp, beta ** 2 * (tp + fn) + tp + fp);
export const mcc = ({ tp, fp, fn, tn }) =>
  ratio(tp * tn - fp * fn, Math.sqrt((tp + fn) * (fp + tn) * (tp + fp) * (fn + tn)));
export const netBenefit = (counts, risk) => ratio(counts.tp - counts.fp * ratio(risk, 1 - risk), total(counts));

/** How many of the ascending `values` are at most `limit`: the cut that a threshold makes. */
export function countUpTo(values, limit) {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The Poisson means under which 0, 1, 2 and 3 events or more have a chance of 5%.
const FEW_EVENTS = [0, 0.0513, 0.3554, 0.8177, 0.8177];

export function wilson(hits, rows, designEffect = 1) {
  const size = ratio(rows, designEffect);
  function low(share) {
    const [pull, events] = [ratio(Z ** 2, size), share * size];
    const end = (share + pull / 2 - Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4)) / (1 + pull);
    if (!(events < (size > 50 ? 3.5 : 2.5))) return end;
    const [below, above] = FEW_EVENTS.slice(Math.floor(events));
    return Math.max(Math.min(end, (below + (above - below) * (events % 1)) / size), 0);
  }
  const share = Math.min(ratio(hits, rows), 1);
  return [low(share), 1 - low(1 - share)];
}

/** The design effect of unequal weights, from each cell's sum of weights and of their squares. */
export function weightEffect(seen, squares, [positive, negative], name) {
  const typical = { tp: positive, fn: positive, fp: negative, tn: negative };
  function heaviness(cells) {
    const sum = (values, power = 1) => cells.reduce((sum, cell) => sum + values[cell] ** power, 0);
    const raised = (sum(squares) + FEW_CASES * sum(typical, 2)) / (sum(seen) + FEW_CASES * sum(typical));
    return Math.max(ratio(sum(squares), sum(seen)) || 0, raised);
  }
  const [[top, bottom], share] = [RATES[name], rate(seen, name)];
  return (1 - share) * heaviness(top) + share * heaviness(bottom.filter((cell) => !top.includes(cell)));
}

/** How many rows in use one positive and one negative row stand for. */
function factors(seen, terms) {
  const growth = terms.volume === null ? 1 : ratio(terms.volume, total(seen));
  if (terms.baseRate === null) return [growth, growth];
  return [growth * ratio(terms.baseRate, baseRate(seen)), growth * ratio(1 - terms.baseRate, 1 - baseRate(seen))];
}

export function inUse(seen, terms) {
  const [positive, negative] = factors(seen, terms);
  return { tp: seen.tp * positive, fp: seen.fp * negative, fn: seen.fn * positive, tn: seen.tn * negative };
}

/** `amounts` holds the summed amounts of the rows in each cell, if there are any. `counted` may be part of `seen`. */
export function cost(seen, terms, amounts, counted = seen) {
  const costs = { fn_share: 1, ...terms.costs };
  const of = (cell) => costs[cell] * counted[cell] + (amounts ? (costs[`${cell}_share`] ?? 0) * amounts[cell] : 0);
  const [positive, negative] = factors(seen, terms);
  return positive * (of("tp") + of("fn")) + negative * (of("fp") + of("tn"));
}

const inReview = (costs) =>
  typeof costs?.review === "number"
    ? { ...costs, tp: costs.tp + costs.review, fp: costs.tn + costs.review, fp_share: costs.tn_share }
    : costs;

/** Each zone's rows, positives and cost. `seen` and `amounts` are pairs: at the threshold, and at the review one. */
export function zones(seen, terms, amounts) {
  const zone = (cellsOf, costs) => {
    const cells = cellsOf(...seen);
    const price = cost(seen[0], { ...terms, costs }, amounts[0] && cellsOf(...amounts), cells);
    return { rows: total(cells), positives: cells.tp + cells.fn, cost: price };
  };
  const none = { tp: 0, fp: 0, fn: 0, tn: 0 };
  return {
    flag: zone(({ tp, fp }) => ({ ...none, tp, fp }), terms.costs),
    review: zone((high, low) => ({ ...none, tp: low.tp - high.tp, fp: low.fp - high.fp }), inReview(terms.costs)),
    pass: zone((_, { fn, tn }) => ({ ...none, fn, tn }), terms.costs),
  };
}

export const totalCost = ({ flag, review, pass }) => flag.cost + review.cost + pass.cost;

/** A precision among the rows flagged here, such as an end of its interval, at the base rate in use. */
export function precisionInUse(seen, precision, terms) {
  const [positive, negative] = factors(seen, terms);
  return ratio(precision * positive, precision * positive + (1 - precision) * negative);
}

export function shortDecimalBetween(low, high) {
  const middle = low / 2 + high / 2;
  if (!(low < middle && middle < high)) return low;
  const first = -Math.floor(Math.log10(Math.max(Math.abs(low), Math.abs(high)))) - 1;
  for (let decimals = first; decimals < first + 19; decimals++) {
    const rounded = round(middle, decimals) + 0;
    if (low < rounded && rounded < high) return rounded;
  }
  return low;
}

/** As Python rounds: to the nearest decimal, and an exact tie to the even one. */
function round(value, decimals) {
  if (decimals < 0 || decimals > 100) return Number(`${round(value * 10 ** decimals, 0)}e${-decimals}`);
  const isTie = Math.abs((value * 2 ** (decimals + 1)) % 2) === 1;
  return isTie
    ? Number(`${2 * Math.round((value * 10 ** decimals) / 2)}e${-decimals}`)
    : Number(value.toFixed(decimals));
}

const GROUPED = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });

export function number(value, digits = 4) {
  if (!Number.isFinite(value)) return "undefined";
  if (value === 0) return "0";
  const magnitude = Math.floor(Math.log10(Math.abs(value)));
  if (magnitude <= -7 || magnitude >= 15) return Number(value.toPrecision(digits)).toExponential();
  return GROUPED.format(round(value, Math.max(digits - 1 - magnitude, 0)));
}

export function percent(share) {
  if (!Number.isFinite(share)) return "undefined";
  const gap = Math.min(Math.abs(share), Math.abs(1 - share)) * 100;
  const decimals = gap >= 1e-6 && gap < 0.1 ? -Math.floor(Math.log10(gap)) : 1;
  return `${round(share * 100, decimals)
    .toFixed(decimals)
    .replace(/\.0$/, "")}%`;
}
