"""A quick look at the cases that used to fail. `benchmarks/intervals.py` has the whole table."""

import numpy as np
import pytest
from scipy.stats import norm

from engine.evaluation.business import Costs, Terms, cost_with_interval
from engine.evaluation.comparison import measure_performance
from engine.evaluation.scored import Scored


def share_held(estimates, truth):
    values, low, high = np.transpose(estimates)
    assert np.median(high - low) < 2 * (2 * np.quantile(np.abs(values - truth), 0.95)), "needlessly wide"
    return np.mean((low <= truth) & (truth <= high))


@pytest.mark.parametrize("positives", [5, 10, 25])
@pytest.mark.parametrize("hidden", [0, 0.15])
def test_the_auc_is_covered_from_five_positives_up(positives, hidden):
    rng, actual = np.random.default_rng(0), 1.0 * (np.arange(200) < positives)
    samples = [Scored(actual, rng.normal(2 * actual * (rng.random(200) > hidden)), None, False) for _ in range(200)]
    estimates = [measure_performance(rows, "classification").estimate("roc_auc") for rows in samples]
    assert share_held(estimates, (1 - hidden) * norm.cdf(2 / np.sqrt(2)) + hidden / 2) >= 0.92


@pytest.mark.parametrize("skew", [0, 1.5])
def test_the_cost_is_covered_when_misses_are_rare_and_dear(skew):
    rng, terms, estimates = np.random.default_rng(0), Terms(Costs(fn=0)), []
    for _ in range(300):
        actual = 1.0 * (rng.random(400) < 0.05)
        amounts = 100 * rng.lognormal(-(skew**2) / 2, skew, 400)
        estimates.append(cost_with_interval(Scored(actual, rng.normal(2.5 * actual)), 1.2, terms, amounts))
    assert share_held(estimates, 380 * norm.sf(1.2) + 20 * norm.cdf(1.2 - 2.5) * 100) >= 0.92


def test_a_cost_on_very_few_groups_has_no_interval():
    rows = Scored(np.arange(90.0) % 2, np.sin(np.arange(90)), np.arange(90) // 30)
    assert np.isnan(cost_with_interval(rows, 0, Terms())[1:]).all()
