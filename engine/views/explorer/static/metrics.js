// Tiles for the rates and the summary measures, with their intervals.

import { el, setText } from "./dom.js";
import { balancedAccuracy, fbeta, lift, mcc, percent, rate } from "./formulas.js";
import { measureInterval } from "./measure_interval.js";
import { amount, RATE_NAMES, span } from "./words.js";

const decimals = (value) => value.toFixed(3).replace("-", "−");
const ONE_CLASS = "One class is absent";
const times = (value) => `${amount(value)}×`;
const fScore = (beta) => [(counts) => fbeta(counts, beta), [0, 1], decimals, ONE_CLASS];

// Name, technical term, value, its least and most, format, and why it may be undefined.
const MEASURES = [
  ["Better than chance by", "Lift", lift, [0, Number.POSITIVE_INFINITY], times, "Nobody is flagged"],
  ["Right, classes alike", "Balanced accuracy", balancedAccuracy, [0, 1], percent, ONE_CLASS],
  ["Recall with precision", "F1", ...fScore(1)],
  ["Recall counted double", "F2", ...fScore(2)],
  ["Precision counted double", "F0.5", ...fScore(0.5)],
  ["Agreement with outcome", "Matthews correlation", mcc, [-1, 1], decimals, "All rows are treated alike"],
];

export function mainMetrics(store) {
  const tiles = ["recall", "precision", "specificity", "fpr", "fnr", "accuracy"].map((name) => rateTile(store, name));
  const [footnote, nobody] = [el("p.note"), tiles.at(-1).beside];
  return {
    element: el("div", tileRow(".tiles", tiles), footnote),
    draw() {
      const { scores } = store;
      setText(nobody, `flag nobody: ${percent(rate(scores.counts(scores.size), "accuracy"))}`);
      const grouped = scores.isGrouped ? ", widened by resampling whole groups of related rows" : "";
      setText(footnote, `On ${store.partName}. Ranges are 95% intervals${grouped}.`);
    },
    move: () => moveAll(tiles),
  };
}

export function moreMetrics(store) {
  const tiles = [
    rateTile(store, "alert_rate"),
    rateTile(store, "npv"),
    ...MEASURES.map((row) => measureTile(store, ...row)),
  ];
  return { element: tileRow(".tiles.more", tiles), move: () => moveAll(tiles) };
}

const tileRow = (selector, tiles) =>
  el(
    selector,
    tiles.map((tile) => tile.element),
  );

function moveAll(tiles) {
  for (const tile of tiles) tile.move();
}

/** An undefined figure shows its reason in place of the technical term. */
function tile(name, term, undefinedAs, id) {
  const figure = el("b", { "data-testid": `metric-${id}` });
  const range = el("small", { "data-testid": `interval-${id}` });
  const [caption, beside] = [el("span"), el("span")];
  const element = el(
    ".card.tile",
    el("span.name", name),
    el(".line", figure, range),
    el("small.line", caption, beside),
  );
  function show(value, format, interval) {
    const isDefined = !Number.isNaN(value);
    setText(figure, isDefined ? format(value) : "undefined");
    const describe = format === percent ? span : (ends) => ends.map(format).join(" to ");
    setText(range, isDefined && interval.every(Number.isFinite) ? describe(interval) : "");
    setText(caption, isDefined ? term : undefinedAs);
  }
  return { element, beside, show };
}

function rateTile(store, key) {
  const { name, term, undefinedAs } = RATE_NAMES[key];
  const { element, beside, show } = tile(name, term, undefinedAs, key);
  const bar = intervalBar();
  element.append(bar.element);
  function move() {
    const [value, interval] = [rate(store.counts, key), store.scores.interval(store.cut, key)];
    show(value, percent, interval);
    bar.show(value, interval);
  }
  return { element, beside, move };
}

function measureTile(store, name, term, measure, limits, format, undefinedAs) {
  const { element, show } = tile(name, term, undefinedAs, term);
  function move() {
    const { scores, cut, counts } = store;
    const ranges = [scores.interval(cut, "recall"), scores.interval(cut, "fpr"), scores.baseRateInterval];
    show(measure(counts), format, measureInterval(measure, counts, ranges, limits));
  }
  return { element, move };
}

/** A rate and its interval on a line from 0% to 100%. */
export function intervalBar() {
  const element = el(".bar", { "aria-hidden": "true" });
  function show(value, [low, high]) {
    element.style.cssText = Number.isNaN(value)
      ? "visibility:hidden"
      : `--sk-at:${value};--sk-from:${low};--sk-to:${high}`;
  }
  return { element, show };
}
