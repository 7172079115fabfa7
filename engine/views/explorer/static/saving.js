// Saves a figure as SVG or PNG that stands alone. A figure is `{ title, subtitle, data, layout }`, and its
// titles are plain text.

import { button, el } from "./dom.js";

const WIDTH = 960;
const HEADING = 84;
// At the width of a page, about 400 dots to the inch.
const PNG_SCALE = 3;
export const INK = "#1c2028";
export const FONT = "Helvetica, Arial, sans-serif";

const figuresOf = new WeakMap();

/** Put buttons to save on an element. `figure()` is called at the click, so it gives what is on screen then. */
export function offerSaving(element, plotly, figure) {
  if (figuresOf.has(element)) return;
  figuresOf.set(element, figure);
  const save = (format) => async () => {
    const shown = figure();
    download(await toBlob(await toSvg(await plotly(), shown), format), `${fileName(shown.title)}.${format}`);
  };
  const buttons = ["svg", "png"].map((format) =>
    button("", { onclick: save(format), "aria-label": `Save as ${format.toUpperCase()}` }, format.toUpperCase()),
  );
  element.classList.add("sk-savable");
  element.append(el(".save", buttons));
}

/** The figures inside an element that have been drawn so far. */
export const figuresIn = (root) =>
  [...root.querySelectorAll(".sk-savable")].map((element) => figuresOf.get(element)()).filter(Boolean);

export const fileName = (title) =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 80)
    .replace(/^-|-$/g, "") || "figure";

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** Lines of text from a corner down, each of at most `width` pixels. Returns them, and where they end. */
export function paragraph(text, { x, y, width, size, weight = 400, fill = INK }) {
  const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${weight} ${size}px ${FONT}` });
  const lines = [];
  for (const word of text.split(" ")) {
    if (lines.length && pen.measureText(`${lines.at(-1)} ${word}`).width <= width) lines.push(`${lines.pop()} ${word}`);
    else lines.push(word);
  }
  const style = { x, fill, "font-family": FONT, "font-size": size, "font-weight": weight };
  const elements = lines.map((line, index) => svg("text", { ...style, y: y + size * (1 + 1.3 * index) }, line));
  return { elements, end: y + size * 1.3 * lines.length };
}

export const sheet = (width, height, ...content) =>
  svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}` },
    svg("rect", { width, height, fill: "#fff" }),
    ...content,
  );

/** On white, whatever the page's theme. */
export async function toSvg(plotly, { title, subtitle = "", data, layout }, size = {}) {
  const { width = WIDTH, height = Math.max(layout.height ?? 0, 640 - HEADING) } = size;
  const heading = paragraph(title, { x: 24, y: 16, width: width - 48, size: 22, weight: 700 });
  const detail = paragraph(subtitle, { x: 24, y: heading.end + 2, width: width - 48, size: 14, fill: "#4a5160" });
  const plain = {
    ...layout,
    template: { layout: { colorway: layout.template?.layout?.colorway } },
    font: { family: FONT, size: 14, color: INK },
    paper_bgcolor: "#fff",
    plot_bgcolor: "#fff",
  };
  const address = await plotly.toImage(structuredClone({ data, layout: plain }), {
    format: "svg",
    width: width - 32,
    height,
  });
  const text = decodeURIComponent(address.slice(address.indexOf(",") + 1));
  const plot = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const placed = svg("g", { transform: `translate(16 ${detail.end + 8})` }, plot);
  return sheet(width, Math.ceil(detail.end + height + 20), ...heading.elements, ...detail.elements, placed);
}

export async function toBlob(drawing, format) {
  const text = new XMLSerializer().serializeToString(drawing);
  if (format === "svg") return new Blob([text], { type: "image/svg+xml" });
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const [width, height] = [image.width * PNG_SCALE, image.height * PNG_SCALE];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
