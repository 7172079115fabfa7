import math

import numpy as np
import pytest
from hypothesis import given
from sklearn import metrics

from engine.evaluation.bootstrap import resampled_weights
from engine.evaluation.counts import CELLS, Confusion, Ranking, cell_of, count
from engine.evaluation.scored import Scored
from tests.scores import scored_rows, small_cases


@given(small_cases())
def test_counts_are_those_of_flagging_strictly_above(case):
    actual, scores = case
    counts = count(actual, scores)
    for threshold in [*np.unique(scores), scores.min() - 1]:
        flagged, positive = scores > threshold, actual == 1
        expected = [
            sum(flagged & positive),
            sum(flagged & ~positive),
            sum(~flagged & positive),
            sum(~flagged & ~positive),
        ]
        assert counts.at(threshold) == Confusion(*expected)
        assert np.bincount(cell_of(actual, scores, threshold), minlength=len(CELLS)).tolist() == expected


@given(small_cases())
def test_every_cut_has_a_finite_threshold_that_is_no_score(case):
    counts = count(*case)
    for cut in range(len(counts.levels) + 1):
        threshold = counts.threshold(cut)
        assert math.isfinite(threshold)
        assert threshold not in case[1]
        assert counts.cut(threshold) == cut


@given(small_cases())
def test_areas_match_scikit_learn_under_any_weights(case):
    actual, scores = case
    weights = np.random.default_rng(len(actual)).integers(0, 3, len(actual))
    weights[-2:] = 1
    for given_weights in (None, weights):
        counts = Ranking(actual, scores).counts(given_weights)
        assert counts.roc_auc == pytest.approx(metrics.roc_auc_score(actual, scores, sample_weight=given_weights))
        expected = metrics.average_precision_score(actual, scores, sample_weight=given_weights)
        assert counts.average_precision == pytest.approx(expected)


def test_metrics_match_scikit_learn():
    rows = scored_rows()
    confusion, flagged = count(rows.actual, rows.scores).at(0.15), rows.scores > 0.15
    expected = {
        "recall": metrics.recall_score(rows.actual, flagged),
        "precision": metrics.precision_score(rows.actual, flagged),
        "specificity": metrics.recall_score(rows.actual, flagged, pos_label=0),
        "npv": metrics.precision_score(rows.actual, flagged, pos_label=0),
        "fpr": flagged[rows.actual == 0].mean(),
        "fnr": 1 - flagged[rows.actual == 1].mean(),
        "alert_rate": flagged.mean(),
        "lift": rows.actual[flagged].mean() / rows.actual.mean(),
        "accuracy": metrics.accuracy_score(rows.actual, flagged),
        "balanced_accuracy": metrics.balanced_accuracy_score(rows.actual, flagged),
        "mcc": metrics.matthews_corrcoef(rows.actual, flagged),
        "f1": metrics.f1_score(rows.actual, flagged),
    }
    assert {name: getattr(confusion, name) for name in expected} == pytest.approx(expected)
    assert confusion.fbeta(2) == pytest.approx(metrics.fbeta_score(rows.actual, flagged, beta=2))


def test_an_undefined_metric_is_not_zero():
    nobody = Confusion(tp=0, fp=0, fn=5, tn=95)
    assert nobody.recall == 0
    assert all(map(math.isnan, (nobody.precision, nobody.mcc, nobody.lift)))
    assert math.isnan(count(np.zeros(4), np.arange(4.0)).roc_auc)


def test_the_correlation_survives_millions_of_rows():
    large = Confusion(*(np.array([cell * 1_000_000]) for cell in (3, 1, 1, 3)))
    assert large.mcc == pytest.approx(0.5)


def test_a_bootstrap_draws_whole_groups_and_repeats_with_its_seed():
    groups = np.repeat([7, 3, 90, 12], [1, 2, 3, 4])
    rows = Scored(np.arange(10) % 2, np.arange(10.0), groups)
    draws = np.array(list(resampled_weights(rows)))
    firsts = np.unique(groups, return_index=True)[1]
    assert all(np.ptp(draws[:, groups == group], axis=1).max() == 0 for group in groups)
    assert set(draws[:, firsts].sum(axis=1)) == {4}
    assert len(np.unique(draws, axis=0)) > 10
    np.testing.assert_array_equal(draws, list(resampled_weights(rows)))


def test_net_benefit_is_zero_where_the_alerts_are_as_risky_as_the_threshold():
    assert Confusion(20, 80, 30, 870).net_benefit(np.array([0, 0.2, 0.5])) == pytest.approx([0.02, 0, -0.06])
