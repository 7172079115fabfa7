// Counts and rates for each value of a column. The host counts them when the slider is let go.

import { card, el, headings, scrolling, whenChanged } from "./dom.js";
import { percent, rate, total } from "./formulas.js";
import { intervalBar } from "./metrics.js";
import { RATE_NAMES, span, whole } from "./words.js";

const RATES = ["recall", "precision", "fpr"];

export function segmentPanel(store) {
  let hasAsked = false;
  const ask = () => store.send({ type: "segments", column: column.value });
  const column = el("select", { "data-testid": "segment-column", onchange: ask });
  const [first, body] = [el("span", "Segment"), el("tbody")];
  const table = el(
    "table.table.segments",
    { "data-testid": "segments" },
    headings(
      first,
      "Rows",
      "Positives",
      "Caught",
      "Missed",
      "False alarms",
      ...RATES.map((name) => RATE_NAMES[name].name),
    ),
    body,
  );
  const status = el("small", { role: "status" });
  const offerColumns = whenChanged((names) => column.replaceChildren(...names.map((name) => new Option(name, name))));
  const fill = whenChanged((segments) => {
    if (segments) column.value = first.textContent = segments.column;
    body.replaceChildren(...(segments?.rows ?? []).map(segmentRow));
  });

  return {
    element: card(
      "The same threshold, segment by segment",
      [status, el("label.check", "Divide by", column)],
      scrolling("Segments", table),
    ),
    draw() {
      offerColumns(store.data.segmentColumns);
      fill(store.data.segments);
      if (!store.data.segments && !hasAsked && column.value) ask();
      hasAsked = true;
    },
    /** Spares the host from counting segments that nobody sees. */
    leave() {
      hasAsked = false;
      store.data.segments = null;
      store.send({ type: "segments", column: null });
    },
    move() {
      const { segments, part } = store.data;
      const isCurrent =
        segments?.part === part && segments.key === store.model.key && segments.threshold === store.threshold;
      table.classList.toggle("sk-stale", !isCurrent);
      const waiting = column.value ? "Counted when the slider rests" : "The table has no column to divide by";
      status.textContent = isCurrent ? "" : waiting;
    },
  };
}

function segmentRow({ name, counts, intervals }) {
  const numbers = [total(counts), counts.tp + counts.fn, counts.tp, counts.fn, counts.fp];
  const rates = RATES.map((key) => {
    const value = rate(counts, key);
    if (Number.isNaN(value)) return el("td.rate", el("small", RATE_NAMES[key].undefinedAs));
    const bar = intervalBar();
    bar.show(value, intervals[key]);
    return el("td.rate", el("b", percent(value)), el("small", span(intervals[key])), bar.element);
  });
  return el(
    "tr",
    el("th", { scope: "row", title: name }, name),
    numbers.map((value) => el("td", whole(value))),
    rates,
  );
}
