"""Many trees in a few flat arrays: growing a batch of them, and scoring rows with all."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import int64

from ...compiled import kernel
from ...progress import Monitor
from ...storable import storable
from ...types import Floats, Ints
from .binning import Binning
from .draws import Draw, draw_rows
from .grower import BinnedRows, Workspace, grow
from .nodes import SPARE_WORDS, STACK, check_nodes, find_leaves, leaf_value, pack_leaf, unpack
from .splits import Limits
from .structure import Tree
from .workers import in_order

_ROWS_AT_ONCE = 65_536


@storable("forest-ensemble")
@dataclass(frozen=True, eq=False)
class Ensemble:
    """Tree t has the nodes and set words from `starts[t]` to `starts[t + 1]`. Leaves hold (score - centre) / scale."""

    binning: Binning
    nodes: Ints
    sets: Ints
    starts: Ints
    centre: float
    scale: float

    def __post_init__(self) -> None:
        starts = self.starts
        if starts.dtype != np.int64 or starts.shape[1:] != (2,) or len(starts) < 2 or starts[0].any():
            raise ValueError("A forest's index of trees is malformed.")
        if (starts[1:] < starts[:-1]).any() or tuple(starts[-1]) != (len(self.nodes), len(self.sets)):
            raise ValueError("A forest's index of trees does not match its nodes.")
        for position in range(len(self)):
            check_nodes(*self._arrays(position), self.binning.levels)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def tree(self, position: int) -> Tree:
        """One tree. Only its leaves have values."""
        nodes, sets = self._arrays(position)
        values = np.where(unpack(nodes)[0] == 0, nodes >> 32, 0).astype(np.int32).view(np.float32).astype(float)
        return Tree(self.binning, nodes, sets, self.centre + self.scale * values)

    def score(self, X: Floats, threads: int) -> Floats:
        def score_block(block: Floats) -> Floats:
            return _sum_trees(self.nodes, self.sets, self.starts, self.binning.apply(block))

        blocks = threads * -(-len(X) // (threads * _ROWS_AT_ONCE)) if len(X) > 200 else 1
        sums = np.concatenate(list(in_order(score_block, np.array_split(X, blocks), threads, Monitor())))
        return self.centre + self.scale * (sums / len(self))

    def staged_scores(self, X: Floats, counts: Ints) -> Floats:
        """A line of scores for each of these rising numbers of first trees."""
        bins, ends = self.binning.apply(X), pairwise([0, *counts])
        sums = [_sum_trees(self.nodes, self.sets, self.starts[first : last + 1], bins) for first, last in ends]
        return self.centre + self.scale * (np.cumsum(sums, axis=0) / counts[:, None])

    def _arrays(self, position: int) -> tuple[Ints, Ints]:
        start, stop = self.starts[position], self.starts[position + 1]
        return self.nodes[start[0] : stop[0]], self.sets[start[1] : stop[1]]


class TreeBatch(NamedTuple):
    """Some trees, with the nodes and words of each in `sizes`, and what they add to the forest's records.

    `out_of_bag` has two rows: each watched row's summed scores from the trees that did not draw it, and their number.
    """

    nodes: Ints
    sets: Ints
    sizes: Ints
    gains: Floats
    out_of_bag: Floats


def grow_batch(
    table: BinnedRows, draw: Draw, limits: Limits, work: Workspace, seeds: Ints, votes: bool, watched: Ints
) -> TreeBatch:
    """One call of a kernel for several trees: a thread that asks for the interpreter after each would mostly wait."""
    batch = TreeBatch(
        np.empty(len(seeds) * len(work.nodes), dtype=np.int64),
        np.empty(len(seeds) * (len(work.sets) + SPARE_WORDS), dtype=np.uint32),
        np.empty((len(seeds), 2), dtype=np.int64),
        np.zeros(len(table.levels)),
        np.zeros((2, len(watched))),
    )
    copies, leaves = np.empty(len(table.target), dtype=np.int32), np.empty(len(table.target), dtype=np.uint32)
    rows = np.empty((2, len(watched)), dtype=np.uint32)
    nodes, words = _grow_batch(table, draw, limits, work, seeds, votes, watched, batch, copies, rows, leaves)
    return batch._replace(nodes=batch.nodes[:nodes].copy(), sets=batch.sets[:words].copy())


@kernel(_nrt=False, locals={"count": int64})
def _grow_batch(
    table: BinnedRows,
    draw: Draw,
    limits: Limits,
    work: Workspace,
    seeds: Ints,
    votes: bool,
    watched: Ints,
    batch: TreeBatch,
    copies: Ints,
    rows: Ints,
    leaves: Ints,
) -> tuple[int, int]:
    all_nodes = all_words = 0
    for tree in range(len(seeds)):
        work.random[0] = seeds[tree]
        draw_rows(draw, work.random, copies)
        nodes, words = grow(table, copies, limits, work)
        for node in range(nodes):
            child, column, _ = unpack(work.nodes[node])
            if child:
                batch.gains[column] += work.gains[node]
            elif votes:
                work.nodes[node] = pack_leaf((np.sign(leaf_value(work.nodes[node]) - 0.5) + 1) / 2)
            batch.nodes[all_nodes + node] = work.nodes[node]
        for word in range(words + SPARE_WORDS):
            batch.sets[all_words + word] = work.sets[word] if word < words else 0
        batch.sizes[tree, 0], batch.sizes[tree, 1] = nodes, words + SPARE_WORDS
        all_nodes, all_words = all_nodes + nodes, all_words + words + SPARE_WORDS
        count = 0
        for row in watched:
            rows[0, count] = row
            count += copies[row] == 0
        find_leaves(work.nodes, work.sets, table.bins, rows, count, work.stack, leaves)
        for index, row in enumerate(watched):
            left_out = copies[row] == 0
            batch.out_of_bag[0, index] += leaf_value(work.nodes[leaves[row] * left_out]) if left_out else 0.0
            batch.out_of_bag[1, index] += left_out
    return all_nodes, all_words


@kernel()
def _sum_trees(nodes: Ints, sets: Ints, starts: Ints, bins: Ints) -> Floats:
    count = bins.shape[1]
    sums, leaves = np.zeros(count), np.empty(count, dtype=np.uint32)
    rows, stack = np.empty((2, count), dtype=np.uint32), np.empty((STACK, 4), dtype=np.int64)
    for position in range(len(starts) - 1):
        tree = nodes[starts[position, 0] :]
        for row in range(count):
            rows[0, row] = row
        find_leaves(tree, sets[starts[position, 1] :], bins, rows, count, stack, leaves)
        for row in range(count):
            sums[row] += leaf_value(tree[leaves[row]])
    return sums
