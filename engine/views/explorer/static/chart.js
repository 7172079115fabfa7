// A Plotly chart under an overlay. Plotly takes several frames to move a marker, so what follows the slider
// is plain elements above it, placed by the axes' ranges.

import { el, whenChanged } from "./dom.js";

const MARGIN = { l: 54, r: 14, t: 10, b: 44, autoexpand: false };
const AXIS = { zeroline: false, gridcolor: "rgba(128,128,128,0.16)", ticklabelstandoff: 4 };
export const PERCENT_AXIS = { range: [-0.02, 1.02], tickformat: ".0%", dtick: 0.25 };

export class Chart {
  #plot = el(".plot");
  #overlay = el(".overlay", { "aria-hidden": "true" });
  #pieces = new Map();
  #size = null;
  #plotly = null;

  /** `onPick({ x, y })` gets a click, in pixels from the corner of the plotting area. */
  constructor(store, description, onPick) {
    this.store = store;
    this.element = el(".chart", { role: "group", "aria-label": description }, this.#plot, this.#overlay);
    this.#overlay.style.inset = `${MARGIN.t}px ${MARGIN.r}px ${MARGIN.b}px ${MARGIN.l}px`;
    this.#plot.addEventListener("click", (event) => {
      const { left, top, width, height } = this.#overlay.getBoundingClientRect();
      const [x, y] = [event.clientX - left, event.clientY - top];
      if (store.scores && !event.target.closest(".modebar") && x >= 0 && x <= width && y >= 0 && y <= height)
        onPick({ x, y });
    });
    new ResizeObserver(() => this.#resize()).observe(this.element);
    this.element.addEventListener("sk-resize", () => this.#resize());
  }

  /** `build()` gives `{ traces, layout }`. It is called only when `signature` differs from the last one. */
  draw(signature, build) {
    this.#build = build;
    this.#redraw(signature);
  }

  #build;
  #redraw = whenChanged(async () => {
    this.#figure = this.#build();
    this.#plotly ??= await this.store.host.plotly();
    this.#render();
  });

  #figure;
  #resize() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || (width === this.#size?.width && height === this.#size?.height)) return;
    this.#size = { width, height };
    this.#render();
  }

  #render() {
    if (!this.#plotly || !this.#size || !this.#figure) return;
    const { traces, layout } = this.#figure;
    const isFirst = !this.#plot.layout;
    const axis = ({ title, ...rest }) => ({ ...AXIS, ...structuredClone(rest), title: { text: title, standoff: 8 } });
    const config = { ...this.store.data.plotlyConfig, responsive: false, showTips: false, doubleClick: false };
    this.#plotly.react(
      this.#plot,
      traces,
      {
        ...this.#size,
        margin: MARGIN,
        paper_bgcolor: "rgba(0,0,0,0)",
        plot_bgcolor: "rgba(0,0,0,0)",
        font: { family: getComputedStyle(this.element).fontFamily, size: 12 },
        modebar: { bgcolor: "rgba(0,0,0,0)", color: "#8a919c", activecolor: "#8a919c" },
        showlegend: false,
        hovermode: "closest",
        ...layout,
        xaxis: axis(layout.xaxis),
        yaxis: axis(layout.yaxis),
      },
      { ...config, modeBarButtons: [["resetScale2d", "toImage"]] },
    );
    if (isFirst) this.#plot.on("plotly_relayout", () => this.#placeAll());
    this.#placeAll();
  }

  /** A point in pixels from the corner of the plotting area. On a logarithmic axis, 0 lies on the edge. */
  pixels(x, y) {
    const along = ({ range: [low, high], type }, value) =>
      ((type === "log" ? (value > 0 ? Math.log10(value) : low) : value) - low) / (high - low);
    const { xaxis, yaxis } = this.#plot.layout;
    const [width, height] = [this.#size.width - MARGIN.l - MARGIN.r, this.#size.height - MARGIN.t - MARGIN.b];
    return { x: along(xaxis, x) * width, y: (1 - along(yaxis, y)) * height, width, height };
  }

  /** The value on a linear x axis at a pixel. */
  xAt(pixel) {
    const [low, high] = this.#plot.layout.xaxis.range;
    return low + ((high - low) * pixel) / this.pixels(0, 0).width;
  }

  /** Show these markers and no others. Each is `{ key, kind, x, y, colour }`; the kind "cut" is a vertical line. */
  mark(markers) {
    const keys = new Set(markers.map((marker) => marker.key));
    for (const [key, piece] of this.#pieces) {
      if (!keys.has(key) && this.#pieces.delete(key)) piece.element.remove();
    }
    for (const marker of markers) {
      const element = this.#pieces.get(marker.key)?.element ?? this.#overlay.appendChild(el(`.${marker.kind}`));
      this.#pieces.set(marker.key, { ...marker, element });
    }
    this.#placeAll();
  }

  #placeAll() {
    for (const { element, kind, x, y, colour } of this.#pieces.values()) {
      const point = this.#plot.layout && this.pixels(x, y);
      const within = (value, length) => value >= -1 && value <= length + 1;
      const isShown = point && within(point.x, point.width) && (kind === "cut" || within(point.y, point.height));
      element.style.visibility = isShown ? "visible" : "hidden";
      if (isShown) element.style.transform = `translate(${point.x}px, ${kind === "cut" ? 0 : point.y}px)`;
      if (colour) element.style.color = colour;
    }
  }
}

/** A dashed line for reference. */
export const guide = (store, x, y) => ({
  x,
  y,
  mode: "lines",
  line: { color: store.data.colours.guide, width: 1, dash: "dash" },
  hoverinfo: "skip",
});

/** Words beside a line; `where` holds Plotly's annotation settings. */
export const label = (text, where) => ({ text, showarrow: false, xanchor: "right", yanchor: "bottom", ...where });

/** `entries` are `[name, colour]`. */
export const legend = (...entries) =>
  el(
    ".legend",
    entries.map(([name, colour]) => el("span", { "--sk-model": colour, title: name }, name)),
  );

/** The chosen model's line stands out from the others. */
export const modelLine = (store, model, shape = "linear") => ({
  mode: "lines",
  line: { color: model.colour, width: model === store.model ? 2.75 : 1.4, shape },
  opacity: model === store.model ? 1 : 0.7,
});

/** A signature for charts that show every model. */
export const drawnModels = (store) =>
  store.drawable.map((model) => [model.scores[store.data.part], model.name, model.colour]);
