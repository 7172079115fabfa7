"""The formulas that the browser repeats must give the engine's answers."""

import itertools
import json

import numpy as np
import pytest

from engine import wording
from engine.evaluation.business import Costs, Terms
from engine.evaluation.counts import CELLS, RATES, Confusion, count
from engine.evaluation.intervals import rate_intervals, wilson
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
    cases = [dict(zip(CELLS, cells, strict=True)) for cells in itertools.product([0, 3, 240_001], repeat=4)]
    costs = {"tp": -2, "fp": 1.5, "fn": 30, "tn": 0.1}
    uses = [(None, None), (0.01, None), (None, 500), (0.3, 9000)]
    body = f"""counts => [
        ...{list(RATES)}.flatMap(name => [js.rate(counts, name), ...js.wilson(...js.fraction(counts, name), 2.5)]),
        js.balancedAccuracy(counts), js.lift(counts), js.mcc(counts), js.fbeta(counts, 2),
        ...{json.dumps(uses)}.map(([baseRate, volume]) => js.cost(counts, {{costs: {costs}, baseRate, volume}}, 77)),
    ]"""
    for case, answers in zip(cases, run("formulas", body, cases), strict=True):
        seen = Confusion(**case)
        expected = [figure for name in RATES for figure in (getattr(seen, name), *wilson(*seen.fraction(name), 2.5))]
        expected += [seen.balanced_accuracy, seen.lift, seen.mcc, seen.fbeta(2)]
        expected += [Terms(Costs(**costs), *use).cost(seen, 77) for use in uses]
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


@pytest.mark.parametrize("rows", [scored_rows(decimals=2), grouped_rows(np.random.default_rng(0))])
def test_packed_scores_give_the_engines_counts_and_intervals(run, rows):
    counts = count(rows.actual, rows.scores)
    thresholds = [-9, 9, *counts.levels[:: len(counts.levels) // 6].tolist()]
    body = """([bytes, thresholds]) => {
        const scores = new js.Scores("id", Uint8Array.from(bytes).buffer);
        return thresholds.map(value => scores.cut(value)).map(
            cut => [scores.counts(cut), scores.threshold(cut), scores.interval(cut, "precision")]);
    }"""
    (answers,) = run("scores", body, [[list(pack_scores(rows)), thresholds]])
    for threshold, (cells, shortest, interval) in zip(thresholds, answers, strict=True):
        assert (Confusion(**cells), shortest) == (counts.at(threshold), counts.threshold(counts.cut(threshold)))
        np.testing.assert_allclose(interval, rate_intervals(rows, threshold)["precision"])


@pytest.mark.parametrize(("rows", "cells"), [(1500, (0.008, 0.02, 0.008)), (300, (0.2, 0.1, 0.03))])
def test_intervals_of_the_summary_measures_hold_the_truth_about_95_times_in_100(run, rows, cells):
    shares = dict(zip(("tp", "fp", "fn", "tn"), (*cells, 1 - sum(cells)), strict=True))
    drawn = np.random.default_rng(0).multinomial(rows, list(shares.values()), 1000).tolist()
    body = """async counts => {
        const { measureInterval } = await import("/measure_interval.js");
        const ranges = ["recall", "fpr"].map(name => js.wilson(...js.fraction(counts, name)));
        ranges.push(js.wilson(counts.tp + counts.fn, js.total(counts)));
        return [js.lift, js.balancedAccuracy, js.mcc, seen => js.fbeta(seen, 1), seen => js.fbeta(seen, 2)]
            .map(measure => measureInterval(measure, counts, ranges, [-Infinity, Infinity]));
    }"""
    low, high = np.moveaxis(run("formulas", body, [dict(zip(shares, row, strict=True)) for row in drawn]), 2, 0)
    truth = Confusion(**shares)
    truths = np.array([truth.lift, truth.balanced_accuracy, truth.mcc, truth.fbeta(1), truth.fbeta(2)])
    assert ((low <= truths) & (truths <= high)).mean(axis=0) == pytest.approx(0.95, abs=0.025)


def test_an_interval_that_reaches_an_end_is_worded_plainly(run):
    assert set(run("formulas", "rows => js.percent(js.wilson(rows, rows, 1.3)[1])", list(range(1, 99)))) == {"100%"}


def test_net_benefit_is_zero_where_the_alerts_are_as_risky_as_the_threshold(run):
    counts = {"tp": 20, "fp": 80, "fn": 30, "tn": 870}
    benefits = run("net_benefit", f"risk => js.netBenefit({counts}, risk)", [0, 0.2, 0.5])
    assert benefits == pytest.approx([2, 0, -6])
