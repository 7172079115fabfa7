// A threshold as a number that can be typed over.

import { el } from "./dom.js";
import { numberField } from "./typed.js";
import { capital } from "./words.js";

/** `take(value)` gets what was typed. `most()` is the highest value allowed. */
export function thresholdField(store, name, caption, take, most = () => Number.POSITIVE_INFINITY) {
  let [isEdited, inForce] = [false, null];
  const kind = () => ({
    isShare: store.model.isProbability,
    likely: [store.scores.lowest, store.scores.highest],
    limits: [Number.NEGATIVE_INFINITY, most()],
  });
  const field = numberField(
    ".value",
    {
      "aria-label": `${capital(name)} value`,
      "data-testid": `${name}-value`,
      oninput,
      onchange: finish,
      onblur: finish,
    },
    kind,
  );
  const fit = () => field.input.style.setProperty("--sk-digits", field.input.value.length);

  function oninput() {
    isEdited = true;
    store.hold();
  }

  /** The box always ends up showing the threshold in force, and any remark says why that is not what was typed. */
  function finish() {
    if (!isEdited) return;
    isEdited = false;
    const value = store.scores && field.input.value.trim() ? field.read() : undefined;
    field.input.value = value ?? inForce;
    fit();
    if (value === undefined) store.release();
    else take(value);
  }

  return {
    element: el("label.readout", el("small", caption), field.input, field.remark),
    show(value) {
      inForce = value;
      field.show(value);
      fit();
    },
  };
}
