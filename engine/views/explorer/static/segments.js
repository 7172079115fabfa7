// The same threshold for each value or range of a column. The host counts when the slider is let go.

import { button, card, checkbox, el, whenChanged } from "./dom.js";
import { segmentTable } from "./segment_table.js";
import { interpret, remarkBeside } from "./typed.js";

const MOST_EDGES = 14;

export function segmentPanel(store) {
  let [hasAsked, asked] = [false, null];
  function ask(changes) {
    asked = { edges: [], reference: null, ...asked, ...changes };
    store.send({ type: "segments", asked });
  }
  function chooseColumn() {
    const reported = store.data.reportedSegments.find((each) => each.column === column.value);
    say("", false);
    ask(reported ?? { column: column.value, edges: [], reference: null });
  }
  const column = el("select", { "data-testid": "segment-column", onchange: chooseColumn });
  const reference = el("select", { onchange: () => ask({ reference: reference.value }) });
  const edges = el("input", { type: "text", placeholder: "such as 25; 40; 65", size: 14, onchange: takeEdges });
  const { remark, say } = remarkBeside(edges);
  const cutting = el("label.check", { hidden: true }, "Cut at", edges);
  const reporting = checkbox("In the report", (isOn) => store.send({ type: "report-segments", asked, isOn }));
  const saving = button(".link", { onclick: () => save(store.data.segments) }, "Download CSV");
  const [status, body] = [el("small", { role: "status" }), el(".segment-body")];

  /** A comma alone may be part of a number, so it separates two only with a space after it. */
  function takeEdges() {
    const texts = edges.value.split(/,?\s+|;/).filter(Boolean);
    const found = texts.map((text) => interpret(text, { isShare: true }));
    const unread = texts.find((_, index) => found[index].value === undefined);
    if (unread) return say(`${unread} is not a number. Put a space between each two.`, true);
    if (texts.length > MOST_EDGES) return say(`Give at most ${MOST_EDGES} numbers.`, true);
    say(found.map((each) => each.remark).join(" "), false);
    ask({ edges: found.map((each) => each.value), reference: null });
  }

  const offerColumns = whenChanged((names) => column.replaceChildren(...names.map((name) => new Option(name, name))));
  const fill = whenChanged((segments) => {
    body.replaceChildren(...(segments ? segmentTable(segments) : []));
    controls.hidden = !segments;
    if (!segments) return;
    asked = segments.asked;
    column.value = asked.column;
    if (edges !== document.activeElement && !remark.textContent) edges.value = asked.edges.join("; ");
    cutting.hidden = !segments.takesEdges;
    reference.replaceChildren(
      ...segments.rows.map((row) => new Option(row.segment, row.segment, false, row.is_reference)),
    );
    reporting.input.checked = segments.isReported;
  });
  const controls = el(
    ".segment-controls",
    cutting,
    el("label.check", "Compare with", reference),
    reporting.element,
    saving,
  );

  return {
    element: card(
      "The same threshold, segment by segment",
      [status, el("label.check", "Divide by", column), controls],
      remark,
      body,
    ),
    draw() {
      offerColumns(store.data.segmentColumns);
      fill(store.data.segments);
      if (!store.data.segments && !hasAsked && column.value) (asked?.column === column.value ? ask : chooseColumn)();
      hasAsked = true;
    },
    /** Spares the host from counting segments that nobody sees. */
    leave() {
      hasAsked = false;
      store.data.segments = null;
      store.send({ type: "segments", asked: null });
    },
    move() {
      const { segments, part } = store.data;
      const isCurrent =
        segments?.part === part && segments.key === store.model.key && segments.threshold === store.threshold;
      body.classList.toggle("sk-stale", !isCurrent);
      saving.disabled = !isCurrent;
      const waiting = column.value ? "Counted when the slider rests" : "The table has no column to divide by";
      status.textContent = isCurrent ? "" : waiting;
    },
  };
}

function save({ asked, csv }) {
  const href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
  el("a", { href, download: `segments by ${asked.column}.csv` }).click();
  URL.revokeObjectURL(href);
}

/** In a report there is no host to count again, so each table says which decision it is for. */
export function reportedSegmentsPanel({ data }) {
  const cards = (data.segmentsInReport ?? []).map((segments) =>
    card(
      "The decision, segment by segment",
      el("small", `${segments.model} above ${segments.threshold}, on ${data.parts[segments.part]}`),
      segmentTable(segments),
    ),
  );
  return { element: el(".body", { hidden: !cards.length }, cards) };
}
