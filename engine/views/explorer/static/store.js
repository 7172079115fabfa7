// The explorer's state. A change shows at once and is then told to the host, whose answer replaces it.

import { cost, zones } from "./formulas.js";
import { Scores } from "./scores.js";

// Kept across page switches, by id.
const loaded = new Map();
const requested = new Map();

const reviewOf = (pin) => pin.review?.value ?? null;
const placeOf = (pin) => JSON.stringify([pin.key, pin.threshold, reviewOf(pin)]);

export class Store {
  #isHeld = false;
  #moved = new Set();
  #postponed = null;
  #isStale = false;
  #awaited = null;

  /** `host` has `fetchScores(id)` and `send(action)`. `view` has `draw()`, `move()` and `fail(error)`. */
  constructor(host, view) {
    this.host = host;
    this.view = view;
  }

  get model() {
    return this.data.models.find((model) => model.name === this.data.chosen);
  }

  /** The chosen model's scores; undefined while they load. */
  get scores() {
    return this.scoresOf(this.model);
  }

  get threshold() {
    return this.model.threshold.value;
  }

  /** The review threshold, which is never above the other, or null. */
  get review() {
    return this.model.review ? Math.min(this.model.review.value, this.threshold) : null;
  }

  get zones() {
    return this.review === null ? null : this.zonesAt(this.threshold, this.review);
  }

  get cut() {
    return this.scores.cut(this.threshold);
  }

  get counts() {
    return this.scores.counts(this.cut);
  }

  get partName() {
    return this.data.parts[this.data.part];
  }

  /** The models that can be drawn, the chosen one last so that it lies on top. */
  get drawable() {
    const others = this.data.models.filter((model) => model !== this.model && this.scoresOf(model));
    return [...others, this.model];
  }

  /** The thresholds that cost about as little as the best, if they are known for this model. */
  get nearBest() {
    return this.data.nearBest?.key === this.model.key ? this.data.nearBest.range : null;
  }

  /** The interval of the cost on test rows, which the host works out once the threshold has come to rest. */
  get costRange() {
    const { key, part, threshold, range } = this.data.costRange ?? {};
    return key === this.model.key && part === this.data.part && threshold === this.threshold ? range : null;
  }

  /** The costs in force, or else those that switching them on would bring. */
  get enteredCosts() {
    return this.data.terms.costs ?? this.data.spareCosts;
  }

  scoresOf(model, kind = this.data.part) {
    return loaded.get(model.scores[kind]);
  }

  modelOf(pin) {
    return pin.key === this.model.key ? this.model : this.data.models.find((model) => model.key === pin.key);
  }

  isAt(pin) {
    return pin.key === this.model.key && pin.threshold === this.threshold && reviewOf(pin) === this.review;
  }

  zonesAt(threshold, review, scores = this.scores) {
    const cuts = [threshold, review].map((value) => scores.cut(value));
    const [seen, amounts] = ["counts", "amounts"].map((sums) => cuts.map((cut) => scores[sums](cut)));
    return zones(seen, this.data.terms, amounts);
  }

  costAt(cut, scores = this.scores, terms = this.data.terms) {
    return cost(scores.counts(cut), terms, scores.amounts(cut));
  }

  /** Take the host's data. While the slider is held, it waits. */
  update(data) {
    if (this.#isHeld) {
      this.#postponed = data;
      return;
    }
    this.data = data;
    for (const model of data.models) model.decidedReview = model.review;
    const ids = new Set(data.models.flatMap((model) => Object.values(model.scores)));
    for (const id of requested.keys()) {
      if (!ids.has(id)) for (const cache of [loaded, requested]) cache.delete(id);
    }
    return this.refresh();
  }

  /** Draw what is there, and again as scores arrive: the chosen model's first. */
  async refresh() {
    this.#draw();
    for (const models of [[this.model], this.data.models]) {
      const missing = models.filter((model) => !this.scoresOf(model));
      if (missing.length) await this.load(missing.map((model) => model.scores[this.data.part]));
    }
  }

  async load(ids) {
    for (const id of ids.filter((id) => !requested.has(id))) {
      const request = this.host
        .fetchScores(id)
        .then((buffer) => requested.has(id) && loaded.set(id, new Scores(id, buffer)));
      requested.set(id, request);
      request.catch(() => requested.delete(id));
    }
    try {
      await Promise.all(ids.map((id) => requested.get(id)));
      this.#draw();
    } catch (error) {
      if (!this.scores) this.view.fail(error);
    }
  }

  #draw() {
    this.#isStale = this.#isHeld;
    if (!this.#isHeld) this.view.draw();
  }

  hold() {
    this.#isHeld = true;
  }

