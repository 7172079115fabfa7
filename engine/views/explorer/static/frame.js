// What the explorer and its parts stand in: an element that carries the colours, and says so while scores load.

import { el } from "./dom.js";

export function coloured(colours, ...children) {
  const element = el(".explorer", ...children);
  for (const [name, colour] of Object.entries(colours)) element.style.setProperty(`--sk-${name}`, colour);
  return element;
}

/** The `body` is hidden until there is something to draw. */
export function frame(colours, bodySelector) {
  const [status, body] = [el("p.status", { role: "status" }, "Counting…"), el(bodySelector, { hidden: true })];
  return { status, body, element: coloured(colours, status, body) };
}
