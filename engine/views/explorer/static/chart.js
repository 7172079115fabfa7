// A Plotly chart under an overlay. Plotly takes several frames to move a marker, so what follows the slider
// is plain elements above it, placed by the axes' ranges.

import { el, whenChanged } from "./dom.js";
import { offerSaving } from "./saving.js";
import { chartStill } from "./stills.js";

const MARGIN = { l: 54, r: 14, t: 10, b: 44, autoexpand: false };
const AXIS = { zeroline: false, gridcolor: "rgba(128,128,128,0.16)", ticklabelstandoff: 4 };
export const PERCENT_AXIS = { range: [-0.02, 1.02], tickformat: "~%", nticks: 7 };

// Charts take turns, each after a frame, so that the numbers show at once and input is never kept waiting long.
let turn = Promise.resolve();
const afterFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export class Chart {
  #store;
  #plot = el(".plot");
  #overlay = el(".overlay", { "aria-hidden": "true" });
  #pieces = new Map();
  #plotly;
  #figure;
  #size;
  #isDue = false;
  #reset;

  /** `onPick({ x, y })` gets a click, in pixels from the corner of the plotting area. */
  constructor(store, description, onPick) {
    this.#store = store;
    this.element = el(".chart", { role: "group", "aria-label": description }, this.#plot, this.#overlay);
    this.#overlay.style.inset = `${MARGIN.t}px ${MARGIN.r}px ${MARGIN.b}px ${MARGIN.l}px`;
    this.#plot.addEventListener("click", (event) => {
      const { left, top, width, height } = this.#overlay.getBoundingClientRect();
      const [x, y] = [event.clientX - left, event.clientY - top];
      const isInside = x >= 0 && x <= width && y >= 0 && y <= height && !event.target.closest(".modebar");
      if (isInside && store.scores) onPick({ x, y });
    });
    new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = this.element;
      if (width !== this.#size?.width || height !== this.#size?.height) this.#renderSoon();
    }).observe(this.element);
    this.element.addEventListener("sk-render", () => this.#render());
    const still = () => chartStill(store, this.element, this.#withAxes(), [...this.#pieces.values()]);
    offerSaving(this.element, store.host.plotly, () => this.#figure && still());
  }

  #withAxes() {
    const { traces, layout } = this.#figure;
    const axis = ({ title, ...rest }) => ({ ...AXIS, ...structuredClone(rest), title: { text: title, standoff: 8 } });
    return { traces, layout: { ...layout, xaxis: axis(layout.xaxis), yaxis: axis(layout.yaxis) } };
  }

  /** `draw(signature, build)` calls `build()` for `{ traces, layout }` only when the signature has changed. */
  draw = whenChanged((_signature, build) => {
    this.#figure = build();
    this.#renderSoon();
  });

  #renderSoon() {
    if (this.#isDue) return;
    this.#isDue = true;
    const take = async () => {
      await afterFrame();
      this.#isDue = false;
      this.#plotly = await this.#store.host.plotly();
      this.#render();
    };
    turn = turn.then(take).catch(reportError);
  }

  #render() {
    if (!this.#plotly || !this.#figure || !this.element.clientWidth) return;
    this.#size = { width: this.element.clientWidth, height: this.element.clientHeight };
    const { traces, layout } = this.#withAxes();
    // Plotly's own button would go back to the first figure's ranges, even after a change to a logarithmic axis.
    this.#reset ??= { name: "Reset zoom", icon: this.#plotly.Icons.home, click: () => this.#render() };
    const isFirst = !this.#plot.layout;
    const config = { ...this.#store.data.plotlyConfig, responsive: false, showTips: false, doubleClick: false };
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
      },
      { ...config, modeBarButtons: [[this.#reset]] },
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
  name: model.plotlyName,
  mode: "lines",
  line: { color: model.colour, width: model === store.model ? 2.75 : 1.4, shape },
  opacity: model === store.model ? 1 : 0.7,
});

/** A signature for charts that show every model. */
export const drawnModels = (store) =>
  store.drawable.map((model) => [model.scores[store.data.part], model.name, model.colour]);
