import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engine.data.splitter import Splitter

sizes, seeds = st.integers(20, 300), st.integers(0, 1000)


def labels_with(positives, size, seed):
    return np.random.default_rng(seed).permutation(size) < positives


@given(sizes, st.integers(2, 10), st.integers(2, 10), seeds)
def test_folds_hold_out_every_row_once_and_share_the_rare_ones_evenly(size, positives, count, seed):
    labels = labels_with(positives, size, seed)
    folds = Splitter(size, labels, seed=seed).folds(count)
    assert len(folds) == min(count, positives)
    assert sorted(np.concatenate([fold.held for fold in folds])) == list(range(size))
    assert np.ptp([labels[fold.held].sum() for fold in folds]) <= 1
    assert all(sorted([*fold.fit, *fold.held]) == list(range(size)) for fold in folds)


@given(sizes, st.integers(2, 10), st.floats(0.05, 0.9), seeds)
def test_a_holdout_has_rare_rows_on_both_sides(size, positives, share, seed):
    labels = labels_with(positives, size, seed)
    fit, held = Splitter(size, labels, seed=seed).holdout(share)
    assert 0 < labels[held].sum() < positives
    assert abs(labels[held].sum() - share * positives) <= 1
    assert len(fit) + len(held) == size


@given(sizes, seeds)
def test_no_group_is_ever_on_both_sides(size, seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(12, size=size)
    splitter = Splitter(size, labels_with(10, size, seed), groups, seed=seed)
    outer = splitter.holdout(0.3)
    inner = [(outer.fit[fit], outer.fit[held]) for fit, held in splitter.take(outer.fit).folds(3)]
    for fit, held in [outer, *splitter.folds(5), *inner]:
        assert not set(groups[fit]) & set(groups[held])


@given(sizes, seeds)
def test_the_past_never_learns_from_the_future(size, seed):
    times = np.random.default_rng(seed).integers(40, size=size).astype(float)
    splitter = Splitter(size, times=times)
    folds = [splitter.holdout(0.25), *splitter.folds(4)]
    assert len(folds) > 2
    assert all(times[fit].max() < times[held].min() for fit, held in folds)


def test_rows_that_cannot_be_divided_give_no_folds():
    one_group = Splitter(10, labels_with(4, 10, 0), np.zeros(10, dtype=int))
    one_positive = Splitter(10, labels_with(1, 10, 0))
    assert one_group.folds(5) == one_positive.folds(5) == []
    assert one_group.holdout(0.3) is None
