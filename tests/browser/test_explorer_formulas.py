"""The formulas that the browser repeats must give the engine's answers."""

import itertools
import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from engine import wording
from engine.evaluation.business import Costs, Terms, cost_curve
from engine.evaluation.counts import CELLS, RATES, Confusion
from engine.evaluation.intervals import SUMMARIES, measure_intervals, precision_in_use, wilson
from engine.evaluation.typed import readings
from engine.evaluation.zones import count_zones
from engine.views.explorer import assets
from engine.views.explorer.packing import pack_scores
from tests.scores import grouped_rows, scored_rows


@pytest.fixture(scope="module")
def run(browser):
    """`run(module, body, cases)` evaluates a function of the module and one case, for each case."""
    page = browser.new_page()
    page.route("**/*", lambda route: route.fulfill(body="", content_type="text/html"))
    page.route("**/*.js", lambda route: route.fulfill(path=assets.STATIC / route.request.url.rpartition("/")[2]))
    page.goto("http://127.0.0.1/")
    script = "async cases => {{ const js = await import('/{}.js'); return Promise.all(cases.map(x => ({})(x))); }}"
    yield lambda module, body, cases: page.evaluate(script.format(module, body), cases)
    page.close()


def test_metrics_intervals_and_costs(run):
    cases = [dict(zip(CELLS, cells, strict=True)) for cells in itertools.product([0, 3, 5.5, 240_001], repeat=4)]
    costs = {"tp": -2, "fp": 1.5, "fn": 30, "tn": 0.1, "fp_share": 0.08, "tn_share": -0.01}
    amounts = {"tp": 5, "fp": 11, "fn": 77, "tn": 900}
    uses = [(None, None), (0.01, None), (None, 500), (0.3, 9000)]
    body = f"""counts => [
        ...{list(RATES)}.flatMap(name => [js.rate(counts, name), ...js.wilson(...js.fraction(counts, name), 2.5)]),
        js.balancedAccuracy(counts), js.lift(counts), js.mcc(counts), js.fbeta(counts, 2), js.netBenefit(counts, 0.3),
        js.precisionInUse(counts, 0.4, {{baseRate: 0.01, volume: null}}),
        ...{json.dumps(uses)}.map(([baseRate, volume]) => js.cost(counts, {{costs: {costs}, baseRate, volume}},
            {amounts})),
    ]"""
    for case, answers in zip(cases, run("formulas", body, cases), strict=True):
        seen = Confusion(**case)
        expected = [figure for name in RATES for figure in (getattr(seen, name), *wilson(*seen.fraction(name), 2.5))]
        expected += [seen.balanced_accuracy, seen.lift, seen.mcc, seen.fbeta(2), seen.net_benefit(0.3)]
        expected += [precision_in_use(seen, 0.4, Terms(base_rate=0.01))]
        expected += [Terms(Costs(**costs), *use).cost(seen, Confusion(**amounts)) for use in uses]
        np.testing.assert_allclose(answers, expected, rtol=1e-12, atol=1e-15)


def test_numbers_are_worded_and_shortened_alike(run):
    rng = np.random.default_rng(0)
    values = [*(rng.normal(size=300) * 10.0 ** rng.integers(-4, 12, 300)).tolist(), 0, 0.5, 2.5, 1234.5, 99999.5]
    assert run("formulas", "js.number", values) == list(map(wording.number, values))
    shares = [*(rng.random(200) ** 8).tolist(), *(1 - rng.random(50) ** 8).tolist(), *(np.arange(401) / 400).tolist()]
    shares += [1 - 1e-15, 1 + 1e-15]
    assert run("formulas", "js.percent", shares) == list(map(wording.percent, shares))
    pairs = [[low, low + abs(low) * 10.0 ** rng.uniform(-14, 1)] for low in values]
    pairs += [[0.25, 0.5], [0.1, 0.2], [-1, 1], [600, 650], [0.3, float(np.nextafter(0.3, 1))]]
    shortest = run("formulas", "pair => js.shortDecimalBetween(...pair)", pairs)
    assert shortest == [wording.short_decimal_between(*pair) for pair in pairs]


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("rows", [scored_rows(decimals=2), grouped_rows(np.random.default_rng(0))])
def test_packed_scores_give_the_engines_counts_costs_and_intervals(run, rows, is_weighted):
    amounts, weights = np.random.default_rng(0).lognormal(size=(2, len(rows.actual)))
    rows = replace(rows, weights=weights if is_weighted else None)
    counts, costs = rows.counts(), {"tp": 1, "fp": 2, "fn": 3, "tn": 0, "fn_share": 0.45, "fp_share": 0.08}
    thresholds = [-9, 9, *counts.levels[:: len(counts.levels) // 6].tolist(), counts.levels[-2]]
    body = f"""async ([bytes, thresholds]) => {{
        const {{ cost }} = await import("/formulas.js");
        const {{ summaryInterval }} = await import("/measure_interval.js");
        const scores = new js.Scores("id", Uint8Array.from(bytes).buffer);
        return thresholds.map(value => scores.cut(value)).map(cut => [
            scores.counts(cut),
            scores.threshold(cut),
            cost(scores.counts(cut), {{costs: {costs}, baseRate: 0.02, volume: null}}, scores.amounts(cut)),
            {list(RATES)}.map(name => scores.interval(cut, name)),
            {list(SUMMARIES)}.map(name => summaryInterval(name, scores, cut)),
        ]);
    }}"""
    (answers,) = run("scores", body, [[list(pack_scores(rows, amounts)), thresholds]])
    for threshold, (cells, shortest, cost, rates, summaries) in zip(thresholds, answers, strict=True):
        cut = counts.cut(threshold)
        assert (Confusion(**cells), shortest) == (counts.at_cut(cut), counts.threshold(cut))
        assert cost == pytest.approx(cost_curve(rows, Terms(Costs(**costs), 0.02), amounts)[cut])
        np.testing.assert_allclose(rates + summaries, list(measure_intervals(rows, threshold).values()), atol=1e-12)


@pytest.mark.parametrize("review_cost", [None, 0.7])
def test_zones_are_counted_and_costed_alike(run, review_cost):
    rows, amounts = scored_rows(), np.random.default_rng(0).lognormal(size=1000)
    terms = Terms(Costs(1, 2, 3, -0.5, None, 0.01, 0.08, 0.45, 0.02, review_cost), 0.02, 5000)
    sums = [[asdict(each.at(value)) for value in (0.3, 0.1)] for each in (rows.counts(), rows.sums(amounts))]
    case = [sums[0], {"costs": asdict(terms.costs), "baseRate": 0.02, "volume": 5000}, sums[1]]
    (answer,) = run("formulas", "given => js.zones(...given)", [case])
    assert answer == {
        name: pytest.approx(asdict(zone)) for name, zone in count_zones(rows, 0.3, 0.1, terms, amounts).items()
    }


def test_an_interval_that_reaches_an_end_is_worded_plainly(run):
    assert set(run("formulas", "rows => js.percent(js.wilson(rows, rows, 1.3)[1])", list(range(1, 99)))) == {"100%"}


def test_typed_numbers_are_read_alike(run):
    rng = np.random.default_rng(0)
    pieces = ["0", "1", "25", "500", "000", ",", ",", ".", ".", " ", "\u202f", "'", "%", "-", "\u2212", "e", "x"]
    texts = ["".join(rng.choice(pieces, rng.integers(0, 6))) for _ in range(3000)]
    found = list(map(readings, texts))
    assert set(map(len, found)) == {0, 1, 2}
    assert run("typed", "js.readings", texts) == found
