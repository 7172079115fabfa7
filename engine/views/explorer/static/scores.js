// One model's counts at every threshold, read from the bytes that packing.py writes.

import { countUpTo, fraction, shortDecimalBetween, weightEffect, wilson } from "./formulas.js";

// The slider's travel left free at each end, where it flags everyone or nobody.
const END_TRAVEL = 0.012;
// Curves are drawn through points about this share of a class apart.
const CURVE_STEP = 1 / 300;

const cellsAt = ({ tp, fp }, cut) => ({ tp: tp[cut], fp: fp[cut], fn: tp[0] - tp[cut], tn: fp[0] - fp[cut] });

export class Scores {
  #amounts;
  #squares;
  #places;
  #drawnCuts;

  constructor(id, buffer) {
    let offset = 4 + new DataView(buffer).getUint32(0, true);
    Object.assign(this, JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, offset - 4))), { id });
    const next = (Type, length) => {
      const array = new Type(buffer, offset, length);
      offset += array.byteLength;
      return array;
    };
    this.levels = next(Float64Array, this.size);
    const byCut = (Type) => ({ tp: next(Type, this.size + 1), fp: next(Type, this.size + 1) });
    Object.assign(this, byCut(this.isWeighted ? Float64Array : Uint32Array));
    this.#amounts = this.hasAmounts ? byCut(Float64Array) : null;
    this.#squares = this.isWeighted ? byCut(Float64Array) : null;
    [this.positives, this.negatives] = [this.tp[0], this.fp[0]];
    this.rows = this.positives + this.negatives;
  }

  /** Cut k flags the rows whose score is levels[k] or more. */
  cut(threshold) {
    return countUpTo(this.levels, threshold);
  }

  counts(cut) {
    return cellsAt(this, cut);
  }

  /** The summed amounts of the rows in each cell, or null. */
  amounts(cut) {
    return this.#amounts && cellsAt(this.#amounts, cut);
  }

  interval(cut, rate) {
    const counts = this.counts(cut);
    const ofWeights = this.#squares ? weightEffect(counts, cellsAt(this.#squares, cut), this.typicalWeights, rate) : 1;
    return wilson(...fraction(counts, rate), ofWeights * this.effects[rate][countUpTo(this.effectCuts, cut - 1)]);
  }

  /** About what one row counts for. */
  get grain() {
    return this.isWeighted ? this.rows / this.size : 1;
  }

  /** With everyone flagged, the precision is the base rate. */
  get baseRateInterval() {
    return this.interval(0, "precision");
  }

  threshold(cut) {
    if (cut <= 0) return this.lowest;
    return cut >= this.size ? this.highest : shortDecimalBetween(this.levels[cut - 1], this.levels[cut]);
  }

  /** The cut that flags the most rows without flagging more than `rows`. */
  cutFlagging(rows) {
    let [low, high] = [0, this.size];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.tp[middle] + this.fp[middle] > rows * (1 + 1e-12)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /**
   * Where each level lies along the slider, from 0 to 1. Most of the travel follows the positives and the
   * negatives passed, so that it is useful however the scores crowd, and the rest keeps every level apart.
   */
  get places() {
    if (this.#places) return this.#places;
    const { levels, size, tp, fp } = this;
    const width = levels[size - 1] - levels[0];
    const passed = (flagged, level) => (flagged[0] ? 1 - (flagged[level] + flagged[level + 1]) / 2 / flagged[0] : 0.5);
    this.#places = levels.map((score, level) => {
      const [byRank, byValue] = [(level + 0.5) / size, width ? (score - levels[0]) / width : 0.5];
      const place = 0.4 * passed(tp, level) + 0.25 * passed(fp, level) + 0.15 * byRank + 0.2 * byValue;
      return END_TRAVEL + (1 - 2 * END_TRAVEL) * place;
    });
    return this.#places;
  }

  placeOf(threshold) {
    return interpolate(threshold, this.levels, [this.lowest, this.highest], this.places, [0, 1]);
  }

  scoreAt(place) {
    return interpolate(place, this.places, [0, 1], this.levels, [this.lowest, this.highest]);
  }

  /** The shortest decimal within `reach` of a place that is not itself a score. */
  thresholdNear(place, reach) {
    if (place <= 0 || place >= 1) return this.threshold(place <= 0 ? 0 : this.size);
    const value = shortDecimalBetween(this.scoreAt(place - reach), this.scoreAt(place + reach));
    const cut = this.cut(value);
    return this.levels[cut - 1] === value ? this.threshold(cut) : value;
  }

  /** Round thresholds at about even steps along the slider. */
  ticks(count) {
    const places = Array.from({ length: count }, (_, index) => (index + 0.5) / count);
    const reach = 0.27 / count;
    return [
      ...new Set(places.map((place) => shortDecimalBetween(this.scoreAt(place - reach), this.scoreAt(place + reach)))),
    ];
  }

  /** Enough cuts to draw a curve, from "flag nobody" to "flag everyone". Counting never uses them. */
  get drawnCuts() {
    if (this.#drawnCuts) return this.#drawnCuts;
    const { tp, fp, size } = this;
    const cuts = [size];
    let last = size;
    for (let cut = size - 1; cut >= 0; cut--) {
      // Relative steps keep the detail that a logarithmic axis and the precision curve show.
      const falseStep = Math.min(CURVE_STEP * this.negatives, 0.05 * fp[last]);
      if (
        size < 400 ||
        cut === 0 ||
        tp[cut] - tp[last] > CURVE_STEP * this.positives ||
        fp[cut] - fp[last] > falseStep
      ) {
        cuts.push(cut);
        last = cut;
      }
    }
    this.#drawnCuts = cuts;
    return cuts;
  }
}

/** Piecewise linear through the points (from, to) and the two ends, and level beyond them. */
function interpolate(value, from, fromEnds, to, toEnds) {
  const index = countUpTo(from, value);
  const [left, right] = [from[index - 1] ?? fromEnds[0], from[index] ?? fromEnds[1]];
  const [low, high] = [to[index - 1] ?? toEnds[0], to[index] ?? toEnds[1]];
  return low + (high - low) * Math.min(Math.max((value - left) / (right - left), 0), 1);
}
