// What the threshold does, in plain words.

import { button, el, setText } from "./dom.js";
import { inUse, number, percent, precisionInUse, rate, totalCost } from "./formulas.js";
import { costOrGain, plural, rowsCounted, rowsInUse, span, whole } from "./words.js";

const SENTENCE_STYLES = ["span", "b", "span", "b.positive", "span", "b.positive", "span", "b.negative", "span"];

export function sentencePanel(store, showCosts) {
  const pieces = SENTENCE_STYLES.map((selector) => el(selector));
  const sentence = el("p.sentence", { "data-testid": "threshold-sentence" }, pieces);
  const business = el("span", { "data-testid": "threshold-business" });
  const invitation = button(".link", { onclick: showCosts }, "What does that cost?");
  const expected = el("p.business", { "data-testid": "threshold-expected" });
  const notice = el("p.notice", { role: "status", "data-testid": "threshold-notice" });
  return {
    element: el("div", sentence, expected, el("p.business", business, " ", invitation), notice),
    draw() {
      invitation.hidden = !store.data.isLive || Boolean(store.data.terms.costs);
    },
    move() {
      const { threshold } = store.model;
      for (const [index, text] of outcome(store).entries()) setText(pieces[index], text);
      setText(expected, onOtherRows(store));
      expected.hidden = !expected.textContent;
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
  const reviewed = store.zones?.review;
  const more = reviewed ? `, finds ${whole(reviewed.positives)} more among ${whole(reviewed.rows)} to review` : "";
  const share = scores.positives ? ` (${percent(rate(counts, "recall"))})` : "";
  return [
    "Flags ",
    whole(tp + fp),
    ` of ${rowsCounted(store)}: catches `,
    whole(tp),
    ` of the ${whole(scores.positives)} with ${data.positiveName}${share}${more}, misses `,
    whole(reviewed ? store.zones.pass.positives : fn),
    " and raises ",
    whole(fp),
    fp === 1 ? " false alarm." : " false alarms.",
  ];
}

/** The counts flatter a rule that chose on the very same rows. */
function onOtherRows({ model, data, threshold }) {
  const { expected, range, value, part } = model.usual;
  if (!range || part !== data.part) return expected && threshold === value ? expected : "";
  const bracket = `The bracket shows where the rule could land on other such rows: ${range[0]} to ${range[1]}.`;
  return expected && threshold === value ? `${expected} ${bracket}` : bracket;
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
    const both = store.review === null ? null : inUse(store.scores.counts(store.scores.cut(store.review)), terms);
    const reviews = both ? `, and ${number(both.tp + both.fp - alerts, 2)} reviews` : "";
    sentences.push(`In use, among ${rowsInUse(store)}: about ${number(alerts, 2)} alerts${right}${reviews}.`);
  }
  if (terms.costs) {
    const [here, nobody] = [store.cut, store.scores.size].map((cut) => costOrGain(store.costAt(cut)));
    const that = store.zones ? `${costOrGain(totalCost(store.zones))} (without reviews it ${here})` : here;
    sentences.push(`That ${that}, where flagging nobody ${nobody}.`);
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
