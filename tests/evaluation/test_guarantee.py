"""Coverage by simulation: scores come from known distributions, so each threshold's true rate is known."""

import numpy as np
import pytest
from scipy.stats import binom, norm

from engine.errors import InputError
from engine.evaluation.rules import choose_threshold
from tests.scores import grouped_rows

TRIALS = 1000
# A rule that fails 5% of the time exceeds this share in one simulation in a thousand.
MOST_FAILURES = binom.ppf(0.999, TRIALS, 0.05) / TRIALS
ACTUAL = np.repeat([0, 1], [400, 100])


def failures(thresholds, goal):
    thresholds = np.asarray(thresholds)
    return np.mean(norm.sf(thresholds - 1.5) < 0.8 if goal == "recall" else norm.sf(thresholds) > 0.2)


@pytest.mark.parametrize(("goal", "share"), [("recall", 0.8), ("fpr", 0.2)])
def test_a_guarantee_holds_where_merely_aiming_fails_half_the_time(goal, share):
    samples = np.random.default_rng(0).normal(1.5 * ACTUAL, size=(TRIALS, len(ACTUAL)))
    guaranteed = [choose_threshold(ACTUAL, scores, f"guaranteed-{goal}:{share}") for scores in samples]
    aimed = [choose_threshold(ACTUAL, scores, f"{goal}:{share}") for scores in samples[:200]]
    # The lower bound shows that the guarantee is not bought by flagging everyone or nobody.
    assert 0.015 < failures(guaranteed, goal) <= MOST_FAILURES
    assert failures(aimed, goal) > 0.25


@pytest.mark.parametrize(("goal", "share"), [("recall", 0.8), ("fpr", 0.2)])
def test_a_guarantee_holds_for_tied_scores(goal, share):
    # Steps just on the wrong side of each goal, as a tree's leaves might be.
    edges = np.array([-0.5, 0.2, 0.67, 0.83, 1.3, 2.0])
    samples = np.digitize(np.random.default_rng(1).normal(1.5 * ACTUAL, size=(TRIALS, len(ACTUAL))), edges)
    thresholds = [choose_threshold(ACTUAL, scores, f"guaranteed-{goal}:{share}") for scores in samples]
    bounds = np.array([-np.inf, *edges, np.inf])
    assert 0 < failures(bounds[np.ceil(thresholds).astype(int)], goal) <= MOST_FAILURES


@pytest.mark.parametrize(("goal", "share"), [("recall", 0.8), ("fpr", 0.2)])
def test_a_guarantee_holds_for_grouped_rows_only_if_told_the_groups(goal, share):
    rng, rule = np.random.default_rng(2), f"guaranteed-{goal}:{share}"
    samples = [grouped_rows(rng) for _ in range(TRIALS)]
    told = [choose_threshold(rows.actual, rows.scores, rule, groups=rows.groups) for rows in samples]
    untold = [choose_threshold(rows.actual, rows.scores, rule) for rows in samples[:300]]
    assert 0.01 < failures(told, goal) <= MOST_FAILURES < 0.12 < failures(untold, goal)


def test_too_few_positives_are_told_how_many_are_needed():
    # 0.9 ** 29 is the first power below 0.05.
    actual, scores = np.repeat([0, 1], [5, 29]), np.arange(34.0)
    assert 4 < choose_threshold(actual, scores, "guaranteed-recall:0.9") < 5
    with pytest.raises(InputError, match="needs at least 29 positive rows set aside, and there are 28"):
        choose_threshold(actual[:-1], scores[:-1], "guaranteed-recall:0.9")
    with pytest.raises(InputError, match="29 groups with a positive row set aside, and there are 15"):
        choose_threshold(actual, scores, "guaranteed-recall:0.9", groups=np.arange(34) // 2)
