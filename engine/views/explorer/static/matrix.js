// The confusion matrix: actual classes as rows, predicted as columns. Colour shows the share of the row.

import { button, card, el, setText } from "./dom.js";
import { percent, rate } from "./formulas.js";
import { inReview, OUTCOMES, whole } from "./words.js";

export function matrixPanel(store) {
  const { isLive } = store.data;
  const cells = Object.fromEntries(Object.keys(OUTCOMES).map((name) => [name, matrixCell(store, name)]));
  const [positives, negatives, flagged, passed, rows] = Array.from({ length: 5 }, () => el("td.total"));
  const [positiveName, negativeName] = [el("span.class-name"), el("span.class-name")];
  const heading = (scope, ...content) => el("th", { scope }, ...content);
  const table = el(
    "table.matrix",
    el(
      "thead",
      el(
        "tr",
        heading("col", "Actually"),
        heading("col", "Flagged"),
        heading("col", "Not flagged"),
        heading("col", "Total"),
      ),
    ),
    el(
      "tbody",
      el("tr.positive", heading("row", "Positive", positiveName), cells.tp.element, cells.fn.element, positives),
      el("tr.negative", heading("row", "Negative", negativeName), cells.fp.element, cells.tn.element, negatives),
    ),
    el("tfoot", el("tr", heading("row", "Total"), flagged, passed, rows)),
  );
  return {
    element: card("Confusion matrix", isLive && el("small", "Click a cell for its rows"), el(".matrix-frame", table)),
    draw() {
      positiveName.textContent = positiveName.title = store.data.positiveName;
      negativeName.textContent = negativeName.title = store.data.negativeName;
      setText(positives, whole(store.scores.positives));
      setText(negatives, whole(store.scores.negatives));
      setText(rows, whole(store.scores.rows));
      table.style.setProperty("--sk-digits", rows.textContent.length);
    },
    move() {
      const { counts } = store;
      const reviewed = inReview(store);
      for (const cell of Object.values(cells)) cell.show(counts, reviewed);
      setText(flagged, whole(counts.tp + counts.fp));
      setText(passed, whole(counts.fn + counts.tn));
    },
  };
}

function matrixCell(store, cell) {
  const { name, term } = OUTCOMES[cell];
  const [count, share] = [el("b", { "data-testid": `count-${cell}` }), el("small")];
  const content = [el("span", name), count, share];
  const box = store.data.isLive
    ? button(".cell", { title: `Show the ${term}`, onclick: () => store.send({ type: "rows", cell }) }, content)
    : el(".cell", { title: `The ${term}` }, content);
  return {
    element: el("td", box),
    show(counts, reviewed) {
      const ofRow = rate(counts, OUTCOMES[cell].share);
      setText(count, whole(counts[cell]));
      const plain = Number.isNaN(ofRow) ? "" : `${percent(ofRow)} of row`;
      setText(share, reviewed[cell] ?? plain);
      box.style.setProperty("--sk-share", ofRow || 0);
    },
  };
}
