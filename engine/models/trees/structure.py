"""One fitted tree: where rows go, and what its splits say in the user's units."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...storable import storable
from ...types import Bools, Floats, Ints
from ..rules import Condition, merge
from .binning import Binning
from .nodes import IS_SET, MISSING_RIGHT, STACK, check_nodes, find_leaves, sum_upwards, unpack


@storable("tree")
@dataclass(frozen=True, eq=False)
class Tree:
    """`nodes` and `sets` are as nodes.py describes. `values` holds each node's score."""

    binning: Binning
    nodes: Ints
    sets: Ints
    values: Floats

    def __post_init__(self) -> None:
        check_nodes(self.nodes, self.sets, self.binning.levels)
        if self.values.shape != self.nodes.shape:
            raise ValueError("A tree needs one value for each node.")

    @cached_property
    def child(self) -> Ints:
        """Each node's left child, or 0 for a leaf. The right child is the next node."""
        return unpack(self.nodes)[0]

    @cached_property
    def parent(self) -> Ints:
        """The root is its own parent."""
        parent, splits = np.zeros(len(self.nodes), dtype=int), np.flatnonzero(self.child)
        parent[self.child[splits]] = parent[self.child[splits] + 1] = splits
        return parent

    @property
    def leaves(self) -> Ints:
        return np.flatnonzero(self.child == 0)

    @property
    def ranked_leaves(self) -> Ints:
        """The leaves, highest score first."""
        return self.leaves[np.argsort(-self.values[self.leaves], kind="stable")]

    def apply(self, X: Floats) -> Ints:
        """The leaf of each encoded row."""
        return self.apply_binned(self.binning.apply(X))

    def apply_binned(self, bins: Ints) -> Ints:
        count = bins.shape[1]
        rows, leaves = np.empty((2, count), dtype=np.uint32), np.empty(count, dtype=np.uint32)
        rows[0] = np.arange(count)
        find_leaves(self.nodes, self.sets, bins, rows, count, np.empty((STACK, 4), dtype=np.int64), leaves)
        return leaves.astype(int)

    def totals(self, leaves: Ints, *amounts: Floats) -> Floats:
        """Each amount summed over the rows in or below each node, given the rows' `leaves`. One row per amount."""
        sums = np.column_stack([np.bincount(leaves, amount, len(self.nodes)) for amount in amounts]).astype(float)
        sum_upwards(self.child, sums)
        return sums.T

    def smoothed(self, rows: Floats, smoothing: float) -> "Tree":
        """Each step from a node of n `rows` to its child counts n / (n + smoothing) times (hierarchical shrinkage)."""
        if not smoothing:
            return self
        above = self.parent
        path = (self.values - self.values[above]) * (rows / (rows + smoothing))[above]
        # Each round doubles the number of steps towards the root that have been summed.
        while above.any():
            path, above = path + path[above], above[above]
        return replace(self, values=self.values[0] + path)

    def reached(self, splits: Bools) -> Bools:
        """The root and the children of these splits."""
        return np.append(True, splits[self.parent[1:]])

    def keeping(self, splits: Bools) -> "Tree":
        """The subtree with these splits, among which is the parent of each."""
        splits = splits & (self.child > 0)
        kept = self.reached(splits)
        nodes = np.where(splits, self.nodes - self.child + (np.cumsum(kept) - 1)[self.child], 0)
        return Tree(self.binning, nodes[kept], self.sets, self.values[kept])

    def branch(self, node: int) -> Condition:
        """What a row must meet to go from this node's parent to this node."""
        left, column, test = unpack(int(self.nodes[self.parent[node]]))
        is_left = bool(node == left)
        if test & IS_SET:
            bins = np.arange(self.binning.levels[column] + 1)
            passes = (self.sets[test - IS_SET + (bins >> 5)] >> (bins & 31) & 1) == is_left
            return Condition(column, codes=tuple(np.flatnonzero(passes[1:]).tolist()), missing=bool(passes[0]))
        last = test % MISSING_RIGHT
        edge = float(self.binning.edges[column, last - 1]) if last else -math.inf
        missing = (test < MISSING_RIGHT) == is_left
        return Condition(column, high=edge, missing=missing) if is_left else Condition(column, edge, missing=missing)

    def conditions(self, node: int) -> tuple[Condition, ...]:
        """What a row must meet to reach this node, one condition per column."""
        path = []
        while node:
            path.append(self.branch(node))
            node = int(self.parent[node])
        return merge(reversed(path))
