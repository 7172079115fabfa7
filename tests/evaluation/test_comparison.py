from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from engine.evaluation.comparison import measure_performance, point_measures
from engine.evaluation.reliability import reliability
from engine.evaluation.scored import Scored
from engine.evaluation.verdict import judge
from tests.scores import scored_rows


def performance(actual, scores, groups=None):
    return measure_performance(Scored(np.asarray(actual, dtype=float), scores, groups, False), "classification")


def test_the_variance_of_the_auc_agrees_with_proc():
    """The expected values are from ci.auc and roc.test of R's pROC 1.18 on these rows."""
    row = np.arange(400)
    actual = (row * 37) % 100 < 9
    first = np.round(np.sin(row * 1.7) + 1.1 * actual, 1)
    second = np.round(0.6 * first + np.cos(row * 2.9), 1)
    a, b = performance(actual, first), performance(actual, second)
    # DeLong divides each class's squares by one less than its size.
    margin = 1.959963984540054 * np.where(actual, np.sqrt(36 / 35), np.sqrt(364 / 363))
    mine, theirs = (each.figures["roc_auc"].errors * margin for each in (a, b))
    assert a.values["roc_auc"] == pytest.approx(0.8301663614, abs=1e-8)
    assert 2 * np.linalg.norm(mine) == pytest.approx(0.8977382527 - 0.7625944701, abs=1e-8)
    assert 2 * np.linalg.norm(mine - theirs) == pytest.approx(0.1818276674 - 0.0175770945, abs=1e-8)


def test_on_many_rows_the_interval_of_the_auc_is_delongs():
    actual = np.arange(20_000) < 4000
    measured = performance(actual, np.random.default_rng(0).normal(size=20_000) + 1.5 * actual)
    _, low, high = measured.estimate("roc_auc")
    assert high - low == pytest.approx(2 * 1.96 * np.linalg.norm(measured.figures["roc_auc"].errors), rel=0.02)


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_rows_error_is_how_far_its_weight_moves_the_figure(task):
    rows, weights = scored_rows(60, rate=0.3, decimals=2), np.random.default_rng(0).uniform(0.5, 2, 60)
    figures = measure_performance(replace(rows, weights=weights), task).figures
    for row in range(60):
        nudged = point_measures(replace(rows, weights=weights * (1 + 1e-6 * (np.arange(60) == row))), task)
        for name, figure in figures.items():
            assert (nudged[name] - figure.value) / 1e-6 == pytest.approx(figure.errors[row], abs=1e-6)


@given(st.integers(0, 1000), st.integers(1, 3))
def test_measures_equal_scikit_learns(seed, decimals):
    rng = np.random.default_rng(seed)
    actual = (rng.permutation(90) < 12).astype(float)
    scores = (0.7 * rng.random(90) + 0.3 * actual).round(decimals)
    oracles = (metrics.roc_auc_score, metrics.average_precision_score, metrics.brier_score_loss, metrics.log_loss)
    found = point_measures(Scored(actual, scores), "classification")
    assert list(found.values()) == pytest.approx([oracle(actual, scores) for oracle in oracles])
    oracles = (metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score)
    found = point_measures(Scored(actual + 1e6, scores + 1e6), "regression")
    assert list(found.values()) == pytest.approx([oracle(actual, scores) for oracle in oracles])


@pytest.mark.parametrize("measure", ["roc_auc", "average_precision"])
def test_copying_rows_does_not_narrow_an_interval(measure):
    rng = np.random.default_rng(0)
    actual = np.arange(500) < 60
    scores = rng.normal(size=500) + actual
    once = performance(actual, scores).estimate(measure)
    copied = performance(np.tile(actual, 9), np.tile(scores, 9), np.tile(np.arange(500), 9)).estimate(measure)
    assert copied.high - copied.low == pytest.approx(once.high - once.low, rel=0.15)


def test_equal_models_are_seldom_told_apart_and_a_better_one_is():
    actual = np.arange(300) < 40
    false_wins = 0
    for seed in range(40):
        rng = np.random.default_rng(seed)
        equals = {name: performance(actual, rng.normal(size=300) + actual) for name in "ABC"}
        false_wins += "clearly" in judge(equals, "roc_auc").sentence
    assert false_wins <= 5
    better = equals | {"Best": performance(actual, rng.normal(size=300) + 4 * actual)}
    assert judge(better, "average_precision").sentence.startswith("Best is clearly ahead")


def test_identical_scores_have_no_lead():
    actual, rng = np.arange(300) < 40, np.random.default_rng(0)
    good, poor = (performance(actual, rng.normal(size=300) + gap * actual) for gap in (3, 0))
    verdict = judge({"A": good, "Twin": good, "Poor": poor}, "roc_auc")
    assert verdict.sentence.startswith("A and Twin are tied, with ROC AUC 0.9")
    assert verdict.sentence.endswith("A is clearly ahead of Poor.")
    assert verdict.leads["Twin"] == (0, 0, 0)


def test_scores_on_another_scale_have_no_brier_score():
    points = performance([0, 1, 0, 1], np.array([300.0, 700, 500, 400]))
    assert judge({"points": points}, "brier").sentence == "Brier score is undefined for these scores."


def test_reliability_at_one_percent_has_positives_in_every_bin_and_follows_the_truth():
    rng = np.random.default_rng(0)
    chances = rng.beta(0.3, 30, 30_000)
    curve = reliability(Scored((rng.random(30_000) < chances).astype(float), chances))
    assert len(curve.rate) == 10
    assert (curve.rate * curve.rows).min() > 10
    assert ((curve.low < curve.mean_score) & (curve.mean_score < curve.high)).sum() >= 9


@pytest.mark.parametrize(("positives", "groups"), [(2, None), (5, None), (60, 1), (60, 2), (60, 6)])
def test_a_few_rare_rows_or_groups_seldom_make_a_clear_winner(positives, groups):
    actual, group = np.arange(180) < positives, groups and np.arange(180) % groups
    rng, false_wins = np.random.default_rng(0), 0
    for _ in range(100):
        equals = {name: performance(actual, rng.normal(size=180) + 0.5 * actual, group) for name in "AB"}
        false_wins += "clearly" in judge(equals, "roc_auc").sentence
    assert false_wins <= 8


def test_one_large_group_beside_a_few_lone_rows_gives_no_interval():
    actual, groups = np.arange(300) % 2, np.maximum(np.arange(300) - 279, 0)
    assert np.isnan(performance(actual, np.sin(np.arange(300)) + actual, groups).estimate("roc_auc").low)


def test_a_perfect_ranking_of_a_few_rows_is_no_certainty():
    # A model that buries 45% of all positives still puts six in a row on top once in 36 times.
    perfect = performance(np.arange(200) >= 194, np.arange(200.0))
    assert perfect.estimate("average_precision") == pytest.approx((1, 0.54, 1), abs=0.01)
    # Those positives beat half the negatives.
    assert perfect.estimate("roc_auc") == pytest.approx((1, 0.54 + 0.46 / 2, 1), abs=0.01)
    assert np.isnan(performance(np.arange(200) >= 198, np.arange(200.0)).estimate("roc_auc").low)
