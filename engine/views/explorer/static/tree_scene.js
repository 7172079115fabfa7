// Draws a tree from left to right as cards that fold, zoom and take their colour from the threshold.

import { setText } from "./dom.js";
import { countUpTo } from "./formulas.js";

const CARD = { width: 198, height: 64 };
const STEP = { x: 234, y: 72 };
const MARGIN = { left: 4, right: 96, y: 6 };
const READABLE_ZOOM = 0.8;
const SVG = "http://www.w3.org/2000/svg";

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const VERDICTS = { flagged: "Flagged", review: "Review", clear: "Not flagged", mixed: "Some of each" };

export class TreeScene {
  threshold = null;

  /** Without `pick`, a click on a card spells out its rule under the tree. */
  constructor(data, { pick, fills }) {
    Object.assign(this, {
      data,
      fills,
      root: data.cards[0],
      cards: new Map(data.cards.map((card) => [card.id, card])),
    });
    this.pick = pick ?? ((id) => setText(this.foot, this.rules.get(id).join(" and ") || "All rows"));
    this.sheet = element("div", "sheet");
    this.extent = element("div", "extent", this.sheet);
    this.window = element("div", "window", this.extent);
    this.window.role = "group";
    this.window.ariaLabel = "The tree, from all rows on the left to its leaves on the right";
    this.outcome = element("span", "");
    this.foot = element("p", "sk-note", data.note);
    const leaves = this.root.leaves.toLocaleString("en");
    const way = this.root.leaves > 1 ? `Follow a row from left to right to one of ${leaves} leaves.` : "A single leaf.";
    const lead = element(
      "p",
      "sk-lead",
      way,
      this.outcome,
      ` Click a card for its rule${pick ? " and its rows" : ""}.`,
    );
    this.element = element("div", "sk-tree shaded", lead, this.bar(), this.foot, this.window);
    this.element.dataset.testid = "tree-picture";
    this.followPointer();
    // What fits is known only once it is on the page.
    new ResizeObserver(() => this.open || !this.window.clientWidth || this.reset()).observe(this.element);
  }

  bar() {
    const tool = (text, onclick, ariaLabel = null) =>
      Object.assign(element("button", "", text), { type: "button", onclick, ariaLabel });
    const keys = Object.entries(VERDICTS).map(([verdict, name]) => {
      const key = element("span", "key", name);
      key.dataset.verdict = verdict;
      return key;
    });
    const tools = [
      tool("Unfold all", () => this.unfold(this.cards.keys())),
      tool("Main splits", () => this.reset()),
      tool("−", () => this.zoomTo(this.zoom / 1.25), "Zoom out"),
      tool("+", () => this.zoomTo(this.zoom * 1.25), "Zoom in"),
      tool("Fit", () => this.zoomTo(Math.min(this.zoomToFitWidth(), this.room / this.height))),
    ];
    const legend = element("div", "legend", ...keys, element("span", "measure", this.data.measure));
    return element("div", "bar", legend, element("div", "tools", ...tools));
  }

  get room() {
    return this.fills ? this.window.clientHeight - 2 : innerHeight - 300;
  }

  /** The leaves at or under a card that score above a threshold. */
  above(card, threshold) {
    const own = card.scores.length - countUpTo(card.scores, threshold);
    return card.children.reduce((sum, id) => sum + this.above(this.cards.get(id), threshold), own);
  }

  verdict(card) {
    const [flagged, notPassed] = [this.threshold, this.review ?? this.threshold].map((at) => this.above(card, at));
    if (flagged === card.leaves) return "flagged";
    if (notPassed === 0) return "clear";
    return flagged === 0 && notPassed === card.leaves ? "review" : "mixed";
  }

  move(threshold, review) {
    Object.assign(this, { threshold, review });
    this.element.classList.remove("shaded");
    this.element.querySelector(".key[data-verdict=review]").hidden = review === null;
    setText(this.outcome, ` The threshold ${threshold} flags ${this.above(this.root, threshold) || "none"} of them.`);
    for (const { card, button, word } of this.ends ?? []) {
      const verdict = this.verdict(card);
      if (button.dataset.verdict === verdict) continue;
      Object.assign(button.dataset, { verdict, flagged: verdict === "flagged" });
      setText(word, verdict === "clear" ? "" : verdict);
    }
  }

  // Opens the main splits, as many as can be read in the room that there is.
  reset() {
    const across = this.window.clientWidth / READABLE_ZOOM - MARGIN.right - CARD.width;
    const deepest = Math.max(Math.floor(across / STEP.x), 1);
    const depths = new Map([[this.root.id, 0]]);
    for (const id of this.data.opening) {
      for (const child of this.cards.get(id).children) depths.set(child, depths.get(id) + 1);
    }
    const most = this.fills ? Math.max(Math.floor(this.room / READABLE_ZOOM / STEP.y) - 1, 1) : undefined;
    this.unfold(this.data.opening.filter((id) => depths.get(id) < deepest).slice(0, most));
  }

  unfold(ids) {
    this.open = new Set(ids);
    this.zoom = 1;
    this.draw();
    this.zoomTo(Math.max(Math.min(this.zoomToFitWidth(), this.fills ? this.room / this.height : 1), READABLE_ZOOM));
    this.window.scrollTo(0, 0);
  }

