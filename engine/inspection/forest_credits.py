"""A forest's Shapley credits, without sampling the order of columns.

For one tree, one row and one background row, only the splits at which the two part matter. A leaf that needs `a`
columns from the row and `b` from the background row gives each of the first its value times (a - 1)! b! / (a + b)!,
and takes its value times a! (b - 1)! / (a + b)! from each of the others. What is sampled is which trees meet which
background rows.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import beta

from ..compiled import kernel
from ..models.trees.ensemble import Ensemble
from ..models.trees.nodes import goes_left, leaf_value, unpack
from ..models.trees.structure import Tree
from ..types import Bools, Floats, Ints
from .background import Background

# A round has this many meetings of a tree and a background row, among at most this many of those rows.
_MEETINGS, _MOST_MET = 5000, 500
# No path parts on more columns than this, or if it does, its leaf's weight is far below rounding.
_MOST_PARTINGS = 255
_FREE, _OURS, _THEIRS = 0, 1, 2


class _Trail(NamedTuple):
    """The splits at which the rows have parted: each one's column, the other child, and a running total on entry.

    `side` says for each column which row the path now follows in it.
    """

    column: Ints
    other: Ints
    mark: Floats
    side: Ints


@dataclass(frozen=True, eq=False)
class ForestSampler:
    """For a forest's own score. A correction would make the trees no longer add up."""

    trees: Ensemble
    background: Background
    column_of: Ints
    seed: int
    doubt: float = 0.12
    most_rounds: int = 2

    def credits(self, X: Floats, wanted: Bools, turn: int) -> Floats:
        trees, background, columns = self.trees, self.background, wanted.shape[1]
        size = min(len(background.X), _MOST_MET) if background.is_even else _MOST_MET
        drawn = background.draw(size, self.seed, turn)
        # Each tree meets rows from all along the scores, every row is met about as often, and each turn moves on.
        each = int(np.clip(_MEETINGS // len(trees), 1, len(drawn)))
        order = np.argsort(np.arange(len(drawn)) % -(-len(drawn) // each), kind="stable")
        places = np.arange(len(trees) * each) + (turn + self.seed % len(drawn)) * each
        meetings = order[places % len(drawn)].reshape(-1, each)
        sizes = np.arange(min(columns, _MOST_PARTINGS) + 1)
        weights = np.where(sizes[:, None] > 0, beta(sizes[:, None].clip(1), sizes + 1), 0.0)
        ours, theirs = (np.ascontiguousarray(trees.binning.apply(rows).T) for rows in (X, background.X[drawn]))
        column, other, side = np.zeros((3, columns), dtype=np.int64)
        trail, credits = _Trail(column, other, np.zeros(columns), side), np.zeros(wanted.shape)
        arrays = trees.nodes, trees.sets, trees.starts
        _credit_all(*arrays, ours, theirs, meetings, self.column_of, weights, trail, credits)
        return credits * (trees.scale / meetings.size)


def as_forest(tree: Tree, values: Floats) -> Ensemble:
    """A forest of one tree whose nodes have these values, which may be corrected ones."""
    centre, scale = float(values.min()), float(np.ptp(values)) or 1.0
    leaves = ((values - centre) / scale).astype(np.float32).view(np.int32).astype(np.int64) << 32
    starts = np.array([[0, 0], [len(tree.nodes), len(tree.sets)]], dtype=np.int64)
    return Ensemble(tree.binning, np.where(tree.child == 0, leaves, tree.nodes), tree.sets, starts, centre, scale)


@kernel(_nrt=False)
def _credit_all(
    nodes: Ints,
    sets: Ints,
    starts: Ints,
    ours: Ints,
    theirs: Ints,
    meetings: Ints,
    column_of: Ints,
    weights: Floats,
    trail: _Trail,
    credits: Floats,
) -> None:
    for position in range(len(meetings)):
        tree, words = nodes[starts[position, 0] :], sets[starts[position, 1] :]
        for row in range(len(ours)):
            for met in meetings[position]:
                _credit(tree, words, ours[row], theirs[met], column_of, weights, trail, credits[row])


@kernel(_nrt=False, inline="always")
def _credit(
    tree: Ints,
    sets: Ints,
    ours: Ints,
    theirs: Ints,
    column_of: Ints,
    weights: Floats,
    trail: _Trail,
    credits: Floats,
) -> None:
    """Depth first, our side of each parting before theirs. A column gets what the totals grew by on its side."""
    node = depth = taken = 0
    gained = lost = 0.0
    while True:
        child, feature, test = unpack(tree[np.uint64(node)])
        if child:
            at = np.uint64(feature)
            we, they = goes_left(np.int64(ours[at]), test, sets), goes_left(np.int64(theirs[at]), test, sets)
            column = np.uint64(column_of[at])
            side = trail.side[column]
            node = child + 1 - (they if side == _THEIRS else we)
            if (we != they) & (side == _FREE):
                trail.column[depth], trail.other[depth], trail.mark[depth] = column, child + 1 - they, gained
                trail.side[column], depth, taken = _OURS, depth + 1, taken + 1
            continue
        value = leaf_value(tree[np.uint64(node)])
        a, b = np.uint64(min(taken, _MOST_PARTINGS)), np.uint64(min(depth - taken, _MOST_PARTINGS))
        gained, lost = gained + value * weights[a, b], lost + value * weights[b, a]
        while depth and trail.side[trail.column[depth - 1]] == _THEIRS:
            depth -= 1
            credits[trail.column[depth]] -= lost - trail.mark[depth]
            trail.side[trail.column[depth]] = _FREE
        if not depth:
            return
        last = depth - 1
        credits[trail.column[last]] += gained - trail.mark[last]
        trail.side[trail.column[last]], trail.mark[last], node, taken = _THEIRS, lost, trail.other[last], taken - 1