  /** Move the threshold. The host hears nothing until `release`. */
  slide(value) {
    if (!this.scores || !Number.isFinite(value) || value === this.threshold) return;
    this.model.threshold = this.#byHand(value);
    const { review } = this.model;
    if (review?.rule) this.model.review = { ...review, reason: "Where it was before", shortfall: "", note: "" };
    this.#moved.add("threshold");
    this.view.move();
  }

  slideReview(value) {
    if (!this.scores || this.review === null || Math.min(value, this.threshold) === this.review) return;
    this.model.review = this.#byHand(Math.min(value, this.threshold));
    this.#moved.add("review");
    this.view.move();
  }

  #byHand(value) {
    return { value, reason: `Set by hand on ${this.partName}`, rule: null, part: this.data.part };
  }

  release() {
    const [postponed, moved] = [this.#postponed, this.#moved];
    [this.#isHeld, this.#moved, this.#postponed] = [false, new Set(), null];
    // The answer to the move will bring whatever was postponed.
    for (const type of moved) this.send({ type, ...this.#standing });
    if (postponed && !moved.size) this.update(postponed);
    else if (this.#isStale) this.#draw();
  }

  setThreshold(value) {
    this.slide(value);
    this.release();
  }

  /** The rule that gave each threshold, if any, and the rows that it was chosen on. */
  get #standing() {
    const { threshold, review } = this.model;
    const second = review && { review: this.review, review_rule: review.rule, review_part: review.part };
    return { rule: threshold.rule, part: threshold.part ?? this.data.part, ...second };
  }

  /** Every action carries the model, rows and threshold on screen, since another tab may have changed the host's. */
  send(action) {
    const { name, key } = this.model;
    this.host.send({ model: name, key, part: this.data.part, threshold: this.threshold, ...action });
  }

  chooseModel(name) {
    this.data.chosen = name;
    this.send({ type: "model" });
    this.refresh();
  }

  choosePart(part) {
    this.data.part = part;
    this.send({ type: "part" });
    this.refresh();
  }

  /** `threshold` is the rule's outcome, where that is known already. */
  chooseRule(rule, threshold = this.model.threshold) {
    if (threshold === this.model.threshold) this.#awaited = { rule, replaces: threshold };
    this.model.threshold = threshold;
    this.send({ type: "rule", rule });
    this.#draw();
  }

  /** With null, there is no review zone. */
  chooseReviewRule(rule) {
    if (rule === null) this.model.review = null;
    this.send({ type: "review-rule", rule });
    this.#draw();
  }

  /** `changes` has only what the user changed. Without `isFinal` the host is not told, as while a number is typed. */
  changeTerms(changes, isFinal) {
    const { costs, baseRate, volume } = { ...this.data.terms, ...changes };
    const allCosts = changes.costs ? { ...this.enteredCosts, ...costs } : costs;
    Object.assign(this.data, { terms: { costs: allCosts, baseRate, volume }, nearBest: null, costRange: null });
    const named = { costs: changes.costs, base_rate: changes.baseRate, volume: changes.volume };
    if (isFinal) this.send({ type: "terms", changes: named });
    this.#draw();
  }

  switchCosts(isOn) {
    if (isOn) return this.changeTerms({ costs: {} }, true);
    const terms = { ...this.data.terms, costs: null };
    Object.assign(this.data, { spareCosts: this.enteredCosts, terms, nearBest: null, costRange: null });
    this.send({ type: "no-costs" });
    this.#draw();
  }

  pin() {
    // A rule that was just chosen has no number on screen yet, and the old one is not what is meant.
    if (this.#awaited?.replaces === this.model.threshold) {
      return this.send({ type: "pin", ...this.#standing, rule: this.#awaited.rule, threshold: null });
    }
    const { value, reason } = this.model.threshold;
    const review = this.model.review && { ...this.model.review, value: this.review };
    this.data.pins.push({ key: this.model.key, threshold: value, reason, ...this.#standing, review });
    this.send({ type: "pin", ...this.#standing });
    this.#draw();
  }

  /** A pin is saved only once the host has said so. Where there is no host to save it, nothing is claimed. */
  isUnsaved(pin) {
    return this.data.savedPins?.every((place) => JSON.stringify(place) !== placeOf(pin));
  }

  unpin(pin) {
    this.data.pins = this.data.pins.filter((other) => placeOf(other) !== placeOf(pin));
    this.send({ type: "unpin", key: pin.key, threshold: pin.threshold, review: reviewOf(pin) });
    this.#draw();
  }

  goTo(pin) {
    this.data.chosen = this.modelOf(pin).name;
    this.model.threshold = { value: pin.threshold, reason: pin.reason, rule: pin.rule, part: pin.part };
    const types = this.model.review || pin.review ? ["threshold", "review"] : ["threshold"];
    this.model.review = pin.review;
    for (const type of types) this.send({ type, ...this.#standing });
    this.refresh();
  }
}
