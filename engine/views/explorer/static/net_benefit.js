// Decision curves (Vickers and Elkin, 2006). Acting at a risk of p means that a false alarm weighs p / (1 - p)
// of a catch, so each model is judged at the threshold p with that weight.

import { Chart, drawnModels, guide, label, modelLine } from "./chart.js";
import { card, el } from "./dom.js";
import { baseRate, netBenefit, shortDecimalBetween } from "./formulas.js";

const POINTS = 150;

/** Catches per 100 rows, less the false alarms at their weight. */
const perHundred = (counts, risk) => 100 * netBenefit(counts, risk);

export function netBenefitPanel(store) {
  const chart = new Chart(store, "Net benefit by the risk at which one would act", ({ x }) =>
    store.setThreshold(shortDecimalBetween(chart.xAt(x - 0.5), chart.xAt(x + 0.5))),
  );
  const refusal = el("p.note", "Net benefit needs scores that are probabilities. Calibrate these on the Models page.");
  const benefitOf = (scores, risk) => perHundred(scores.counts(scores.cut(risk)), risk);

  function build() {
    const everyone = store.scores.counts(0);
    const most = 100 * baseRate(everyone);
    const highest = Math.min(Math.max(store.scores.scoreAt(0.9), 2 * baseRate(everyone)), 0.95);
    const risks = Array.from({ length: POINTS + 1 }, (_, step) => (highest * step) / POINTS);
    const curves = store.drawable
      .filter((model) => model.isProbability)
      .map((model) => ({
        x: risks,
        y: risks.map((risk) => benefitOf(store.scoresOf(model), risk)),
        ...modelLine(store, model),
        hovertemplate: `<b>${model.plotlyName}</b><br>%{y:.3~r} net catches per 100 at %{x:.1%}<extra></extra>`,
      }));
    return {
      traces: [
        guide(
          store,
          risks,
          risks.map((risk) => perHundred(everyone, risk)),
        ),
        guide(store, [0, highest], [0, 0]),
        ...curves,
      ],
      layout: {
        xaxis: { range: [0, highest], tickformat: "~%", title: "Risk at which you would act (threshold)" },
        yaxis: { range: [-0.2 * most, 1.05 * most], title: "Net catches per 100 rows" },
        annotations: [
          label("flag nobody", { x: highest, y: 0, yshift: 12 }),
          label("flag everyone", { x: baseRate(everyone), y: -0.19 * most, xanchor: "left", xshift: 14 }),
        ],
      },
    };
  }

  return {
    element: card("Net benefit", null, chart.element, refusal),
    draw() {
      [chart.element.hidden, refusal.hidden] = [!store.model.isProbability, store.model.isProbability];
      if (store.model.isProbability) chart.draw(drawnModels(store), build);
    },
    move() {
      const { threshold, scores, model } = store;
      chart.mark([
        { key: "marker", kind: "marker", x: threshold, y: benefitOf(scores, threshold), colour: model.colour },
      ]);
    },
  };
}
