// Numbers as people type them, read as typed.py reads them, and the one kind of field that takes them.

import { el, newId } from "./dom.js";
import { number } from "./formulas.js";

const STYLES = [
  [",", "."],
  [".", ","],
];
const NUMBER = "^[+-]?(?=[.,]?[0-9])([1-9][0-9]{0,2}(G[0-9]{2,3})*G[0-9]{3}|[0-9]*)(P[0-9]*)?(e[+-]?[0-9]+)?$";
const ANY = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

const tidy = (value) => Number(value.toPrecision(15));
export const asPercent = (share) => `${tidy(share * 100)}%`;

/** All that the text can mean: none for "abc", one for "0,5" or "5%", and two for "1,500", the likelier first. */
export function readings(typed) {
  const text = typed.trim().toLowerCase().replace("−", "-");
  const digits = text.replace(/\s*%$/, "");
  const found = STYLES.flatMap(([thousands, point]) => {
    const marks = `[${thousands}'\\s]`;
    if (!new RegExp(NUMBER.replaceAll("G", marks).replace("P", `[${point}]`)).test(digits)) return [];
    const value = Number(digits.replace(new RegExp(marks, "g"), "").replace(point, "."));
    return text.endsWith("%") ? tidy(value / 100) : value;
  });
  return [...new Set(found)].filter(Number.isFinite);
}

/**
 * The `value` that a field takes from a text, if any, and a `remark` if it has none or might have meant another.
 * A field that `isPercent` holds a share, typed with or without its sign; another takes the sign if it `isShare`.
 * A value must lie within `limits` (strictly if `isOpen`). Of two readings, one within `likely` is preferred.
 */
export function interpret(text, { isPercent, isShare, isWhole, isOpen, limits = ANY, likely = limits }) {
  const hasSign = text.trim().endsWith("%");
  const found = readings(isPercent && !hasSign ? `${text}%` : text);
  if (!found.length) return { remark: "That is not a number. Type one like 1500 or 0.5." };
  if (hasSign && !isPercent && !isShare) return { remark: "This takes a plain number, not a percentage." };
  const said = (value) => (isPercent ? asPercent(value) : `${value}`);
  const [least, most] = limits;
  const allowed = found.filter(
    (value) => (isOpen ? least < value && value < most : least <= value && value <= most) && !(isWhole && value % 1),
  );
  if (!allowed.length) {
    const ends = limits.map((end) => (isPercent ? said(end) : number(end)));
    const upTo = Number.isFinite(least) ? `from ${ends[0]} to ${ends[1]}` : `up to ${most}`;
    const range = isOpen ? `above ${ends[0]} and below ${ends[1]}` : upTo;
    return { remark: `This takes a ${isWhole ? "whole " : ""}number ${range}.` };
  }
  const fitting = allowed.filter((value) => likely[0] <= value && value <= likely[1]);
  const [value, other] = fitting.length ? fitting : allowed;
  const isPlain = other === undefined && value === found[0];
  return { value, remark: isPlain ? "" : `Read as ${said(value)}, not ${said(found.find((each) => each !== value))}.` };
}

/** The place beside an input where it says what it made of a text. */
export function remarkBeside(input) {
  const remark = el("small.remark", { id: newId(), role: "status" });
  input.setAttribute("aria-describedby", remark.id);
  function say(text, isRefused) {
    remark.textContent = text.trim();
    input.setAttribute("aria-invalid", isRefused);
    remark.classList.toggle("sk-refused", isRefused);
  }
  return { remark, say };
}

/** A text box and the remark that goes beside it. `kind()` describes it to `interpret`, and may give a `blank` value. */
export function numberField(selector, attributes, kind) {
  const input = el(`input${selector}`, { type: "text", autocomplete: "off", ...attributes });
  const { remark, say } = remarkBeside(input);
  let shown;
  return {
    input,
    remark,
    /** The value typed, or undefined. While the user is still typing, `isQuiet` holds back any remark. */
    read(isQuiet = false) {
      const asked = kind();
      const isBlank = !input.value.trim() && "blank" in asked;
      const { value, remark: text = "" } = isBlank ? { value: asked.blank } : interpret(input.value, asked);
      say(isQuiet ? "" : text, !isQuiet && value === undefined);
      if (value !== undefined) shown = value;
      return value;
    },
    /** What was typed stays, with its remark, until the value in force becomes another. */
    show(value) {
      if (value === shown) return;
      shown = value;
      input.value = value === null ? "" : kind().isPercent ? tidy(value * 100) : value;
      if (remark.textContent) say("", false);
    },
  };
}
