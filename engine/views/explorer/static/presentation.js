// The view for a projector: large type, no settings, and 1,000 cases or the model's own picture, which
// recolour as the slider moves.

import { button, el, setText, whenChanged } from "./dom.js";
import { inUse, percent, rate, total } from "./formulas.js";
import { loadScene } from "./scenes.js";
import { inBusinessTerms } from "./sentence.js";
import { inReview, OUTCOMES, whole } from "./words.js";

const CASES = 1000;
// In this order the flagged cases lie together, and grow outwards from the border between the classes.
const PICTURE_ORDER = ["fn", "tp", "fp", "tn"];
const PIN_KEYS = { PageDown: 1, ArrowDown: 1, n: 1, PageUp: -1, ArrowUp: -1, p: -1 };

/** Whole cases in each cell. Each class keeps its size as the threshold moves, and has at least one case. */
export function casesOf(counts) {
  const positives = Math.min(Math.max(Math.round((CASES * (counts.tp + counts.fn)) / total(counts)), 1), CASES - 1);
  const tp = Math.round(positives * (rate(counts, "recall") || 0));
  const fp = Math.round((CASES - positives) * (rate(counts, "fpr") || 0));
  return { tp, fn: positives - tp, fp, tn: CASES - positives - fp };
}

/** The choice between the cases and the chosen model's scene. `move()` says whether a scene is on show. */
function sceneView(store) {
  const seat = el(".stage-scene");
  const [cases, own] = [false, true].map((isOwn) => button(".button", { onclick: () => choose(isOwn) }));
  const switcher = el(".stage-views", { role: "group", "aria-label": "Picture" }, cases, own);
  cases.append("1,000 cases");
  let [isWanted, shownKey, scene] = [false, null, null];

  function choose(isOwn) {
    isWanted = isOwn;
    store.view.move();
  }

  async function load(key) {
    [shownKey, scene] = [key, null];
    seat.replaceChildren(el("p.status", "Drawing…"));
    const loaded = await loadScene(store, key, { fills: true }).catch(() => null);
    if (key !== shownKey) return;
    scene = loaded;
    seat.replaceChildren(scene?.element ?? el("p.status", "This picture could not be loaded. Reload the page."));
    scene?.move(store.threshold, store.review);
  }

  return {
    seat,
    switcher,
    want(isOwn) {
      [isWanted, shownKey, scene] = [isOwn, null, null];
      seat.replaceChildren();
    },
    move() {
      const offered = store.data.scenes?.[store.model.key];
      const isShown = Boolean(isWanted && offered);
      [switcher.hidden, seat.hidden, cases.ariaPressed, own.ariaPressed] = [!offered, !isShown, !isShown, isShown];
      if (offered) setText(own, offered.title);
      if (isShown && shownKey !== store.model.key) load(store.model.key);
      if (isShown) scene?.move(store.threshold, store.review);
      return isShown;
    },
  };
}

