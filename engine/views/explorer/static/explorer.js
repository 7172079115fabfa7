// Puts the explorer together. Each panel has an `element`, and may have `draw()`, called when anything but
// the threshold changes, and `move()`, called after it and for every move of the threshold.

import { costPanel } from "./costs.js";
import { benefitPanel, precisionRecallPanel, rocPanel } from "./curves.js";
import { el } from "./dom.js";
import { frame } from "./frame.js";
import { matrixPanel } from "./matrix.js";
import { mainMetrics, moreMetrics } from "./metrics.js";
import { pinsPanel } from "./pins.js";
import { presentation } from "./presentation.js";
import { offerSaving } from "./saving.js";
import { scenesPanel } from "./scenes.js";
import { scorePanel } from "./score_charts.js";
import { reportedSegmentsPanel, segmentPanel } from "./segments.js";
import { sentencePanel } from "./sentence.js";
import { sliderPanel } from "./slider.js";
import { matrixStill } from "./stills.js";
import { Store } from "./store.js";
import { tabsPanel } from "./tabs.js";
import { toolbar } from "./toolbar.js";
import { zonesPanel } from "./zones.js";

/** `host` has `fetchScores(id)`, `send(action)` and `plotly()`, a promise of the library. */
export function createExplorer(host, firstData) {
  const { status, body, element } = frame(firstData.colours, ".body");

  const store = new Store(host, {
    draw() {
      body.setAttribute("aria-busy", !store.scores);
      if (!store.scores) return;
      [status.hidden, body.hidden] = [true, false];
      for (const panel of panels) panel.draw?.();
      this.move();
    },
    move() {
      for (const panel of stage.isOpen() ? [slider, stage] : panels) panel.move?.();
    },
    fail() {
      status.hidden = false;
      status.textContent = "The scores could not be loaded. Reload the page to try again.";
    },
  });
  store.data = firstData;

  const slider = sliderPanel(store);
  const stage = presentation(store, slider);
  const tabs = tabsPanel(store, {
    Scores: scorePanel(store),
    Costs: costPanel(store),
    "Gains and lift": benefitPanel(store),
    ...(firstData.isLive && { Segments: segmentPanel(store) }),
    "More measures": moreMetrics(store),
  });
  const showCosts = () => tabs.open("Costs");
  const top = toolbar(store, { present: stage.open, showCosts });
  const sentence = sentencePanel(store, showCosts);
  const zones = zonesPanel(store);
  const pictures = [matrixPanel(store), rocPanel(store), precisionRecallPanel(store)];
  offerSaving(pictures[0].element, host.plotly, () => matrixStill(store));
  const below = [mainMetrics(store), pinsPanel(store), scenesPanel(store), tabs, reportedSegmentsPanel(store)];
  const panels = [top, slider, sentence, zones, ...pictures, ...below];
  const elements = (...some) => some.map((panel) => panel.element);
  body.append(
    top.element,
    el("section.card.decision", top.ruleBar, elements(slider, sentence)),
    zones.element,
    el(".pictures", elements(...pictures)),
    ...elements(...below, stage),
  );
  return { element, loaded: store.update(firstData), update: (data) => store.update(data) };
}
