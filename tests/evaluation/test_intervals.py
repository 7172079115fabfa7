import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, binomtest, norm

from engine.evaluation.counts import Confusion
from engine.evaluation.intervals import SUMMARIES, rate_intervals, summary_interval, wilson
from engine.evaluation.scored import Scored
from engine.evaluation.segments import by_segment, divide
from tests.scores import grouped_rows, scored_rows


@pytest.mark.parametrize(("hits", "rows"), [(0, 7), (3, 7), (7, 7), (130, 250_000)])
def test_an_interval_is_wilsons(hits, rows):
    assert wilson(hits, rows) == pytest.approx(binomtest(hits, rows).proportion_ci(method="wilson"))


@pytest.mark.parametrize("rows", [5, 6, 8, 10, 25, 60, 300])
def test_a_rate_near_an_end_is_covered_too(rows):
    hits, truths = np.arange(rows + 1)[:, None], np.linspace(0.001, 0.999, 999)
    low, high = wilson(hits, rows)
    coverage = (binom.pmf(hits, rows, truths) * ((low <= truths) & (truths <= high))).sum(axis=0)
    # Wilson's own falls to 0.84.
    assert coverage.min() > 0.9
    assert 0.95 < coverage.mean() < 0.975


def test_intervals_on_grouped_rows_cover_the_truth_only_when_groups_are_known():
    rng, truth = np.random.default_rng(0), norm.sf(1 - 1.5)
    samples = [grouped_rows(rng, groups=100) for _ in range(200)]

    def coverage(samples):
        return np.mean([low <= truth <= high for low, high in (rate_intervals(rows, 1)["recall"] for rows in samples)])

    assert 0.91 <= coverage(samples) < 0.99
    assert coverage(Scored(rows.actual, rows.scores) for rows in samples) < 0.75


def test_copies_of_rows_do_not_narrow_an_interval():
    rows = scored_rows(800)
    copied = Scored(np.repeat(rows.actual, 9), np.repeat(rows.scores, 9), np.repeat(np.arange(800), 9))
    once, nine_times = rate_intervals(rows, 0.15), rate_intervals(copied, 0.15)
    in_one_segment = by_segment(copied, 0.15, pd.Series(["all"] * 7200)).intervals
    for rate, interval in once.items():
        assert np.ptp(nine_times[rate]) == pytest.approx(np.ptp(interval), rel=0.1)
        assert np.ptp(in_one_segment[rate]) == pytest.approx(np.ptp(interval), rel=0.1)
    assert np.ptp(rate_intervals(copied, -1)["recall"]) >= 0.9 * np.ptp(rate_intervals(rows, -1)["recall"])


def test_segments_match_a_group_by():
    rows = scored_rows()
    column = pd.Series(np.random.default_rng(1).choice(["a", "b", None], 1000, p=[0.2, 0.7, 0.1]), dtype="category")
    segments = by_segment(rows, 0.15, column)
    frame = pd.DataFrame({"flagged": rows.scores > 0.15, "name": column.astype(object).fillna("(blank)")})
    caught = frame[rows.actual == 1].groupby("name")["flagged"].agg(["sum", "size"]).loc[segments.names]
    assert segments.names == ["b", "a", "(blank)"]
    np.testing.assert_array_equal([segments.counts.tp, segments.counts.positives], caught.T)
    expected = [wilson(hits, size) for hits, size in caught.to_numpy()]
    np.testing.assert_allclose(np.transpose(segments.intervals["recall"]), expected)


@pytest.mark.parametrize(
    ("values", "first", "last", "count"),
    [
        (np.arange(2000.0, 2100), "2000 to 2019", "2080 to 2099", 5),
        ([0.0] * 900 + list(np.arange(1.0, 101)), "0", "1 to 100", 2),
        ([1.5, 2.5, np.nan], "1.5", "(blank)", 3),
        (pd.date_range("2024-01-01", periods=50), "2024-01-01 to 2024-01-10", "2024-02-10 to 2024-02-19", 5),
        (pd.Categorical(["top"] * 5 + [f"n{index}" for index in range(99)]), "top", "86 rarer values", 15),
        ([np.nan, np.nan], "(blank)", "(blank)", 1),
    ],
)
def test_any_column_divides_into_a_few_named_segments(values, first, last, count):
    segment_of, names = divide(pd.Series(values))
    assert (names[0], names[-1], len(names)) == (first, last, count)
    assert set(segment_of) == set(range(count))


@pytest.mark.parametrize(("rows", "cells"), [(1500, (0.008, 0.02, 0.008)), (300, (0.2, 0.1, 0.03))])
def test_intervals_of_the_summary_measures_hold_the_truth_about_95_times_in_100(rows, cells):
    shares = (*cells, 1 - sum(cells))
    seen = Confusion(*np.random.default_rng(0).multinomial(rows, shares, 1000).T)
    ranges = [wilson(*seen.fraction("recall")), wilson(*seen.fraction("fpr")), wilson(seen.positives, seen.total)]
    for name, (measure, *_) in SUMMARIES.items():
        (low, high), truth = summary_interval(name, seen, ranges), measure(Confusion(*shares))
        assert np.mean((low <= truth) & (truth <= high)) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("groups", [2, 3, 6])
def test_very_few_groups_widen_an_interval_until_it_holds(groups):
    rng, truth = np.random.default_rng(0), norm.sf(1 - 1.5)
    intervals = [rate_intervals(grouped_rows(rng, 2 * groups, size=40), 1)["recall"] for _ in range(100)]
    assert np.mean([low <= truth <= high for low, high in intervals]) >= 0.92
