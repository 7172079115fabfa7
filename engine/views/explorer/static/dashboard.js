// Hosts the explorer in a Streamlit component.

import { el } from "./dom.js";
import { createExplorer } from "./explorer.js";
import { createStrip } from "./strip.js";

const mounted = new WeakMap();
const PATIENCE = 5000;
let plotlyLoading;

/** Streamlit calls this again whenever the data changes. */
export function render({ parentElement, data, setStateValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, mount(parentElement, data));
  mounted.get(parentElement)(data, setStateValue);
}

/**
 * Streamlit merges quick changes of a value, so each message repeats every action not yet acknowledged.
 * Data that predates an action would undo it on screen, and is passed over.
 */
function mount(parent, firstData) {
  let [latest, tell, unanswered, explorer] = [firstData, null, [], null];
  let lastNumber = firstData.acknowledged;
  let waiting;
  const silence = el(
    "p.silence",
    { role: "alert" },
    "The server has not answered, so your latest changes are not saved. Keep this tab open: they are sent when it does.",
  );
  const host = {
    plotly: loadPlotly,
    async fetchScores(id) {
      const response = await fetch(new URL(`../../scores/${latest.tokens[id]}`, import.meta.url));
      if (!response.ok) throw new Error(response.statusText);
      return response.arrayBuffer();
    },
    send(action) {
      lastNumber = Math.max(lastNumber + 1, Date.now());
      unanswered = [...unanswered, { ...action, number: lastNumber }];
      explorer?.element.setAttribute("data-waiting", "");
      waiting ??= setTimeout(() => explorer.element.append(silence), PATIENCE);
      tell("actions", unanswered);
    },
  };
  return (data, setStateValue) => {
    [latest, tell] = [data, setStateValue];
    unanswered = unanswered.filter((action) => action.number > data.acknowledged);
    if (unanswered.length) return;
    waiting = clearTimeout(waiting);
    silence.remove();
    if (explorer) {
      explorer.element.removeAttribute("data-waiting");
      explorer.update(structuredClone(data));
    } else {
      explorer = (data.isStrip ? createStrip : createExplorer)(host, structuredClone(data));
      parent.append(explorer.element);
    }
  };
}

/** Streamlit's own copy of Plotly uses the same global name, so it is put back. */
export function loadPlotly() {
  plotlyLoading ??= new Promise((resolve, reject) => {
    const theirs = window.Plotly;
    const script = document.createElement("script");
    script.src = new URL("plotly.js", import.meta.url);
    script.onload = () => {
      resolve(window.Plotly);
      if (theirs) window.Plotly = theirs;
    };
    script.onerror = reject;
    document.head.append(script);
  });
  return plotlyLoading;
}
