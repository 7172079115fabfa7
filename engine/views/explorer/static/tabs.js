// The deeper views. Only the open one is drawn.

import { button, el, newId } from "./dom.js";

// Kept across page switches.
let openName;

/** `panels` maps each tab's name to its panel, which may also have `focus()` and `leave()`. */
export function tabsPanel(store, panels) {
  const names = Object.keys(panels);
  if (!names.includes(openName)) openName = names[0];
  const body = el(
    "div",
    { role: "tabpanel", id: newId() },
    names.map((name) => panels[name].element),
  );
  const tabs = names.map((name) =>
    button("", { role: "tab", id: newId(), "aria-controls": body.id, onclick: () => open(name) }, name),
  );

  function open(name) {
    if (name !== openName) panels[openName].leave?.();
    openName = name;
    store.refresh();
  }

  function onkeydown(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    const next = (names.indexOf(openName) + direction + names.length) % names.length;
    open(names[next]);
    tabs[next].focus();
  }

  const element = el(".tabs", el("div", { role: "tablist", "aria-label": "More views", onkeydown }, tabs), body);
  return {
    element,
    /** Open a tab and bring the user to it. */
    open(name) {
      open(name);
      element.scrollIntoView({ block: "nearest" });
      panels[name].focus?.();
    },
    draw() {
      names.forEach((name, index) => {
        const isOpen = name === openName;
        tabs[index].setAttribute("aria-selected", isOpen);
        tabs[index].tabIndex = isOpen ? 0 : -1;
        panels[name].element.hidden = !isOpen;
        if (isOpen) body.setAttribute("aria-labelledby", tabs[index].id);
      });
      panels[openName].draw?.();
    },
    move: () => panels[openName].move?.(),
  };
}