/** The dialog borrows the explorer's own slider while it is open. */
export function presentation(store, slider) {
  const [title, subtitle, caption, business] = [el("h2"), el("p.note"), el("p.note"), el("p.business")];
  const dots = Array.from({ length: CASES }, () => el("i"));
  const picture = el(".cases", { role: "img", "data-testid": "cases" }, dots);
  const frame = el(".picture", picture);
  new ResizeObserver(() => {
    const rows = Math.max(Math.round(Math.sqrt((CASES * frame.clientHeight) / (frame.clientWidth || 1))), 1);
    picture.style.cssText = `--sk-rows:${rows};--sk-columns:${Math.ceil(CASES / rows)}`;
  }).observe(frame);
  const figures = Object.entries(OUTCOMES).map(([cell, { name }]) => {
    const [count, detail] = [el("b", { "data-testid": `presented-${cell}` }), el("small")];
    return { cell, count, detail, element: el("div", count, el("span", el("i", { "data-cell": cell }), name), detail) };
  });
  const [pins, sliderSeat, sliderHome] = [el(".stage-pins"), el("div"), el("div")];
  const view = sceneView(store);
  const element = el(
    "dialog.stage",
    { "aria-label": "Presentation", onclose },
    el(
      "header",
      el("div", title, subtitle),
      view.switcher,
      button(".button", { onclick: () => element.close() }, "Close (Esc)"),
    ),
    el(
      ".figures",
      figures.map((figure) => figure.element),
    ),
    el(".stage-picture", frame, view.seat),
    el(".captions", business, caption),
    sliderSeat,
    pins,
  );
  element.addEventListener("keydown", stepThroughPins, { capture: true });

  function onclose() {
    sliderHome.replaceWith(slider.element);
    view.want(false);
    store.refresh();
  }

  function stepThroughPins(event) {
    const all = store.data.pins;
    const direction = PIN_KEYS[event.key];
    if (!all.length || event.ctrlKey || event.metaKey || !(direction || all[event.key - 1])) return;
    event.preventDefault();
    event.stopPropagation();
    const current = all.findIndex((pin) => store.isAt(pin));
    const next = current < 0 && direction < 0 ? -1 : (current + direction) % all.length;
    store.goTo(direction ? all.at(next) : all[event.key - 1]);
  }

  const offerPins = whenChanged((shown) => {
    const buttons = shown.map(([pin, name, colour], index) =>
      button(
        ".button",
        { onclick: () => store.goTo(pin) },
        el("span.badge", { "--sk-model": colour }, `${index + 1}`),
        `${name} at ${pin.threshold}`,
      ),
    );
    pins.replaceChildren(...buttons, ...(shown.length ? [el("small", "↑ ↓ step through the pins")] : []));
  });

  function recolour(cases) {
    let index = 0;
    for (const cell of PICTURE_ORDER) {
      for (const end = index + cases[cell]; index < end; index++) {
        if (dots[index].dataset.cell !== cell) dots[index].dataset.cell = cell;
      }
    }
    picture.ariaLabel = PICTURE_ORDER.map((cell) => `${OUTCOMES[cell].name}: ${cases[cell]}`).join(", ");
  }

  return {
    element,
    isOpen: () => element.open,
    /** With "scene", it opens on the model's own picture, if there is one. */
    open(wanted) {
      view.want(wanted === "scene");
      slider.element.replaceWith(sliderHome);
      sliderSeat.append(slider.element);
      element.showModal();
      slider.focus();
      store.refresh();
    },
    move() {
      const { counts, scores, data, model } = store;
      setText(title, `${model.name} flags ${whole(counts.tp + counts.fp)} of ${whole(scores.rows)} ${data.unit}`);
      setText(
        subtitle,
        `On ${store.partName}, of which ${whole(scores.positives)} have ${data.positiveName}. ${model.threshold.reason}.`,
      );
      const reviewed = inReview(store);
      element.classList.toggle("sk-with-review", store.review !== null);
      for (const { cell, count, detail } of figures) {
        setText(count, whole(counts[cell]));
        const ofClass = cell === "tp" || cell === "fn" ? whole(scores.positives) : `other ${whole(scores.negatives)}`;
        setText(detail, reviewed[cell] ?? `${percent(rate(counts, OUTCOMES[cell].share))} of the ${ofClass}`);
      }
      frame.hidden = caption.hidden = view.move();
      element.classList.toggle("sk-with-scene", frame.hidden);
      if (!frame.hidden) recolour(casesOf(scores.positives && scores.negatives ? inUse(counts, data.terms) : counts));
      setText(business, inBusinessTerms(store));
      setText(
        caption,
        `Pictured: 1,000 ${data.unit}${data.terms.baseRate === null ? " in the same proportions" : " at the base rate expected in use"}.`,
      );
      offerPins(data.pins.map((pin) => [pin, store.modelOf(pin).name, store.modelOf(pin).colour]));
      data.pins.forEach((pin, index) => {
        pins.children[index].setAttribute("aria-current", store.isAt(pin));
      });
    },
  };
}
