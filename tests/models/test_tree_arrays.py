"""Bins and packed nodes, including those of a damaged file."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import ForestClassifier, TreeClassifier, TreeRegressor
from engine.models.trees.edges import short_decimals_between
from engine.wording import short_decimal_between
from tests.tables import claims

ANY_NUMBER = st.floats(allow_nan=False, allow_infinity=False) | st.integers(-9999, 9999).map(lambda n: n / 100)


@pytest.fixture(scope="module")
def table():
    frame = claims()
    return frame.drop(columns="outcome"), frame["outcome"]


@given(st.lists(ANY_NUMBER, min_size=2, max_size=60, unique=True))
def test_edges_lie_between_their_neighbours(values):
    values = np.sort(values)
    edges = short_decimals_between(values[:-1], values[1:])
    assert ((values[:-1] <= edges) & (edges < values[1:])).all()


def test_edges_are_as_short_as_can_be():
    values = np.unique(np.random.default_rng(0).lognormal(0, 4, 2000).round(4))
    expected = np.array(list(map(short_decimal_between, values[:-1], values[1:])))
    lengths = [
        [len(repr(edge)) for edge in edges] for edges in (short_decimals_between(values[:-1], values[1:]), expected)
    ]
    assert lengths[0] == lengths[1]


@given(seed=st.integers(0, 10_000), rows=st.integers(2, 3000), decimals=st.integers(-1, 6), zeros=st.floats(0, 0.9))
def test_a_bin_is_the_number_of_edges_below(seed, rows, decimals, zeros):
    rng = np.random.default_rng(seed)
    x = rng.standard_cauchy((rows, 1)).round(decimals) * (rng.random((rows, 1)) > zeros)
    x[::9] = np.nan
    binning = TreeRegressor(cv=None, max_depth=1).fit(x, rng.normal(size=rows)).tree_.binning
    bins, distinct = binning.apply(x).T, len(np.unique(x[~np.isnan(x)]))
    assert (bins == np.where(np.isnan(x), 0, 1 + np.searchsorted(binning.edges[0], x))).all()
    used = len(np.unique(bins[bins > 0]))
    assert used == distinct if distinct <= 255 else used > 150


@pytest.mark.parametrize(
    "damage",
    [
        lambda tree: {"nodes": np.r_[tree.nodes[0] + 10_000, tree.nodes[1:]]},
        lambda tree: {"nodes": np.r_[tree.nodes[0], tree.nodes[0], tree.nodes[2:]]},
        lambda tree: {"nodes": np.r_[tree.nodes[0] | 77 << 24, tree.nodes[1:]]},
        lambda tree: {"nodes": tree.nodes.astype(np.int32)},
        lambda tree: {"nodes": tree.nodes[:0], "values": tree.values[:0]},
        lambda tree: {"sets": tree.sets[:3]},
        lambda tree: {"values": tree.values[:-1]},
    ],
    ids=["child beyond the end", "loop", "no such column", "wrong type", "no nodes", "short sets", "short values"],
)
def test_a_damaged_tree_is_refused(table, damage):
    tree = TreeClassifier(cv=None).fit(*table).tree_
    with pytest.raises(ValueError, match="tree"):
        replace(tree, **damage(tree))


@pytest.mark.parametrize(
    "damage", [lambda starts: starts * 2, lambda starts: starts[[0, 2, 1, 3]], np.flipud, np.ravel]
)
def test_a_damaged_index_of_trees_is_refused(table, damage):
    trees = ForestClassifier(3).fit(*table).trees_
    with pytest.raises(ValueError, match="index of trees"):
        replace(trees, starts=damage(trees.starts))