  toggle(id) {
    const button = () => this.sheet.querySelector(`.fold[data-node="${id}"]`);
    const before = button().getBoundingClientRect().top;
    if (!this.open.delete(id)) this.open.add(id);
    this.draw();
    this.window.scrollTop += button().getBoundingClientRect().top - before;
    button().focus({ preventScroll: true });
    const child = this.cards.get(id).children[0];
    this.sheet.querySelector(`.card[data-node="${child}"]`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // Ends are stacked in order. A parent stands level with its first child, so that the top left holds the root.
  draw() {
    const links = document.createElementNS(SVG, "svg");
    const parts = [links];
    let [ends, deepest] = [0, 0];
    [this.ends, this.rules] = [[], new Map()];
    const place = (card, depth, path, above) => {
      const limits = card.limit ? new Map([...above, [`${card.column}`, card.limit]]) : above;
      this.rules.set(card.id, [...limits.values()]);
      const at = { x: MARGIN.left + depth * STEP.x, y: MARGIN.y + ends * STEP.y };
      const children = this.open.has(card.id) ? card.children : [];
      parts.push(this.card(card, at, children.length === 0, path));
      if (card.leaves > 1) parts.push(this.foldButton(card, at, children.length > 0));
      deepest = Math.max(deepest, depth);
      if (children.length === 0) ends += 1;
      for (const id of children) {
        const link = links.appendChild(document.createElementNS(SVG, "path"));
        const drop = place(this.cards.get(id), depth + 1, [...path, link], limits).y - at.y;
        const half = (STEP.x - CARD.width) / 2;
        const way = drop ? `h${half} v${drop - 8} q0 8 8 8 h${half - 8}` : `h${2 * half}`;
        link.setAttribute("d", `M${at.x + CARD.width} ${at.y + CARD.height / 2} ${way}`);
      }
      return at;
    };
    place(this.root, 0, [], new Map(Object.entries(this.data.above)));
    this.width = MARGIN.left + deepest * STEP.x + CARD.width + MARGIN.right;
    this.height = 2 * MARGIN.y + (ends - 1) * STEP.y + CARD.height;
    this.sheet.replaceChildren(...parts);
    if (this.threshold !== null) this.move(this.threshold, this.review);
    this.zoomTo(this.zoom);
  }

  card(card, at, isEnd, path) {
    const facts = element("span", "facts", element("b", "", card.figure), element("span", "", card.rows));
    const button = element("button", "card", element("span", "label", card.label), facts);
    Object.assign(button, { title: this.rules.get(card.id).join("\nand "), onclick: () => this.pick(card.id) });
    button.dataset.node = card.id;
    button.classList.toggle("end", isEnd);
    if (isEnd) {
      const word = element("i", "");
      facts.firstChild.after(word);
      this.ends.push({ card, button, word });
    }
    if (card.scoreText) button.append(element("small", "score", card.scoreText));
    button.style.cssText = `left:${at.x}px;top:${at.y}px;width:${CARD.width}px;height:${CARD.height}px`;
    button.style.setProperty("--heat", card.heat);
    const trace = (isLit) => () => {
      for (const link of path) link.classList.toggle("lit", isLit);
    };
    button.onpointerenter = button.onfocus = trace(true);
    button.onpointerleave = button.onblur = trace(false);
    return button;
  }

  // A branch too deep to have been sent opens like a card, and the dashboard offers to draw it.
  foldButton(card, at, isOpen) {
    const leaves = `${card.leaves.toLocaleString("en")} leaves`;
    const button = element("button", "fold", isOpen ? "−" : `+ ${leaves}`);
    button.dataset.node = card.id;
    button.ariaExpanded = isOpen;
    button.ariaLabel = `${isOpen ? "Fold" : "Unfold"} the ${leaves} under ${card.label}`;
    button.style.cssText = `left:${at.x + CARD.width + (isOpen ? 8 : 4)}px;top:${at.y + CARD.height / 2}px`;
    button.onclick = () => (card.children.length ? this.toggle(card.id) : this.pick(card.id));
    return button;
  }

  zoomToFitWidth() {
    return Math.min((this.window.clientWidth - 2) / this.width, this.fills ? 2 : 1);
  }

  // Keeps the point at (x, y) of the window where it is.
  zoomTo(wanted, x = 0, y = 0) {
    const zoom = Math.min(Math.max(wanted, 0.05), 2);
    const change = zoom / this.zoom;
    const [left, top] = [(this.window.scrollLeft + x) * change - x, (this.window.scrollTop + y) * change - y];
    this.zoom = zoom;
    this.sheet.style.transform = `scale(${zoom})`;
    this.extent.style.cssText = `width:${this.width * zoom}px;height:${this.height * zoom}px`;
    this.window.scrollTo(left, top);
  }

  followPointer() {
    const pinch = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const box = this.window.getBoundingClientRect();
      this.zoomTo(this.zoom * Math.exp(-event.deltaY / 400), event.clientX - box.left, event.clientY - box.top);
    };
    this.window.addEventListener("wheel", pinch, { passive: false });
    this.extent.onpointerdown = (event) => {
      if (event.pointerType === "mouse" && !event.target.closest("button")) {
        this.extent.setPointerCapture(event.pointerId);
      }
    };
    this.extent.onpointermove = (event) => {
      if (event.pointerType === "mouse" && this.extent.hasPointerCapture(event.pointerId)) {
        this.window.scrollBy(-event.movementX, -event.movementY);
      }
    };
  }
}
