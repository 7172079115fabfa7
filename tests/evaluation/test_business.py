import numpy as np
import pytest

from engine.evaluation.business import Costs, Terms, cost_with_interval, near_best_range
from engine.evaluation.counts import Confusion
from engine.evaluation.rules import choose_threshold
from engine.evaluation.scored import Scored
from tests.scores import scored_rows


def test_the_cost_and_its_interval_match_a_sum_over_rows():
    rows, amounts = scored_rows(3000), np.random.default_rng(1).uniform(0, 20, 3000)
    flagged, positive = rows.scores > 0.15, rows.actual == 1
    each = np.where(positive, np.where(flagged, -4, 3 + amounts), np.where(flagged, 1, 0.1))
    total, low, high = cost_with_interval(rows, 0.15, Terms(Costs(tp=-4, fp=1, fn=3, tn=0.1), volume=6000), amounts)
    assert total == pytest.approx(2 * each.sum())
    assert low < total < high
    assert high - low == pytest.approx(2 * 1.96 * 6000 * each.std() / np.sqrt(3000), rel=0.1)


def test_rescaling_follows_bayes_rule():
    expected = Terms(base_rate=0.01, volume=10_000).in_use(Confusion(tp=80, fp=10, fn=20, tn=90))
    assert (expected.tp, expected.fp, expected.total) == pytest.approx((80, 990, 10_000))
    assert expected.precision == pytest.approx(0.8 * 0.01 / (0.8 * 0.01 + 0.1 * 0.99))


def calibrated(rows, seed):
    rng = np.random.default_rng(seed)
    risk = rng.beta(1, 5, rows)
    return Scored((rng.random(rows) < risk).astype(float), risk)


def test_the_near_best_range_usually_holds_the_truly_best_threshold_and_narrows_with_rows():
    terms = Terms(Costs(fp=1, fn=4))  # For true probabilities the best threshold is 1 / (1 + 4).
    small = np.array([near_best_range(calibrated(1000, seed), terms) for seed in range(15)])
    assert np.mean((small[:, 0] < 0.2) & (small[:, 1] > 0.2)) >= 0.7
    rows = calibrated(100_000, 0)
    low, high = near_best_range(rows, terms)
    assert low <= choose_threshold(rows.actual, rows.scores, "cost:1,4") <= high
    assert high - low < np.median(np.diff(small)) / 2


def test_each_outcome_can_cost_a_share_of_its_rows_amount():
    rows, amounts = scored_rows(300), np.random.default_rng(1).lognormal(5, 1, 300)
    costs = Costs(2, 5, 10, 0, tp_share=0.02, fp_share=0.08, fn_share=0.45, tn_share=-0.01)

    def by_hand(threshold):
        if_flagged = np.where(rows.actual, 2 + 0.02 * amounts, 5 + 0.08 * amounts)
        return np.where(
            rows.scores > threshold, if_flagged, np.where(rows.actual, 10 + 0.45 * amounts, -0.01 * amounts)
        ).sum()

    best = choose_threshold(rows.actual, rows.scores, "cost", costs=costs, amounts=amounts)
    assert by_hand(best) == pytest.approx(min(map(by_hand, [0, *rows.scores])))
    assert cost_with_interval(rows, 0.2, Terms(costs), amounts)[0] == pytest.approx(by_hand(0.2))
