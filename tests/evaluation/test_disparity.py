import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from engine import explore
from engine.evaluation.decisions import Segmenting
from engine.evaluation.disparity import Disparity, disparity_of, gap_between, ratio_between
from engine.evaluation.intervals import wilson
from engine.evaluation.segments import by_segment, divide
from engine.wording import percent
from tests.scores import scored_rows


def share(hits, rows):
    return hits / rows, *wilson(hits, rows)


def test_a_gap_has_newcombes_interval():
    # The first example of Newcombe (Statistics in Medicine, 1998), by his method 10.
    assert gap_between(share(56, 70), share(48, 80)) == pytest.approx((0.2, 0.0524, 0.3339), abs=5e-5)


@pytest.mark.parametrize(
    ("sizes", "truths"), [((12, 400), (0.4, 0.14)), ((60, 60), (0.05, 0.2)), ((900, 30), (0.7, 0.9))]
)
def test_gaps_and_ratios_hold_the_truth(sizes, truths):
    rng = np.random.default_rng(0)
    mine, theirs = (share(rng.binomial(size, truth, 4000), size) for size, truth in zip(sizes, truths, strict=True))
    for compare, truth in ((gap_between, truths[0] - truths[1]), (ratio_between, truths[0] / truths[1])):
        _, low, high = compare(mine, theirs)
        assert 0.93 < np.mean((low <= truth) & (truth <= high)) < 0.985


def test_groups_that_are_treated_alike_are_seldom_said_to_differ():
    def has_finding(seed):
        column = pd.Series(np.random.default_rng(seed + 999).integers(8, size=1000))
        found = Disparity("group", by_segment(scored_rows(seed=seed), 0.15, column), 0, [None] * 8)
        return "against" in found.sentence

    assert np.mean([has_finding(seed) for seed in range(100)]) <= 0.05


@pytest.mark.parametrize("is_weighted", [False, True])
def test_own_ranges_match_a_group_by_and_a_planted_gap_leads(is_weighted):
    rows, rng = scored_rows(3000), np.random.default_rng(1)
    age, weights = rng.integers(18, 80, 3000), rng.uniform(1, 3, 3000) if is_weighted else np.ones(3000)
    scores = rows.scores * np.where(age < 25, 2, 1)
    evaluation = explore(rows.actual, scores, pd.DataFrame({"age": age}), weights if is_weighted else None)._evaluation
    asked = Segmenting("age", (5, 25, 60), "60 and over")
    found = disparity_of(evaluation, evaluation.models[0], "test", 0.15, asked)
    young, old = age < 25, age >= 60
    mine, theirs = (np.average(scores[group] > 0.15, weights=weights[group]) for group in (young, old))
    numbers = found.numbers().set_index("segment")
    assert list(numbers.index) == ["5 to under 25", "25 to under 60", "60 and over"]
    area = roc_auc_score(rows.actual[young], scores[young], sample_weight=weights[young])
    assert numbers.iloc[0][["alert_rate_ratio", "roc_auc"]].tolist() == pytest.approx([mine / theirs, area])
    assert found.sentence.startswith(
        f"Where age is 5 to under 25, {percent(mine)} are flagged, against {percent(theirs)} for 60 and"
    )


def test_months_and_weekdays_come_in_calendar_order():
    for values, names in (
        (["may", "may", "Dec", "jan"], ["jan", "may", "Dec"]),
        (["Fri", "Fri", "Tues"], ["Tues", "Fri"]),
    ):
        segment_of, found = divide(pd.Series(values, dtype="category"))
        assert (found, [found[segment] for segment in segment_of]) == (names, values)
