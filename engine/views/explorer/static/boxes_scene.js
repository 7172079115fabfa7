// PRIM's boxes in order, each with its rule, its outcome and whether the threshold flags it.

import { button, el, setText } from "./dom.js";

export function boxesScene(data, { pick }) {
  const boxes = data.boxes.map((box, place) => boxLine(box, pick && (() => pick(place))));
  const verdict = el("span");
  const element = el(
    ".boxes",
    { "data-testid": "boxes-picture" },
    el("p.lead", data.introduction, verdict),
    el("ol", { tabindex: 0, "aria-label": "The boxes, in order" }, ...boxes.map((box) => box.element)),
    el("p.note", data.note),
  );
  return {
    element,
    move(threshold, review) {
      const flags = data.boxes.map((box) => box.score > threshold);
      for (const [place, box] of boxes.entries()) {
        const isReviewed = review !== null && data.boxes[place].score > review;
        box.show(flags[place] ? "flagged" : isReviewed ? "review" : "not flagged");
      }
      const rest = flags.pop() ? ", and the rest" : "";
      setText(verdict, ` The threshold ${threshold} flags ${flags.filter(Boolean).length || "none"} of them${rest}.`);
    },
  };
}

function boxLine(box, open) {
  const [rule, word] = [el("span", box.rule), el("b")];
  const more = button(".link", { onclick: unfold, hidden: box.wholeRule === box.rule }, "List them all");
  const outcomes = box.outcomes.map(({ figure, rows, heat }) =>
    el(".outcome", el("i", { "--sk-heat": `${heat}` }), el("b", figure), el("small", rows)),
  );
  const element = el(
    "li",
    open ? button(".link", { onclick: open, title: "Show its rows" }, box.name) : el("b", box.name),
    el("p", rule, " ", more),
    el("div", outcomes),
    el(".box-score", el("span", box.scoreText), word),
  );

  function unfold() {
    setText(rule, box.wholeRule);
    more.hidden = true;
  }

  return {
    element,
    show(verdict) {
      if (element.dataset.verdict === verdict) return;
      Object.assign(element.dataset, { verdict, flagged: verdict === "flagged" });
      setText(word, verdict);
    },
  };
}
