// Total cost by threshold, beside flagging nobody and everyone.

import { guide, label } from "./chart.js";
import { costForm } from "./cost_form.js";
import { button, card, el, setText } from "./dom.js";
import { number } from "./formulas.js";
import { scoreAxis, steps, thresholdChart } from "./score_axis.js";
import { amount, rowsInUse } from "./words.js";

export function costPanel(store) {
  const form = costForm(store);
  let axis;
  const chart = thresholdChart(store, "Total cost by threshold", () => axis);
  // With costs off, the chart counts mistakes.
  const terms = () => ({ ...store.data.terms, costs: store.data.terms.costs ?? { tp: 0, fp: 1, fn: 1, tn: 0 } });
  const costAt = (cut) => store.costAt(cut, store.scores, terms());
  const [here, nobody, everyone] = ["here", "nobody", "everyone"].map((name) =>
    el("b", { "data-testid": `cost-${name}` }),
  );
  const interval = el("small", { "data-testid": "cost-interval", title: "95% interval" });
  const figure = (name, ...values) => el("div", el("small", name), el("div", values));
  const [rows, range] = [el("small"), el("p.note.near-best", { "data-testid": "near-best" })];
  const least =
    store.data.isLive &&
    button(".button.primary", { onclick: () => store.chooseRule("cost") }, "Use the least-cost threshold");

  function build() {
    const points = steps(axis, store.scores, 600);
    const ends = [
      ["flag everyone", 0],
      ["flag nobody", store.scores.size],
    ].map(([name, cut]) => [name, costAt(cut)]);
    const curve = {
      x: points.map((point) => point.place),
      y: points.map((point) => costAt(point.cut)),
      text: points.map((point) => `${amount(costAt(point.cut))} at ${number(point.score, 3)}`),
      mode: "lines",
      line: { color: store.model.colour, width: 2.75 },
      hovertemplate: "%{text}<extra></extra>",
    };
    const [x0, x1] = store.nearBest?.map(axis.place) ?? [];
    const band = {
      type: "rect",
      x0,
      x1,
      yref: "paper",
      y0: 0,
      y1: 1,
      fillcolor: "rgba(0,158,115,0.16)",
      line: { width: 0 },
    };
    const [low, high] = [Math.min(...curve.y), Math.max(...curve.y)];
    const room = (high - low || 1) * 0.1;
    return {
      traces: [...ends.map(([, cost]) => guide(store, [0, 1], [cost, cost])), curve],
      layout: {
        xaxis: axis.layout,
        yaxis: { range: [low - room, high + room], fixedrange: true, separatethousands: true, title: "Total cost" },
        shapes: store.nearBest ? [band] : [],
        annotations: ends.map(([name, y], side) => label(name, { x: side, y, xanchor: side ? "right" : "left" })),
      },
    };
  }

  return {
    element: el(
      ".columns.costs",
      form.element,
      card(
        "Total cost",
        rows,
        el(
          ".totals",
          figure("At this threshold", here, interval),
          figure("Flag nobody", nobody),
          figure("Flag everyone", everyone),
          least,
        ),
        chart.element,
        range,
      ),
    ),
    focus: form.focus,
    draw() {
      const { scores, nearBest } = store;
      form.draw();
      axis = scoreAxis(scores, true, "Threshold");
      chart.draw([scores.id, store.model.colour, terms(), nearBest], build);
      const how = store.data.terms.costs ? "below 0 is a gain" : "with costs off, each mistake counts 1";
      setText(rows, `For ${rowsInUse(store)}${store.review === null ? "" : ", without reviews"}; ${how}`);
      setText(nobody, amount(costAt(scores.size)));
      setText(everyone, amount(costAt(0)));
      setText(range, nearBest ? describe(nearBest) : "");
    },
    move() {
      const [x, y] = [axis.place(store.threshold), costAt(store.cut)];
      setText(here, amount(y));
      setText(interval, store.costRange?.map(amount).join(" to ") ?? "");
      chart.mark([{ key: "marker", kind: "marker", x, y, colour: store.model.colour }]);
    },
  };
}

const describe = ([low, high]) =>
  low === high
    ? `On validation rows, ${low} is clearly the cheapest threshold.`
    : `Green: on validation rows, thresholds from ${low} to ${high} cost about as little as the best.`;
