// The one slider, with its scale, its marks and the threshold as a number.

import { button, el, whenChanged } from "./dom.js";
import { number } from "./formulas.js";
import { thresholdField } from "./threshold_field.js";
import { whole } from "./words.js";

const TRAVEL = 1000;
const DIRECTIONS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -1, PageUp: 1 };

export function sliderPanel(store) {
  let isDragging = false;
  const range = el("input.range", {
    type: "range",
    min: 0,
    max: TRAVEL,
    step: "any",
    "aria-label": "Threshold",
    title: "Arrow keys step through every score. With Shift they take larger steps.",
    "data-testid": "threshold-slider",
    onpointerdown: startDrag,
    oninput: () => store.scores && store.slide(store.scores.thresholdNear(range.valueAsNumber / TRAVEL, 0.0006)),
    onchange: endDrag,
    onkeydown: step,
    onkeyup: () => isDragging || store.release(),
    onblur: endDrag,
  });
  const readout = thresholdField(store, "threshold", "Flag scores above", (value) => store.setThreshold(value));
  const [marks, ticks] = [el(".marks", { "aria-hidden": "true" }), el(".ticks", { "aria-hidden": "true" })];
  const fill = el(".fill");
  const end = (text, side) => button(".end", { onclick: () => store.setThreshold(store.scores[side]) }, text);

  function startDrag() {
    isDragging = true;
    store.hold();
    const listening = new AbortController();
    const stop = () => {
      listening.abort();
      endDrag();
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, stop, { signal: listening.signal });
  }

  function endDrag() {
    isDragging = false;
    store.release();
  }

  function step(event) {
    const direction = DIRECTIONS[event.key];
    if (!direction || !store.scores) return;
    event.preventDefault();
    store.hold();
    const { scores, cut, threshold } = store;
    const isLarge = event.shiftKey || event.key.startsWith("Page");
    const far = scores.thresholdNear(scores.placeOf(threshold) + 0.02 * direction, 0.002);
    store.slide(isLarge && scores.cut(far) !== cut ? far : scores.threshold(cut + direction));
  }

  const at = (selector, threshold, ...content) =>
    el(selector, { "--sk-at": store.scores.placeOf(threshold) }, ...content);
  const drawScale = whenChanged((_scores, usual, pins, nearBest) => {
    ticks.replaceChildren(...store.scores.ticks(8).map((tick) => at("span", tick, number(tick, 12))));
    marks.replaceChildren(
      at("span.usual", usual),
      ...pins.map(([label, threshold]) => at("span.pin-mark", threshold, label)),
    );
    if (nearBest) {
      const band = at("span.band", nearBest[0]);
      band.style.setProperty("--sk-to", store.scores.placeOf(nearBest[1]));
      marks.prepend(band);
    }
  });

  return {
    element: el(
      ".slider",
      end("Flag everyone", "lowest"),
      el(".track", el(".rail", fill), marks, range, ticks),
      end("Flag nobody", "highest"),
      readout.element,
    ),
    focus: () => range.focus(),
    draw() {
      const pins = store.data.pins.flatMap((pin, index) =>
        pin.key === store.model.key ? [[`${index + 1}`, pin.threshold]] : [],
      );
      drawScale(store.scores.id, store.model.usual.value, pins, store.nearBest);
    },
    move() {
      const { threshold, counts } = store;
      const place = store.scores.placeOf(threshold);
      if (!isDragging) range.value = place * TRAVEL;
      readout.show(threshold);
      fill.style.transform = `scaleX(${1 - place})`;
      range.setAttribute(
        "aria-valuetext",
        `${threshold}: ${whole(counts.tp)} caught, ${whole(counts.fp)} false alarms`,
      );
    },
  };
}
