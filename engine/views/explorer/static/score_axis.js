// An x axis of scores, either true to scale or stretched like the slider. Charts plot places from 0 to 1 on it.

import { Chart } from "./chart.js";
import { number, shortDecimalBetween } from "./formulas.js";

/** Whether nine rows in ten lie within a quarter of the range, which an even axis would squash. */
export function isCrowded(scores) {
  const [high, low] = [0.05, 0.95].map((share) => scores.threshold(scores.cutFlagging(share * scores.rows)));
  return high - low < (scores.levels.at(-1) - scores.levels[0]) / 4;
}

export function scoreAxis(scores, isStretched, title) {
  const common = { range: [0, 1], fixedrange: true };
  const ticked = (axis, ticks, name) => ({
    ...axis,
    layout: {
      ...common,
      title: name,
      tickvals: ticks.map(axis.place),
      ticktext: ticks.map((tick) => number(tick, 12)),
    },
  });
  if (isStretched) {
    const axis = { place: (score) => scores.placeOf(score), score: (place) => scores.scoreAt(place) };
    return ticked(axis, scores.ticks(7), `${title} (stretched like the slider)`);
  }
  const margin = (scores.levels.at(-1) - scores.levels[0] || scores.highest - scores.lowest) / 50;
  const [low, high] = [scores.levels[0] - margin, scores.levels.at(-1) + margin];
  const width = high - low;
  const axis = {
    place: (score) => Math.min(Math.max((score - low) / width, 0), 1),
    score: (place) => low + place * width,
  };
  return ticked(axis, evenTicks(low, high), title);
}

function evenTicks(low, high) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = power * [1, 2, 5, 10].find((factor) => (high - low) / (power * factor) <= 7);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** A chart along the axis that `currentAxis()` gives. A click sets the threshold, unless `canPick()` forbids it. */
export function thresholdChart(store, description, currentAxis, canPick = () => true) {
  const chart = new Chart(store, description, ({ x }) => {
    const [low, high] = [-0.5, 0.5].map((side) => currentAxis().score(chart.xAt(x + side)));
    if (canPick()) store.setThreshold(shortDecimalBetween(low, high));
  });
  return chart;
}

/** Even steps along an axis, with the score and the cut at each. */
export function steps(axis, scores, count) {
  return Array.from({ length: count + 1 }, (_, step) => {
    const score = axis.score(step / count);
    return { place: step / count, score, cut: scores.cut(score) };
  });
}
