import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from engine.training.calibration import fit_calibrator, match_levels


@pytest.mark.parametrize("isotonic", [False, True])
@pytest.mark.parametrize("is_probability", [False, True])
def test_recovers_the_true_probabilities(isotonic, is_probability):
    rng = np.random.default_rng(0)
    log_odds = rng.normal(-3, 1.2, 40_000)
    actual = (rng.random(len(log_odds)) < expit(log_odds)).astype(float)
    scores = expit(0.7 * log_odds + 2) if is_probability else 600 + 40 * log_odds
    corrected = fit_calibrator(actual, scores, is_probability=is_probability, isotonic=isotonic)(scores)
    assert np.abs(corrected - expit(log_odds)).mean() < 0.006


@given(st.integers(0, 1000), st.booleans(), st.sampled_from([-1, 0, 5]))
def test_never_changes_the_order_of_rows(seed, isotonic, signal):
    rng = np.random.default_rng(seed)
    actual = (np.arange(80) < 9).astype(float)
    scores = expit(rng.normal(size=80) + signal * actual).round(2)
    correction = fit_calibrator(actual, scores, is_probability=True, isotonic=isotonic)
    assert (np.diff(correction(np.linspace(0, 1, 101))) > 0).all()


@given(st.integers(0, 1000))
def test_matched_scores_keep_their_order_and_flag_as_many_rows_as_the_final_model(seed):
    rng = np.random.default_rng(seed)
    out_of_fold, final = rng.choice(rng.random(12), 200), rng.choice(rng.random(4), 200)
    matched = match_levels(out_of_fold, final, seed)
    assert sorted(matched) == sorted(final)
    assert not ((out_of_fold[:, None] < out_of_fold) & (matched[:, None] > matched)).any()
