// The explorer's pictures as figures to save. On the page, their legends, markers and titles lie outside Plotly.

import { percent } from "./formulas.js";
import { rowsCounted, whole } from "./words.js";

const inert = (text) => text.replace(/[&<>$]/g, (sign) => `&#${sign.charCodeAt(0)};`);

function subtitleOf(store) {
  const { model, threshold, scores, data } = store;
  const rows = `${rowsCounted(store)} (${store.partName}), ${whole(scores.positives)} with ${data.positiveName}`;
  return `${model.name} flags scores above ${threshold}. Counted on ${rows}.`;
}

/** `element` is the chart's, in a card with its title and any legend. */
export function chartStill(store, element, { traces, layout }, markers) {
  const card = element.closest(".sk-card");
  const entry = (name, colour) => ({
    x: [null],
    y: [null],
    mode: "lines",
    name: inert(name),
    line: { color: colour, width: 6 },
  });
  const legend = [...card.querySelectorAll(".sk-legend span")].map((span) =>
    entry(span.textContent, span.style.getPropertyValue("--sk-model")),
  );
  const dots = markers
    .filter(({ kind }) => kind !== "cut")
    .map(({ kind, x, y, colour }) => ({
      x: [x],
      y: [y],
      mode: "markers",
      name: `At the threshold ${store.threshold}`,
      showlegend: kind === "marker" && !legend.length,
      marker: { color: colour, size: kind === "marker" ? 15 : 9, line: { color: "#fff", width: 2 } },
    }));
  const cuts = markers
    .filter(({ kind }) => kind === "cut")
    .map(({ x }) => ({ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, name: "Threshold", showlegend: true }));
  const figure = card.querySelector("header small")?.textContent;
  return {
    title: card.querySelector("h3").textContent,
    subtitle: `${subtitleOf(store)}${figure ? ` ${figure}.` : ""}`,
    data: [
      ...traces.map((trace) => ({ ...trace, showlegend: Boolean(trace.name) && !legend.length })),
      ...legend,
      ...dots,
    ],
    layout: {
      ...layout,
      shapes: [...(layout.shapes ?? []), ...cuts],
      showlegend: true,
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      margin: { l: 70, r: 20, t: 30, b: 56 },
    },
  };
}

export function matrixStill(store) {
  const { tp, fp, fn, tn } = store.counts;
  const { colours, positiveName, negativeName } = store.data;
  const rows = [
    [positiveName, colours.positive, ["Caught", tp], ["Missed", fn]],
    [negativeName, colours.negative, ["False alarms", fp], ["Rightly left alone", tn]],
  ];
  const [shapes, annotations] = [[], []];
  const write = (x, y, text, size) => annotations.push({ x, y, text, showarrow: false, font: { size } });
  rows.forEach(([, fillcolor, ...cells], y) => {
    const total = cells[0][1] + cells[1][1];
    cells.forEach(([name, amount], x) => {
      const corners = { x0: x - 0.49, x1: x + 0.49, y0: y - 0.48, y1: y + 0.48 };
      shapes.push({ type: "rect", ...corners, fillcolor, opacity: 0.08 + (0.46 * amount) / total, line: { width: 0 } });
      write(x, y - 0.24, name, 17);
      write(x, y, `<b>${whole(amount)}</b>`, 40);
      write(x, y + 0.24, `${percent(amount / total)} of row`, 15);
    });
    write(1.72, y, whole(total), 17);
  });
  for (const [x, total] of [
    [0, tp + fp],
    [1, fn + tn],
    [1.72, tp + fp + fn + tn],
  ])
    write(x, 1.62, whole(total), 17);
  const axis = (tickvals, ticktext, range) => ({
    tickvals,
    ticktext,
    range,
    showgrid: false,
    zeroline: false,
    automargin: true,
  });
  const names = rows.map(([name]) => inert(name).replace(" = ", "<br>= "));
  return {
    title: "Confusion matrix",
    subtitle: subtitleOf(store),
    data: [],
    layout: {
      shapes,
      annotations,
      margin: { l: 10, r: 10, t: 30, b: 10 },
      xaxis: { ...axis([0, 1, 1.72], ["Flagged", "Not flagged", "Total"], [-0.52, 1.94]), side: "top" },
      yaxis: axis([0, 1, 1.62], [...names, "Total"], [1.75, -0.5]),
    },
  };
}
