// Hosts the explorer and the figures in the offline report. Everything is read from the page itself.

import { createExplorer } from "./explorer.js";
import { unpack } from "./packed.js";
import { offerSaving } from "./saving.js";

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const { explorer, scores, figures, plotlyConfig } = embedded("report-data");

if (explorer) {
  const host = { fetchScores: (id) => unpack(scores[id]), send() {}, plotly: async () => window.Plotly };
  document.getElementById("explorer").replaceChildren(createExplorer(host, explorer).element);
}

const plots = [...document.querySelectorAll(".figure")];
plots.forEach((plot, index) => {
  const { data, layout } = figures[index];
  const font = { family: getComputedStyle(plot).fontFamily, color: getComputedStyle(plot).color, ...layout.font };
  window.Plotly.newPlot(plot, data, { ...layout, font }, plotlyConfig);
  const title = plot.parentElement.querySelector("figcaption").textContent;
  offerSaving(
    plot.parentElement,
    () => window.Plotly,
    () => ({ title, subtitle: document.title, ...figures[index] }),
  );
});

// Paper has a width of its own, and a browser does not wait for charts to notice it.
function setPrinting(isPrinting) {
  document.body.classList.toggle("printing", isPrinting);
  for (const chart of document.querySelectorAll(".sk-chart")) chart.dispatchEvent(new Event("sk-render"));
  for (const plot of plots) window.Plotly.relayout(plot, { width: isPrinting ? plot.clientWidth : null });
}
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
document.getElementById("print")?.addEventListener("click", () => print());

// In a notebook, the frame grows with what it shows.
const frame = window.frameElement;
if (frame && document.body.classList.contains("inline")) {
  new ResizeObserver(() => {
    frame.style.height = `${Math.ceil(document.documentElement.getBoundingClientRect().height)}px`;
  }).observe(document.documentElement);
}
