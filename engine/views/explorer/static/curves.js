// Curves with every model on them and a marker at each model's threshold.

import { Chart, drawnModels, guide, label, modelLine, PERCENT_AXIS } from "./chart.js";
import { card, checkbox, el, setText } from "./dom.js";
import { baseRate, lift, percent, rate } from "./formulas.js";
import { netBenefitPanel } from "./net_benefit.js";

const rateOf = (name) => (counts) => rate(counts, name);
const ofAllRows = (store) => baseRate(store.scores.counts(0));
const summary = (name, value) => `${name} ${value === null ? "undefined" : value.toFixed(3)}`;

export function rocPanel(store) {
  const log = checkbox("Log axis", () => store.refresh(), "Stretch the small false positive rates");
  const area = el("small", { title: "Area under the curve: 0.5 is guessing and 1 is perfect" });
  const curves = modelCurves(store, {
    description: "ROC curves: positives caught against negatives flagged",
    x: rateOf("fpr"),
    y: rateOf("recall"),
    hover: "Catches %{y:.1%} of positives<br>Flags %{x:.2%} of negatives",
    variant: () => log.input.checked,
    frame() {
      const least = Math.log10(0.5 / Math.max(store.scores.negatives / store.scores.grain, 1));
      const chance = Array.from({ length: 41 }, (_, step) => 10 ** (least * (1 - step / 40)));
      const logAxis = { type: "log", range: [least, 0.03], dtick: 1, tickformat: "~%" };
      return {
        traces: [guide(store, chance, chance)],
        xaxis: { ...(log.input.checked ? logAxis : PERCENT_AXIS), title: "Negatives flagged (false positive rate)" },
        yaxis: { ...PERCENT_AXIS, title: "Positives caught (recall)" },
        annotations: log.input.checked ? [] : [label("guessing", { x: 0.62, y: 0.6, xanchor: "left", yanchor: "top" })],
      };
    },
  });
  return {
    ...curves,
    element: card("ROC curve", [area, log.element], curves.element),
    draw() {
      setText(area, summary("AUC", store.scores.rocAuc));
      curves.draw();
    },
  };
}

export function precisionRecallPanel(store) {
  const area = el("small");
  const curves = modelCurves(store, {
    description: "Precision-recall curves: alerts that are right against positives caught",
    x: rateOf("recall"),
    y: rateOf("precision"),
    hover: "Catches %{x:.1%} of positives<br>%{y:.1%} of alerts are right",
    isStepped: true,
    frame: () => ({
      traces: [guide(store, [0, 1], [ofAllRows(store), ofAllRows(store)])],
      xaxis: { ...PERCENT_AXIS, title: "Positives caught (recall)" },
      yaxis: { ...PERCENT_AXIS, title: "Alerts that are right (precision)" },
      annotations: [
        label(`base rate ${percent(ofAllRows(store))}`, {
          x: 0.06,
          y: ofAllRows(store),
          xanchor: "left",
          yanchor: ofAllRows(store) > 0.07 ? "top" : "bottom",
        }),
      ],
    }),
  });
  return {
    ...curves,
    element: card("Precision and recall", area, curves.element),
    draw() {
      setText(area, summary("Average precision", store.scores.averagePrecision));
      curves.draw();
    },
  };
}

export function benefitPanel(store) {
  const xaxis = { ...PERCENT_AXIS, title: "Rows flagged" };
  const gains = modelCurves(store, {
    description: "Cumulative gains: positives caught against rows flagged",
    x: rateOf("alert_rate"),
    y: rateOf("recall"),
    hover: "Flagging %{x:.1%} of rows<br>catches %{y:.1%} of positives",
    frame: () => ({
      traces: [guide(store, [0, 1], [0, 1])],
      xaxis,
      yaxis: { ...PERCENT_AXIS, title: "Positives caught" },
    }),
  });
  const lifts = modelCurves(store, {
    description: "Lift against rows flagged",
    x: rateOf("alert_rate"),
    y: lift,
    hover: "Flagging %{x:.1%} of rows<br>is %{y:.3~r} times better than chance",
    frame: () => ({
      traces: [guide(store, [0, 1], [1, 1])],
      xaxis,
      yaxis: { rangemode: "tozero", ticksuffix: "×", title: "Times better than chance" },
    }),
  });
  const benefit = netBenefitPanel(store);
  const each = (step) => () => {
    for (const panel of [gains, lifts, benefit]) panel[step]();
  };
  return {
    element: el(".columns", card("Gains", null, gains.element), card("Lift", null, lifts.element), benefit.element),
    draw: each("draw"),
    move: each("move"),
  };
}

/** `x` and `y` map counts to a point, and `frame()` gives the layout with any reference `traces`. */
function modelCurves(store, { description, x, y, hover, isStepped, variant, frame }) {
  const chart = new Chart(store, `${description}. The slider moves the marker.`, pick);

  function trace(model) {
    const scores = store.scoresOf(model);
    const points = scores.drawnCuts.map((cut) => scores.counts(cut));
    const heights = points.map(y);
    // Precision is undefined before the first alert; its first step reaches back to the axis.
    if (isStepped) heights[0] = heights[1];
    return {
      x: points.map(x),
      y: heights,
      ...modelLine(store, model, isStepped ? "vh" : "linear"),
      hovertemplate: `<b>${model.plotlyName}</b><br>${hover}<extra></extra>`,
    };
  }

  /** A click takes the nearest point of the chosen model, unless it is squarely on another model's curve. */
  function pick(click) {
    const nearest = store.drawable.map((model) => {
      const scores = store.scoresOf(model);
      const distances = scores.drawnCuts.map((cut) => {
        const point = chart.pixels(x(scores.counts(cut)), y(scores.counts(cut)));
        const distance = Math.hypot(point.x - click.x, point.y - click.y);
        return Number.isNaN(distance) ? Number.POSITIVE_INFINITY : distance;
      });
      const distance = Math.min(...distances);
      return { model, distance, threshold: scores.threshold(scores.drawnCuts[distances.indexOf(distance)]) };
    });
    const own = nearest.at(-1);
    const [best] = nearest.toSorted((first, second) => first.distance - second.distance);
    const { model, threshold } = best.distance < 4 && own.distance > 12 ? best : own;
    if (model !== store.model) store.chooseModel(model.name);
    store.setThreshold(threshold);
  }

  return {
    element: chart.element,
    draw() {
      chart.draw([drawnModels(store), variant?.()], () => {
        const { traces, ...layout } = frame();
        return { traces: [...traces, ...store.drawable.map(trace)], layout };
      });
    },
    move() {
      chart.mark(
        store.drawable.map((model) => {
          const scores = store.scoresOf(model);
          const counts = scores.counts(scores.cut(model.threshold.value));
          const kind = model === store.model ? "marker" : "minor-marker";
          return { key: `${kind} ${model.name}`, kind, x: x(counts), y: y(counts), colour: model.colour };
        }),
      );
    },
  };
}
