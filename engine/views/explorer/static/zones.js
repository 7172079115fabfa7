// The optional second threshold: its rule, its value, and what falls in each of the three zones.

import { button, el, setText } from "./dom.js";
import { percent, ratio } from "./formulas.js";
import { reviewMenu } from "./rule_menu.js";
import { thresholdField } from "./threshold_field.js";
import { amount, capital, costOrGain, rowsInUse, whole } from "./words.js";

export function zonesPanel(store) {
  const { isLive } = store.data;
  const menu = isLive ? reviewMenu(store) : null;
  const reason = el("span.reason", { "data-testid": "review-reason" });
  const take = (value) => {
    store.slideReview(value);
    store.release();
  };
  const readout = thresholdField(store, "review", "Review scores above", take, () => store.threshold);
  const remove = isLive && button(".button", { onclick: () => store.chooseReviewRule(null) }, "No review");
  const tiles = ["pass", "review", "flag"].map(zoneTile);
  const note = el("p.note", { "data-testid": "review-note" });
  const element = el(
    "section.card.zones",
    { "aria-label": "Flag, review and pass", hidden: true },
    el(".rule-bar", menu?.element, reason, el(".actions", readout.element, remove)),
    el(
      ".columns",
      tiles.map((tile) => tile.element),
    ),
    note,
  );
  return {
    element,
    draw: () => menu?.draw(),
    move() {
      const { review, zones } = store;
      element.hidden = review === null;
      if (review === null) return;
      const { costs } = store.data.terms;
      readout.show(review);
      setText(reason, store.model.review.reason);
      for (const tile of tiles) tile.show(zones, store);
      const costing = costs && `Costs are for ${rowsInUse(store)}. ${reviewCosts(costs)}`;
      setText(note, [store.model.review.shortfall, store.model.review.note, costing].filter(Boolean).join(" "));
    },
  };
}

const reviewCosts = ({ review }) =>
  review === null
    ? "Until a review has its own cost under Costs, a reviewed row costs what a flagged one does."
    : `A review costs ${amount(review)} and is taken to find the truth.`;

function zoneTile(name) {
  const [rows, positives, cost] = ["rows", "positives", "cost"].map((figure) =>
    el(figure === "rows" ? "b" : "span", { "data-testid": `zone-${name}-${figure}` }),
  );
  const [share, rest] = [el("span"), el("span")];
  return {
    element: el(
      `.zone.zone-${name}`,
      el(".line", el("span", el("strong", capital(name)), " ", rows, share), cost),
      el("small", positives, rest),
    ),
    show(zones, { scores, data }) {
      const zone = zones[name];
      setText(rows, whole(zone.rows));
      setText(share, ` ${data.unit} (${percent(zone.rows / scores.rows)})`);
      setText(positives, whole(zone.positives));
      const [ofZone, ofAll] = [zone.rows, scores.positives].map((all) => percent(ratio(zone.positives, all)));
      setText(
        rest,
        zone.rows && scores.positives ? ` positive: ${ofZone} of these, ${ofAll} of all positives` : " positive",
      );
      setText(cost, data.terms.costs ? costOrGain(zone.cost) : "");
    },
  };
}
