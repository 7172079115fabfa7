// A scene is a model's own picture that follows the threshold: `{ element, move(threshold, review) }`.
// The review threshold may be null.

import { boxesScene } from "./boxes_scene.js";
import { button, el, setText } from "./dom.js";
import { TreeScene } from "./tree_scene.js";

/** `pick(id)` hears of a click on a leaf or box. A scene that `fills` fits itself to the height that it is given. */
export const createScene = (data, options) =>
  data.kind === "tree" ? new TreeScene(data, options) : boxesScene(data, options);

export async function loadScene(store, key, options = {}) {
  const { id, held } = store.data.scenes[key];
  return createScene(held ?? JSON.parse(new TextDecoder().decode(await store.host.fetchScores(id))), options);
}

/** The report's scenes. Each shows its own model's threshold, and can take over the slider. */
export function scenesPanel(store) {
  const colour = ({ scene, model }) => scene?.move(model.threshold.value, model.review?.value ?? null);
  const seats = Object.entries(store.data.isLive ? {} : (store.data.scenes ?? {})).map(([key, { title }]) => {
    const model = store.modelOf({ key });
    const note = el("small");
    const take = button(".link", { onclick: () => store.chooseModel(model.name) }, "Give it the slider");
    const heading = el("h3", `${title} of ${model.name}`);
    const seat = { model, note, take, element: el("section.card.scene-seat", el("header", heading, note, take)) };
    loadScene(store, key).then((scene) => {
      seat.scene = scene;
      seat.element.append(scene.element);
      colour(seat);
    });
    return seat;
  });
  return {
    element: el(".body", { hidden: !seats.length }, ...seats.map((seat) => seat.element)),
    move() {
      for (const seat of seats) {
        const { model, note, take } = seat;
        take.hidden = model === store.model;
        setText(note, take.hidden ? "Follows the slider" : `The slider is on ${store.model.name}.`);
        colour(seat);
      }
    },
  };
}
