"""Weights are a survey's: the figures are those of repeated rows, but the intervals are not."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn import metrics

from engine.errors import InputError
from engine.evaluation.business import Costs, Terms, cost_with_interval, near_best_range
from engine.evaluation.calibration import check_calibration
from engine.evaluation.comparison import measure_performance, point_measures
from engine.evaluation.intervals import measure_intervals
from engine.evaluation.reliability import reliability
from engine.evaluation.rule_kinds import KINDS
from engine.evaluation.rules import choose_threshold
from engine.evaluation.scored import Scored
from engine.evaluation.segments import by_segment
from tests.scores import scored_rows

ORACLES = {
    "classification": (
        metrics.roc_auc_score,
        metrics.average_precision_score,
        metrics.brier_score_loss,
        metrics.log_loss,
    ),
    "regression": (metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score),
}


@given(st.integers(0, 1000), st.sampled_from(list(ORACLES)))
def test_weighted_figures_equal_scikit_learns(seed, task):
    rng = np.random.default_rng(seed)
    rows = replace(scored_rows(120, seed, decimals=2), weights=rng.lognormal(size=120) * (rng.random(120) > 0.1))
    wanted = pytest.approx([oracle(rows.actual, rows.scores, sample_weight=rows.weights) for oracle in ORACLES[task]])
    assert list(point_measures(rows, task).values()) == wanted
    assert list(measure_performance(rows, task).values.values()) == wanted
    seen, matrix = (
        rows.counts().at(0.1),
        metrics.confusion_matrix(rows.actual, rows.scores > 0.1, sample_weight=rows.weights),
    )
    assert [seen.tn, seen.fp, seen.fn, seen.tp] == pytest.approx(matrix.ravel())


@pytest.mark.parametrize("rule", [kind.example for kind in KINDS.values() if not kind.guarantee] + ["cost"])
def test_a_rule_treats_whole_weights_like_repeated_rows(rule):
    rows, (times, amounts) = scored_rows(400), np.random.default_rng(0).integers(1, 9, (2, 400))
    actual, scores, repeated = (np.repeat(column, times) for column in (rows.actual, rows.scores, amounts))
    weighted = choose_threshold(rows.actual, rows.scores, rule, weights=times, amounts=amounts)
    assert weighted == choose_threshold(actual, scores, rule, amounts=repeated)


def test_segments_and_reliability_sum_the_weights():
    rows = replace(scored_rows(), weights=np.random.default_rng(0).lognormal(size=1000))
    counts = by_segment(rows, 0.15, pd.Series(np.arange(1000) % 2)).counts
    assert counts.tp[1] == pytest.approx((rows.weights * rows.actual * (rows.scores > 0.15))[1::2].sum())
    curve = reliability(rows)
    assert curve.rows @ curve.rate == pytest.approx(rows.weights @ rows.actual)
    assert curve.rows @ curve.mean_score == pytest.approx(rows.weights @ rows.scores)


@pytest.mark.parametrize("groups", [None, np.arange(1000) // 3])
@pytest.mark.parametrize("weight", [1e-4, 5000.0])
def test_the_scale_of_the_weights_changes_no_interval(weight, groups):
    def intervals(rows):
        measured, terms = measure_performance(rows, "classification"), Terms(Costs(fn=9), volume=100)
        check = check_calibration(rows)
        found = [*measure_intervals(rows, 0.15).values(), *map(measured.estimate, measured.values), check.slope]
        found += [cost_with_interval(rows, 0.15, terms), near_best_range(rows, terms), reliability(rows).low]
        return np.concatenate([*found, check.intercept])

    rows = replace(scored_rows(), groups=groups)
    np.testing.assert_allclose(intervals(replace(rows, weights=np.full(1000, weight))), intervals(rows), rtol=1e-4)


def test_precision_is_covered_without_needless_width_when_negatives_were_sampled():
    rng, actual = np.random.default_rng(0), np.repeat([1.0, 0], [100, 400])
    caught, alarms = 100 * norm.sf(1.5 - 2), 50 * 400 * norm.sf(1.5)
    samples = [Scored(actual, rng.normal(2 * actual), weights=50 - 49 * actual) for _ in range(150)]
    low, high = np.transpose([measure_intervals(rows, 1.5)["precision"] for rows in samples])
    truth = caught / (caught + alarms)
    assert np.mean((low <= truth) & (truth <= high)) >= 0.92
    assert np.mean(high - low) < 1.6 * 2 * 1.96 * np.std([rows.counts().at(1.5).precision for rows in samples])


def test_a_guarantee_is_refused_only_where_its_own_class_weighs_unequally():
    rows = scored_rows()
    by_class, rule = 1 + 9 * (rows.actual == 0) * rows.scores, "guaranteed-recall:0.8"
    assert choose_threshold(rows.actual, rows.scores, rule, weights=by_class) == choose_threshold(
        rows.actual, rows.scores, rule
    )
    with pytest.raises(InputError, match="every negative row to count the same"):
        choose_threshold(rows.actual, rows.scores, "guaranteed-fpr:0.1", weights=by_class)


@pytest.mark.parametrize("weights", [[1, -1, 1], [1, 0, 1], [1, 1], [1, np.nan, 1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weight"):
        choose_threshold([0, 1, 0], [0.1, 0.5, 0.3], weights=weights)
