// Draws a tree from left to right as cards. Folding and zooming stay in the browser; a click on a card goes to Python.

const CARD = { width: 198, height: 64 };
const STEP = { x: 234, y: 72 };
const MARGIN = { left: 4, right: 84, y: 6 };
const READABLE_ZOOM = 0.8;
const SVG = "http://www.w3.org/2000/svg";

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function verdict(card) {
  if (card.flagged === 0) return "clear";
  return card.flagged === card.leaves ? "flagged" : "mixed";
}

class Picture {
  constructor(host) {
    this.host = host;
    [this.window, this.extent, this.sheet] = [".window", ".extent", ".sheet"].map((part) => host.querySelector(part));
    const tools = {
      open: () => this.unfold(this.cards.keys()),
      reset: () => this.reset(),
      in: () => this.zoomTo(this.zoom * 1.25),
      out: () => this.zoomTo(this.zoom / 1.25),
      fit: () => this.zoomTo(Math.min(this.zoomToFitWidth(), (innerHeight - 160) / this.height)),
    };
    for (const button of host.querySelectorAll("[data-tool]")) button.onclick = tools[button.dataset.tool];
    this.followPointer();
  }

  show(data, pick) {
    const shape = JSON.stringify(data.cards.map((card) => [card.id, card.label]));
    Object.assign(this, { data, pick, root: data.cards[0], cards: new Map(data.cards.map((card) => [card.id, card])) });
    this.host.classList.toggle("shaded", !data.hasThreshold);
    this.host.querySelector(".measure").textContent = data.measure;
    if (shape === this.shape) this.draw();
    else this.reset();
    this.shape = shape;
  }

  // Opens the main splits, as deep as can be read at this width.
  reset() {
    const room = (this.window.clientWidth || innerWidth) / READABLE_ZOOM - MARGIN.right - CARD.width;
    const deepest = Math.max(Math.floor(room / STEP.x), 1);
    const depths = new Map([[this.root.id, 0]]);
    for (const id of this.data.opening) {
      for (const child of this.cards.get(id).children) depths.set(child, depths.get(id) + 1);
    }
    this.unfold(this.data.opening.filter((id) => depths.get(id) < deepest));
  }

  unfold(ids) {
    this.open = new Set(ids);
    this.zoom = 1;
    this.draw();
    this.zoomTo(Math.max(this.zoomToFitWidth(), READABLE_ZOOM));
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
    const place = (card, depth, path) => {
      const at = { x: MARGIN.left + depth * STEP.x, y: MARGIN.y + ends * STEP.y };
      const children = this.open.has(card.id) ? card.children : [];
      parts.push(this.card(card, at, children.length === 0, path));
      if (card.leaves > 1) parts.push(this.foldButton(card, at, children.length > 0));
      deepest = Math.max(deepest, depth);
      if (children.length === 0) ends += 1;
      for (const id of children) {
        const link = links.appendChild(document.createElementNS(SVG, "path"));
        const drop = place(this.cards.get(id), depth + 1, [...path, link]).y - at.y;
        const half = (STEP.x - CARD.width) / 2;
        const way = drop ? `h${half} v${drop - 8} q0 8 8 8 h${half - 8}` : `h${2 * half}`;
        link.setAttribute("d", `M${at.x + CARD.width} ${at.y + CARD.height / 2} ${way}`);
      }
      return at;
    };
    place(this.root, 0, []);
    this.width = MARGIN.left + deepest * STEP.x + CARD.width + MARGIN.right;
    this.height = 2 * MARGIN.y + (ends - 1) * STEP.y + CARD.height;
    this.sheet.replaceChildren(...parts);
    this.host.querySelector(".key[data-verdict=mixed]").hidden = !this.sheet.querySelector("[data-verdict=mixed]");
    this.zoomTo(this.zoom);
  }

  card(card, at, isEnd, path) {
    const facts = element("span", "facts", element("b", "", card.figure), element("span", "", card.rows));
    const button = element("button", "card", element("span", "label", card.label), facts);
    Object.assign(button, { title: card.rule, onclick: () => this.pick(card.id) });
    button.dataset.node = card.id;
    button.classList.toggle("end", isEnd);
    if (isEnd && this.data.hasThreshold) {
      button.dataset.verdict = verdict(card);
      if (verdict(card) === "flagged") facts.firstChild.after(element("i", "", "flagged"));
    }
    button.style.cssText = `left:${at.x}px;top:${at.y}px;width:${CARD.width}px;height:${CARD.height}px`;
    button.style.setProperty("--heat", card.heat);
    const trace = (isLit) => () => {
      for (const link of path) link.classList.toggle("lit", isLit);
    };
    button.onpointerenter = button.onfocus = trace(true);
    button.onpointerleave = button.onblur = trace(false);
    return button;
  }

  // A branch too deep to have been sent opens like a card, and Python offers to draw it.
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
    return Math.min((this.window.clientWidth - 2) / this.width, 1);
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

export default function ({ parentElement, data, setTriggerValue }) {
  const host = parentElement.querySelector(".tree");
  host.picture ??= new Picture(host);
  host.picture.show(data, (node) => setTriggerValue("picked", { node }));
}
