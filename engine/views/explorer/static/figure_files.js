// Makes the dashboard's figure files, which takes a browser.

import { loadPlotly } from "./dashboard.js";
import { createExplorer } from "./explorer.js";
import { unpack } from "./packed.js";
import { figuresIn, fileName, offerSaving, paragraph, sheet, svg, toBlob, toSvg } from "./saving.js";

const SLIDE = { width: 1280, height: 720 };
const done = new Set();

/** For the frame of one of Streamlit's own charts. */
export function offerChart(frame) {
  offerSaving(frame, loadPlotly, () => {
    const { data, layout } = frame.querySelector(".js-plotly-plot");
    return { ...layout.meta, ...JSON.parse(JSON.stringify({ data, layout })) };
  });
}

/** An order is answered with its files, for the server to zip. */
export async function render({ data: order, setTriggerValue }) {
  if (done.has(order.id)) return;
  done.add(order.id);
  const plotly = await loadPlotly();
  const figures = [...(order.explorer ? await explorerFigures(order) : []), ...order.figures];
  const drawings = [["summary", await slide(plotly, order.summary, figures.slice(0, 2))]];
  for (const figure of figures) drawings.push([fileName(figure.title), await toSvg(plotly, figure)]);
  const files = {};
  for (const [place, [name, drawing]] of drawings.entries()) {
    for (const format of ["svg", "png"]) {
      files[`${String(place).padStart(2, "0")}-${name}.${format}`] = await asAddress(await toBlob(drawing, format));
    }
  }
  setTriggerValue("files", files);
}

/** The explorer is built off the page, so that these are the very figures that it offers one by one. */
async function explorerFigures({ explorer, scores }) {
  const host = { fetchScores: (id) => unpack(scores[id]), send() {}, plotly: loadPlotly };
  const { element, loaded } = createExplorer(host, structuredClone(explorer));
  await loaded;
  for (const tab of element.querySelectorAll('[role="tab"]')) tab.click();
  return figuresIn(element);
}

async function slide(plotly, { title, text }, figures) {
  const place = { x: 40, width: SLIDE.width - 80 };
  const heading = paragraph(title, { ...place, y: 28, size: 32, weight: 700 });
  const words = paragraph(text, { ...place, y: heading.end + 6, size: 17 });
  const size = { width: (SLIDE.width - 32) / figures.length, height: SLIDE.height - words.end - 90 };
  const panels = [];
  for (const [index, figure] of figures.entries()) {
    const transform = `translate(${16 + index * size.width} ${words.end + 4})`;
    panels.push(svg("g", { transform }, await toSvg(plotly, { ...figure, subtitle: "" }, size)));
  }
  return sheet(SLIDE.width, SLIDE.height, ...heading.elements, ...words.elements, ...panels);
}

const asAddress = (blob) =>
  new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result) });
    reader.readAsDataURL(blob);
  });
