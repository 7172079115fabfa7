from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import ks_2samp
from sklearn.linear_model import LogisticRegression

from engine.evaluation.bands import score_bands
from engine.evaluation.calibration import at_base_rate, check_calibration
from engine.evaluation.scored import Scored
from tests.scores import scored_rows


def distorted(rows, slope=1.0, shift=0.0):
    rng = np.random.default_rng(0)
    log_odds = rng.normal(-2.5, 1.3, rows)
    return Scored(1.0 * (rng.random(rows) < expit(log_odds)), expit((log_odds + 2) / slope - 2 + shift))


def test_the_figures_are_those_of_their_definitions():
    rows = replace(distorted(2000, 0.5, 0.4), weights=np.random.default_rng(1).lognormal(size=2000))
    check, log_odds = check_calibration(rows), logit(rows.scores)
    line = LogisticRegression(C=1e12, tol=1e-10).fit(log_odds[:, None], rows.actual, rows.weights)
    assert check.slope.value == pytest.approx(line.coef_[0, 0], rel=1e-4)
    observed = rows.weights @ rows.actual
    assert rows.weights @ expit(log_odds + check.intercept.value) == pytest.approx(observed, rel=1e-5)
    assert check.observed_over_expected.value == pytest.approx(observed / (rows.weights @ rows.scores), rel=1e-5)


@pytest.mark.parametrize(
    ("rows", "words", "needs_mending"),
    [
        (distorted(5000), "are about right", False),
        (distorted(400, slope=0.4), "too extreme", True),
        (distorted(5000, slope=2), "too timid", True),
        (distorted(5000, shift=1), "overstate the risk", True),
        (distorted(5000, shift=-1), "understate the risk", True),
        (distorted(120), "cannot tell", False),
        (distorted(15), "too few cases", False),
        (Scored(np.zeros(9), np.linspace(0, 1, 9)), "too few cases", False),
        (Scored(1.0 * (np.arange(100) < 20), np.full(100, 0.2)), "cannot tell", False),
        (replace(distorted(500), is_probability=False), "not probabilities", True),
    ],
)
def test_the_verdict_names_what_is_wrong(rows, words, needs_mending):
    check = check_calibration(rows)
    assert words in check.sentence
    assert "nan" not in check.sentence
    assert check.needs_recalibration == needs_mending


def test_probabilities_moved_to_another_base_rate_are_right_there():
    rows = distorted(40_000)
    weights = np.where(rows.actual == 1, 1.0, 10.0)
    moved = at_base_rate(rows.scores, rows.actual.mean(), np.average(rows.actual, weights=weights))
    check = check_calibration(Scored(rows.actual, moved, weights=weights))
    assert (check.slope.value, check.observed_over_expected.value) == pytest.approx((1, 1), abs=0.04)
    assert at_base_rate(np.array([0, 0.2, 1]), 0.2, 0.01) == pytest.approx([0, 0.01, 1])


def test_bands_match_a_group_by_of_deciles():
    rows = scored_rows()
    deciles = pd.Series(rows.actual).groupby(pd.qcut(-rows.scores, 10, labels=False))
    bands, counts = score_bands(rows), rows.counts()
    np.testing.assert_allclose(bands[["rows", "positives", "rate"]], deciles.agg(["size", "sum", "mean"]))
    np.testing.assert_allclose(bands["capture"], deciles.sum().cumsum() / rows.actual.sum())
    np.testing.assert_allclose(bands["lift"], deciles.mean() / rows.actual.mean())
    np.testing.assert_array_equal(bands["lowest_score"], np.sort(rows.scores)[::100][::-1])
    np.testing.assert_array_equal(bands["highest_score"], np.sort(rows.scores)[::-100])
    assert counts.ks == pytest.approx(ks_2samp(*(rows.scores[rows.actual == label] for label in (0, 1))).statistic)


def test_bands_keep_equal_scores_together_and_sum_the_weights():
    rows = replace(scored_rows(decimals=1), weights=np.random.default_rng(0).lognormal(size=1000))
    for band in score_bands(rows).itertuples():
        inside = (band.lowest_score <= rows.scores) & (rows.scores <= band.highest_score)
        assert (band.rows, band.positives) == pytest.approx(
            (rows.weights @ inside, rows.weights @ (inside * rows.actual))
        )
