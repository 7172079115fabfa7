// The explorer cut down to its slider, sentence and four counts, for the top of the Explain page.

import { button, el, setText } from "./dom.js";
import { frame } from "./frame.js";
import { announce } from "./live.js";
import { presentation } from "./presentation.js";
import { sentencePanel } from "./sentence.js";
import { sliderPanel } from "./slider.js";
import { Store } from "./store.js";
import { inReview, OUTCOMES, whole } from "./words.js";

/** Takes and returns what `createExplorer` does. */
export function createStrip(host, firstData) {
  const { status, body, element } = frame(firstData.colours, "section.card.strip");

  const store = new Store(host, {
    draw() {
      announce(store.model.key, store.threshold, store.review);
      if (!store.scores) return;
      [status.hidden, body.hidden] = [true, false];
      for (const panel of panels) panel.draw?.();
      this.move();
    },
    move() {
      for (const panel of stage.isOpen() ? [slider, stage] : panels) panel.move();
      announce(store.model.key, store.threshold, store.review);
    },
    fail() {
      status.textContent = "The scores could not be loaded. Reload the page to try again.";
    },
  });
  store.data = firstData;

  const slider = sliderPanel(store);
  const stage = presentation(store, slider);
  const panels = [slider, sentencePanel(store), countsPanel(store, stage)];
  body.append(...[...panels, stage].map((panel) => panel.element));
  store.update(firstData);
  return { element, update: (data) => store.update(data) };
}

function countsPanel(store, stage) {
  const cells = Object.entries(OUTCOMES).map(([cell, { name, term }]) => {
    const count = el("b", { "data-testid": `count-${cell}` });
    const aside = el("small");
    const onclick = () => store.send({ type: "rows", cell });
    return {
      cell,
      count,
      aside,
      element: button(".button", { title: `Show the ${term}`, onclick }, `${name} `, count, aside),
    };
  });
  const reason = el("small");
  const back = button(
    ".link",
    { onclick: () => store.chooseRule(store.model.usual.rule, store.model.usual) },
    "Back to the rule",
  );
  const present = button(".button", { onclick: () => stage.open("scene") }, "Present");
  return {
    element: el(".strip-counts", ...cells.map((cell) => cell.element), reason, back, present),
    move() {
      const { counts, model } = store;
      const reviewed = inReview(store);
      for (const { cell, count, aside } of cells) {
        setText(count, whole(counts[cell]));
        setText(aside, reviewed[cell] ? ` (${reviewed[cell]})` : "");
      }
      setText(reason, `Counted on ${store.partName}. ${model.threshold.reason}.`);
      back.hidden = !model.usual.rule || model.threshold.value === model.usual.value;
    },
  };
}
