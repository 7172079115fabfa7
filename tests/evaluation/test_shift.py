import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

from engine.evaluation.figures import Estimate
from engine.evaluation.holding import Goal, compare_measures
from engine.evaluation.shift import Values, measure_shift


def numbers(cells, **design):
    return Values(pd.Series(cells, dtype=float), **design)


def labels(cells):
    return Values(pd.Series(cells, dtype="category"))


def test_psi_is_the_textbook_sum_over_the_old_deciles():
    rng = np.random.default_rng(0)
    old, new = rng.normal(size=5000), rng.normal(0.4, 1.2, 3000)
    edges = [-np.inf, *np.sort(old)[499:-1:500], np.inf]
    before, now = (pd.Series(pd.cut(side, edges)).value_counts(normalize=True).sort_index() for side in (old, new))
    assert measure_shift(numbers(old), numbers(new)).psi == pytest.approx(((now - before) * np.log(now / before)).sum())


def test_whole_weights_give_the_shares_of_repeated_rows():
    rng = np.random.default_rng(1)
    sides, weights = rng.normal(size=(2, 400)), rng.integers(1, 6, (2, 400))
    weighted = measure_shift(*(numbers(side, weights=own * 1.0) for side, own in zip(sides, weights, strict=True)))
    repeated = measure_shift(*(numbers(np.repeat(side, own)) for side, own in zip(sides, weights, strict=True)))
    assert weighted.now == pytest.approx(repeated.now)
    assert weighted.chance > repeated.chance


@pytest.mark.parametrize("counts", [[[5, 995], [4, 46]], [[300, 700], [25, 25]], [[0, 2000], [3, 17]]])
def test_the_chance_is_near_fishers_and_never_bolder(counts):
    found = measure_shift(*(labels(np.repeat(["a", "b"], side)) for side in counts)).chance
    exact = min(fisher_exact(counts, alternative=side).pvalue for side in ("less", "greater"))
    assert exact <= found <= 25 * exact


@pytest.mark.parametrize("kind", ["few rows", "rare labels", "days", "weights"])
def test_unchanged_rows_rarely_seem_shifted(kind):
    rng = np.random.default_rng(2)

    def draw(size):
        if kind == "rare labels":
            return labels(rng.zipf(1.3, size).astype(str))
        if kind == "days":
            day = np.arange(size) // 20
            return numbers(rng.normal(size=size)[day] + rng.normal(size=size), groups=day)
        cells = rng.normal(size=size)
        return numbers(cells, weights=np.exp(cells) if kind == "weights" else None)

    alarms = [measure_shift(draw(1000), draw(8 if kind == "few rows" else 200)).is_real(0.05) for _ in range(100)]
    assert sum(alarms) <= 8


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        (numbers(np.arange(999)), numbers(np.arange(999) + 300), "median from 499 to 799"),
        (numbers(np.arange(1000)), numbers([*range(0, 1000, 2), *[np.nan] * 500]), "(blank): from 0% to 50% of rows"),
        (numbers([0] * 900 + [*range(100)]), numbers([-1] * 900 + [*range(100)]), "median from 0 to -1"),
        (labels(["a"] * 90 + ["b"] * 10), labels(["a"] * 60 + ["c"] * 40), "c: from 0% to 40% of rows"),
    ],
)
def test_a_real_shift_is_found_and_named(old, new, summary):
    shift = measure_shift(old, new)
    assert (shift.is_real(0.001), shift.summary) == (True, summary)


@pytest.mark.parametrize(
    ("now", "sentence"),
    [
        (0.49, "Recall fell from 71% to 49%, more than luck: the goal of at least 70% no longer holds."),
        (
            0.68,
            "Recall went from 71% to 68%, which could be luck: the goal of at least 70% is missed, but not clearly.",
        ),
        (0.64, "Recall went from 71% to 64%, which could be luck: the goal of at least 70% is missed."),
        (0.9, "Recall rose from 71% to 90%, more than luck: the goal of at least 70% holds."),
    ],
)
def test_the_verdict_tells_a_change_from_luck_and_both_from_the_goal(now, sentence):
    before, after = Estimate(0.71, 0.62, 0.79), Estimate(now, now - 0.05, now + 0.05)
    assert compare_measures({"recall": before}, {"recall": after}, Goal("recall", 0.7, 1)).sentence == sentence
