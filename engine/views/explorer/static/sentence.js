// What the threshold does, in plain words.

import { button, el, setText } from "./dom.js";
import { inUse, number, percent, precisionInUse, rate } from "./formulas.js";
import { costOrGain, plural, rowsCounted, rowsInUse, span, whole } from "./words.js";

const SENTENCE_STYLES = ["span", "b", "span", "b.positive", "span", "b.positive", "span", "b.negative", "span"];

export function sentencePanel(store, showCosts) {
  const pieces = SENTENCE_STYLES.map((selector) => el(selector));
  const sentence = el("p.sentence", { "data-testid": "threshold-sentence" }, pieces);
  const business = el("span", { "data-testid": "threshold-business" });
  const invitation = button(".link", { onclick: showCosts }, "What does that cost?");
  const notice = el("p.notice", { role: "status", "data-testid": "threshold-notice" });
  return {
    element: el("div", sentence, el("p.business", business, " ", invitation), notice),
    draw() {
      invitation.hidden = !store.data.isLive || Boolean(store.data.terms.costs);
    },
    move() {
      const { threshold } = store.model;
      for (const [index, text] of outcome(store).entries()) setText(pieces[index], text);
      setText(business, inBusinessTerms(store));
      setText(notice, [threshold.shortfall, price(store), threshold.note].filter(Boolean).join(" "));
      notice.hidden = !notice.textContent;
      notice.classList.toggle("sk-warning", Boolean(threshold.shortfall));
    },
  };
}

function outcome(store) {
  const { counts, scores, data } = store;
  const { tp, fp, fn } = counts;
  const share = scores.positives ? ` (${percent(rate(counts, "recall"))})` : "";
  return [
    "Flags ",
    whole(tp + fp),
    ` of ${rowsCounted(store)}: catches `,
    whole(tp),
    ` of the ${whole(scores.positives)} with ${data.positiveName}${share}, misses `,
    whole(fn),
    " and raises ",
    whole(fp),
    fp === 1 ? " false alarm." : " false alarms.",
  ];
}

export function inBusinessTerms(store) {
  const { terms } = store.data;
  const sentences = [];
  const isRescaled = terms.volume !== null || terms.baseRate !== null;
  if (isRescaled) {
    const expected = inUse(store.counts, terms);
    const alerts = expected.tp + expected.fp;
    const right = alerts
      ? `, ${percent(rate(expected, "precision"))} of them right (${span(precisionRange(store))})`
      : "";
    sentences.push(`In use, among ${rowsInUse(store)}: about ${number(alerts, 2)} alerts${right}.`);
  }
  if (terms.costs) {
    const [here, nobody] = [store.cut, store.scores.size].map((cut) => costOrGain(store.costAt(cut)));
    sentences.push(`That ${here}, where flagging nobody ${nobody}.`);
  }
  if (store.nearBest) sentences.push("Green marks the cheapest range.");
  return sentences.join(" ");
}

/** The interval of the precision seen, with each end rescaled as the precision itself is. */
function precisionRange({ scores, cut, counts, data }) {
  return scores.interval(cut, "precision").map((precision) => precisionInUse(counts, precision, data.terms));
}

/** What a guarantee costs, against merely aiming at its goal. */
function price(store) {
  const { aimed, kind } = store.model.threshold;
  if (typeof aimed !== "number") return "";
  const [cell, ...nouns] =
    kind === "guaranteed-recall" ? ["fp", "more false alarm"] : ["fn", "more miss", "more misses"];
  const extra = store.counts[cell] - store.scores.counts(store.scores.cut(aimed))[cell];
  return `The guarantee's price on ${store.partName}: ${plural(Math.max(extra, 0), ...nouns)} than merely aiming at the goal.`;
}
