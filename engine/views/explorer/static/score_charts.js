// The scores of each class, and the main rates, along the threshold.

import { legend, PERCENT_AXIS } from "./chart.js";
import { card, checkbox, el, setText } from "./dom.js";
import { fbeta, number, rate } from "./formulas.js";
import { isCrowded, scoreAxis, steps, thresholdChart } from "./score_axis.js";
import { whole } from "./words.js";

const LINES = [
  ["Recall", "#D55E00", "solid", (counts) => rate(counts, "recall")],
  ["Precision", "#009E73", "solid", (counts) => rate(counts, "precision")],
  ["Specificity", "#4f8fc0", "solid", (counts) => rate(counts, "specificity")],
  ["F1", "#8a919c", "dot", (counts) => fbeta(counts, 1)],
];

export function scorePanel(store) {
  const { colours } = store.data;
  let [wantsStretch, axis, classAxis, rawScores] = [];
  const stretch = checkbox(
    "Stretch",
    (isOn) => {
      wantsStretch = isOn;
      store.refresh();
    },
    "Give crowded scores more room, as the slider does",
  );
  const raw = checkbox(
    "Raw scores",
    () => store.refresh(),
    "The model's own scores, before they are brought back to the real base rate",
  );
  const rawNote = el("p.note", { "data-testid": "raw-threshold" });
  const classes = thresholdChart(
    store,
    "Scores of the positives above and of the negatives below",
    () => classAxis,
    () => !rawScores,
  );
  const rates = thresholdChart(store, "Recall, precision, specificity and F1 by threshold", () => axis);

  function drawClasses() {
    const rawId = store.model.scores[`${store.data.part}-raw`];
    raw.element.hidden = !rawId;
    const wantsRaw = rawId && raw.input.checked;
    rawScores = wantsRaw ? store.scoresOf(store.model, `${store.data.part}-raw`) : undefined;
    if (wantsRaw && !rawScores) store.load([rawId]);
    const scores = rawScores ?? store.scores;
    classAxis = scoreAxis(scores, stretch.input.checked, rawScores ? "Raw score" : "Score");
    classes.draw([scores.id, stretch.input.checked], () => histogram(scores, classAxis, colours));
  }

  return {
    element: el(
      ".columns",
      card(
        "Scores by class",
        [legend(["Positives", colours.positive], ["Negatives", colours.negative]), raw.element, stretch.element],
        classes.element,
        rawNote,
      ),
      card("Rates by threshold", legend(...LINES), rates.element),
    ),
    draw() {
      stretch.input.checked = wantsStretch ?? isCrowded(store.scores);
      axis = scoreAxis(store.scores, stretch.input.checked, "Threshold");
      drawClasses();
      rates.draw([store.scores.id, stretch.input.checked], () => rateLines(store.scores, axis));
    },
    move() {
      const { threshold, counts } = store;
      const shown = rawScores ? rawScores.threshold(rawScores.cutFlagging(counts.tp + counts.fp)) : threshold;
      setText(
        rawNote,
        rawScores ? `The threshold ${threshold} flags the same rows as a raw score above ${shown}.` : "",
      );
      classes.mark([{ key: "cut", kind: "cut", x: classAxis.place(shown) }]);
      const x = axis.place(threshold);
      const dots = LINES.map(([key, colour, , measure]) => ({
        key,
        kind: "dot",
        x,
        y: measure(counts),
        colour,
      }));
      rates.mark([{ key: "cut", kind: "cut", x }, ...dots]);
    },
  };
}

/** Each class as shares of itself, or the negatives would drown the positives. */
function histogram(scores, axis, colours) {
  const edges = steps(axis, scores, scores.positives < 500 * scores.grain ? 30 : 60);
  const bins = edges.slice(1).map((right, index) => [edges[index], right]);
  const bars = (flagged, sign, color, noun) => {
    const rows = bins.map(([left, right]) => flagged[left.cut] - flagged[right.cut]);
    return {
      type: "bar",
      x: bins.map(([left, right]) => (left.place + right.place) / 2),
      y: rows.map((count) => (sign * count) / (flagged[0] || 1)),
      customdata: bins.map(([left, right], index) => [
        whole(rows[index]),
        number(left.score, 3),
        number(right.score, 3),
      ]),
      marker: { color, line: { width: 0 } },
      hovertemplate: `%{customdata[0]} ${noun}<br>from %{customdata[1]} to %{customdata[2]}<extra></extra>`,
    };
  };
  const traces = [
    bars(scores.tp, 1, colours.positive, "positives"),
    bars(scores.fp, -1, colours.negative, "negatives"),
  ];
  const tallest = Math.max(...traces.flatMap((trace) => trace.y.map(Math.abs)));
  const step = [0.01, 0.02, 0.05, 0.1, 0.25, 0.5].find((size) => tallest / size <= 3);
  const tickvals = [-3, -2, -1, 0, 1, 2, 3].map((multiple) => multiple * step);
  const ticktext = tickvals.map((tick) => `${Math.round(Math.abs(tick) * 100)}%`);
  const yaxis = {
    range: [-1.08 * tallest, 1.08 * tallest],
    tickvals,
    ticktext,
    fixedrange: true,
    title: "Share of the class",
  };
  return { traces, layout: { barmode: "overlay", bargap: 0.12, xaxis: axis.layout, yaxis } };
}

function rateLines(scores, axis) {
  const points = steps(axis, scores, 500);
  const traces = LINES.map(([name, color, dash, measure]) => ({
    x: points.map((point) => point.place),
    y: points.map((point) => measure(scores.counts(point.cut))),
    text: points.map((point) => number(point.score, 3)),
    mode: "lines",
    line: { color, dash, width: 2 },
    hovertemplate: `${name} %{y:.1%} at %{text}<extra></extra>`,
  }));
  return { traces, layout: { xaxis: axis.layout, yaxis: { ...PERCENT_AXIS, fixedrange: true, title: "" } } };
}
