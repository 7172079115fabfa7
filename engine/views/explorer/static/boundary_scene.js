// The edge of what is flagged on the score map. Plotly takes several frames to redraw a line, so the figure's own
// is hidden on the page and this one is kept among its traces.

import { el, setText } from "./dom.js";

/** A piece is `[x0, y0, x1, y1, low, high]`: its ends as places in `x` and `y`, and the scores on its two sides. */
export function boundaryScene({ x, y, pieces, range, line, frame }) {
  const element = el("p.note");
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.dataset.testid = "score-boundary";
  path.style.cssText = `fill:none;stroke:${line.color};stroke-width:${line.width}px;stroke-linecap:square`;
  let threshold;
  let watched;
  // Streamlit draws the figure in its own time, and again on a zoom, a resize or a rerun.
  const observer = new MutationObserver(() => (element.isConnected ? trace() : observer.disconnect()));

  function trace() {
    const plot = watched.querySelector(".js-plotly-plot");
    const layer = plot?.querySelector(".scatterlayer");
    if (!layer) return;
    if (path.parentNode !== layer) layer.prepend(path);
    const { xaxis, yaxis } = plot._fullLayout;
    const [across, up] = [x.map((value) => xaxis.l2p(value)), y.map((value) => yaxis.l2p(value))];
    const drawn = pieces.filter((piece) => piece[4] <= threshold && threshold < piece[5]);
    path.setAttribute(
      "d",
      drawn.map(([x0, y0, x1, y1]) => `M${across[x0]} ${up[y0]}L${across[x1]} ${up[y1]}`).join(""),
    );
  }

  return {
    element,
    move(value) {
      threshold = value;
      const side = threshold < range[0] ? "All of this map is" : "None of this map is";
      const hasEdge = range[0] <= threshold && threshold < range[1];
      setText(element, `${hasEdge ? "The line encloses what is" : side} flagged at the threshold ${threshold}.`);
      if (!watched) {
        watched = element.closest(frame);
        observer.observe(watched, { subtree: true, childList: true, attributeFilter: ["transform", "width"] });
      }
      trace();
    },
  };
}
