// Tiles for the rates, with their intervals, and for the summary measures.

import { el, setText } from "./dom.js";
import { balancedAccuracy, fbeta, lift, mcc, percent, rate } from "./formulas.js";
import { amount, RATE_NAMES, span } from "./words.js";

const decimals = (value) => value.toFixed(3).replace("-", "−");
const ONE_CLASS = "One class is absent";

// Name, technical term, value, format, and why it may be undefined.
const MEASURES = [
  ["Better than chance by", "Lift", lift, (value) => `${amount(value)}×`, "Nobody is flagged"],
  ["Right, classes alike", "Balanced accuracy", balancedAccuracy, percent, ONE_CLASS],
  ["Recall with precision", "F1", (counts) => fbeta(counts, 1), decimals, ONE_CLASS],
  ["Recall counted double", "F2", (counts) => fbeta(counts, 2), decimals, ONE_CLASS],
  ["Agreement with outcome", "Matthews correlation", mcc, decimals, "All rows are treated alike"],
];

export function mainMetrics(store) {
  const tiles = ["recall", "precision", "specificity", "fpr", "fnr", "accuracy"].map((name) => rateTile(store, name));
  const [footnote, nobody] = [el("p.note"), el("small.beside")];
  tiles.at(-1).figure.after(nobody);
  return {
    element: el("div", tileRow(tiles), footnote),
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
  return { element: tileRow(tiles), move: () => moveAll(tiles) };
}

const tileRow = (tiles) =>
  el(
    ".tiles",
    tiles.map((tile) => tile.element),
  );

function moveAll(tiles) {
  for (const tile of tiles) tile.move();
}

function tile(name, term, id) {
  const [figure, detail] = [
    el("b", { "data-testid": `metric-${id}` }),
    el("span", { "data-testid": `interval-${id}` }),
  ];
  const element = el(
    ".card.tile",
    el("span.name", name),
    el(".figure", figure),
    el("small.detail", el("span", term), detail),
  );
  return { element, figure, detail };
}

function rateTile(store, key) {
  const { name, term, undefinedAs } = RATE_NAMES[key];
  const parts = tile(name, term, key);
  const bar = intervalBar();
  parts.element.append(bar.element);
  const move = () => {
    const [value, interval] = [rate(store.counts, key), store.scores.interval(store.cut, key)];
    setText(parts.figure, percent(value));
    setText(parts.detail, Number.isNaN(value) ? undefinedAs : span(interval));
    bar.show(value, interval);
  };
  return { ...parts, move };
}

function measureTile(store, name, term, measure, format, undefinedAs) {
  const parts = tile(name, term, term);
  const move = () => {
    const value = measure(store.counts);
    setText(parts.figure, Number.isNaN(value) ? "undefined" : format(value));
    setText(parts.detail, Number.isNaN(value) ? undefinedAs : "");
  };
  return { ...parts, move };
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
