// Counts and rates for each segment, and how each differs from the reference group.

import { el, headings, scrolling } from "./dom.js";
import { number, percent } from "./formulas.js";
import { intervalBar } from "./metrics.js";
import { RATE_NAMES, span, whole } from "./words.js";

const RATES = ["alert_rate", "recall", "fpr", "precision"];
const ends = (row, name) => [row[`${name}_low`], row[`${name}_high`]];
const points = (gap) => `${gap < 0 ? "−" : "+"}${Math.abs(gap * 100).toFixed(1)}`;

/** The sentence, the table, and how to read it. */
export function segmentTable({ asked, sentence, rows }) {
  const reference = rows.find((row) => row.is_reference).segment;
  const counts = ["Rows", "Positives", "Caught", "Missed", "False alarms"];
  const table = el(
    "table.table.segments",
    { "data-testid": "segments" },
    headings(asked.column, ...counts, ...RATES.map((name) => RATE_NAMES[name].name), "ROC AUC"),
    el("tbody", rows.map(segmentRow)),
  );
  return [
    el("p.finding", { "data-testid": "segment-sentence" }, sentence),
    scrolling(`Segments by ${asked.column}`, table),
    el(
      "p.note",
      `Under each bar: the ratio to ${reference}, or the gap in percentage points. Ranges are 95% intervals, each on its own; ` +
        "the sentence names only gaps that stand out among so many.",
    ),
  ];
}

function segmentRow(row) {
  const [low, high] = ends(row, "roc_auc");
  return el(
    "tr",
    el("th", { scope: "row", title: row.segment }, row.segment, row.is_reference && el("small.gap", "reference")),
    [row.rows, row.tp + row.fn, row.tp, row.fn, row.fp].map((value) => el("td", whole(value))),
    RATES.map((name) => rateCell(row, name)),
    el(
      "td",
      row.roc_auc === null ? el("small", "One class only") : row.roc_auc.toFixed(3),
      low !== null && el("small.gap", `${low.toFixed(2)}–${high.toFixed(2)}`),
    ),
  );
}

function rateCell(row, name) {
  if (row[name] === null) return el("td.rate", el("small", RATE_NAMES[name].undefinedAs));
  const bar = intervalBar();
  bar.show(row[name], ends(row, name));
  const [against, say, sign] =
    name === "alert_rate" ? ["alert_rate_ratio", (value) => number(value, 2), "×"] : [`${name}_gap`, points, ""];
  const range = ends(row, against);
  const gap =
    range.every(Number.isFinite) && el("small.gap", `${say(row[against])}${sign} (${range.map(say).join(" to ")})`);
  return el("td.rate", el("b", percent(row[name])), el("small", span(ends(row, name))), bar.element, gap);
}
