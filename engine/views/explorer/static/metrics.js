// Tiles for the rates and the summary measures, with their intervals.

import { el, setText } from "./dom.js";
import { percent, rate } from "./formulas.js";
import { SUMMARIES, summaryInterval } from "./measure_interval.js";
import { amount, RATE_NAMES, span } from "./words.js";

const decimals = (value) => value.toFixed(3).replace("-", "−");
const ONE_CLASS = "One class is absent";
const times = (value) => `${amount(value)}×`;

// Name, technical term, format, and why it may be undefined.
const MEASURES = {
  lift: ["Better than chance by", "Lift", times, "Nobody is flagged"],
  balanced_accuracy: ["Right, classes alike", "Balanced accuracy", percent, ONE_CLASS],
  f1: ["Recall with precision", "F1", decimals, ONE_CLASS],
  f2: ["Recall counted double", "F2", decimals, ONE_CLASS],
  "f0.5": ["Precision counted double", "F0.5", decimals, ONE_CLASS],
  mcc: ["Agreement with outcome", "Matthews correlation", decimals, "All rows are treated alike"],
};

export function mainMetrics(store) {
  const rates = ["recall", "precision", "alert_rate", "fpr"].map((name) => rateTile(store, name));
  const tiles = [...rates, measureTile(store, "lift"), rateTile(store, "accuracy")];
  const [footnote, nobody] = [el("p.note"), tiles.at(-1).beside];
  return {
    element: el("div", tileRow(".tiles", tiles), footnote),
    draw() {
      const { scores } = store;
      setText(nobody, `flag nobody: ${percent(rate(scores.counts(scores.size), "accuracy"))}`);
      const causes = [scores.isWeighted && "unequal weights", scores.isGrouped && "related rows"].filter(Boolean);
      const widened = causes.length ? `, allowing for ${causes.join(" and ")}` : "";
      setText(footnote, `On ${store.partName}. Ranges are 95% intervals${widened}.`);
    },
    move: () => moveAll(tiles),
  };
}

export function moreMetrics(store) {
  const tiles = [
    ...["specificity", "fnr", "npv"].map((name) => rateTile(store, name)),
    ...["balanced_accuracy", "f1", "f2", "f0.5", "mcc"].map((name) => measureTile(store, name)),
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

function measureTile(store, key) {
  const [name, term, format, undefinedAs] = MEASURES[key];
  const { element, show } = tile(name, term, undefinedAs, term);
  const move = () => show(SUMMARIES[key][0](store.counts), format, summaryInterval(key, store.scores, store.cut));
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
