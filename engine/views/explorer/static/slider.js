// The one slider, with its scale, its marks and the threshold as a number.

import { button, el, whenChanged } from "./dom.js";
import { number } from "./formulas.js";
import { thresholdField } from "./threshold_field.js";
import { whole } from "./words.js";

const TRAVEL = 1000;
const DIRECTIONS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -1, PageUp: 1 };

export function sliderPanel(store) {
  const first = handle(
    store,
    "Threshold",
    () => store.threshold,
    (value) => store.slide(value),
  );
  const second = handle(
    store,
    "Review",
    () => store.review,
    (value) => store.slideReview(value),
  );
  second.range.classList.add("sk-review-range");
  second.fill.classList.add("sk-review-fill");
  const readout = thresholdField(store, "threshold", "Flag scores above", (value) => store.setThreshold(value));
  const [marks, ticks] = [el(".marks", { "aria-hidden": "true" }), el(".ticks", { "aria-hidden": "true" })];
  const end = (text, side) => button(".end", { onclick: () => store.setThreshold(store.scores[side]) }, text);

  const at = (selector, threshold, ...content) =>
    el(selector, { "--sk-at": store.scores.placeOf(threshold) }, ...content);
  const across = (selector, ends) =>
    ends ? [el(selector, { "--sk-at": store.scores.placeOf(ends[0]), "--sk-to": store.scores.placeOf(ends[1]) })] : [];
  const drawScale = whenChanged((_scores, usual, pins, nearBest, couldBe) => {
    ticks.replaceChildren(...store.scores.ticks(8).map((tick) => at("span", tick, number(tick, 12))));
    marks.replaceChildren(
      ...across("span.band", nearBest),
      ...across("span.bracket", couldBe),
      at("span.usual", usual),
      ...pins.map(([label, threshold]) => at("span.pin-mark", threshold, label)),
    );
  });

  return {
    element: el(
      ".slider",
      end("Flag everyone", "lowest"),
      el(".track", el(".rail", second.fill, first.fill), marks, first.range, second.range, ticks),
      end("Flag nobody", "highest"),
      readout.element,
    ),
    focus: () => first.range.focus(),
    draw() {
      const pins = store.data.pins.flatMap((pin, index) =>
        pin.key === store.model.key ? [[`${index + 1}`, pin.threshold]] : [],
      );
      const { usual } = store.model;
      drawScale(store.scores.id, usual.value, pins, store.nearBest, usual.range);
    },
    move() {
      const { threshold, counts, zones } = store;
      first.move(`${whole(counts.tp)} caught, ${whole(counts.fp)} false alarms`);
      second.move(zones && `${whole(zones.review.rows)} to review`);
      readout.show(threshold);
    },
  };
}

/** One thumb, and the rail's colour to the right of it. Both are hidden while `current()` is null. */
function handle(store, name, current, slide) {
  let isDragging = false;
  const fill = el(".fill");
  const range = el("input.range", {
    type: "range",
    min: 0,
    max: TRAVEL,
    step: "any",
    "aria-label": name,
    title: "Arrow keys step through every score. With Shift they take larger steps.",
    "data-testid": `${name.toLowerCase()}-slider`,
    onpointerdown: startDrag,
    oninput: drag,
    onchange: endDrag,
    onkeydown: step,
    onkeyup: () => isDragging || store.release(),
    onblur: endDrag,
  });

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

  function drag() {
    if (!store.scores) return;
    const wanted = store.scores.thresholdNear(range.valueAsNumber / TRAVEL, 0.0006);
    slide(wanted);
    // The other handle was in the way.
    if (current() !== wanted) range.value = store.scores.placeOf(current()) * TRAVEL;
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
    const { scores } = store;
    const cut = scores.cut(current());
    const isLarge = event.shiftKey || event.key.startsWith("Page");
    const far = scores.thresholdNear(scores.placeOf(current()) + 0.02 * direction, 0.002);
    slide(isLarge && scores.cut(far) !== cut ? far : scores.threshold(cut + direction));
  }

  function move(outcome) {
    const value = current();
    range.hidden = fill.hidden = value === null;
    if (value === null) return;
    const place = store.scores.placeOf(value);
    if (!isDragging) range.value = place * TRAVEL;
    fill.style.transform = `scaleX(${1 - place})`;
    range.setAttribute("aria-valuetext", `${value}: ${outcome}`);
  }
  return { range, fill, move };
}
