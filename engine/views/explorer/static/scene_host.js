// Hosts a scene in a Streamlit component of its own.

import { boundaryScene } from "./boundary_scene.js";
import { coloured } from "./frame.js";
import { follow } from "./live.js";
import { createScene } from "./scenes.js";

const mounted = new WeakMap();

/** `data.follows` has the `key` and `threshold` of the model that colours the scene, if any does. */
export function render({ parentElement, data, setTriggerValue }) {
  const signature = JSON.stringify([data.scene, data.follows?.key]);
  let seat = mounted.get(parentElement);
  if (seat?.signature !== signature) {
    seat?.element.remove();
    const pick = (id) => seat.tell("picked", { id });
    const scene = data.scene.kind === "boundary" ? boundaryScene(data.scene) : createScene(data.scene, { pick });
    seat = { signature, scene, element: coloured(data.colours, scene.element) };
    mounted.set(parentElement, seat);
    parentElement.append(seat.element);
  }
  seat.tell = setTriggerValue;
  if (data.follows) follow(seat.element, data.follows, (...thresholds) => seat.scene.move(...thresholds));
}
