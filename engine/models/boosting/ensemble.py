"""A fitted booster's trees as plain arrays.

scikit-learn's own object could only be saved for the release that made it, and loading it would mean
trusting callables and unchecked node indices from a file.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...compiled import kernel
from ...storable import storable
from ...types import Bools, Floats, Ints

_CODES = 256


@storable("boosted-trees")
@dataclass(frozen=True, eq=False)
class BoostedTrees:
    """All nodes end to end; tree t starts at `roots[t]`.

    A leaf has `feature` -1 and adds its `value`. Any other node goes to `children[node, 0]` when the number
    is at most `value`, or when `level_sets[level_set[node], code]` is set, and otherwise to `children[node, 1]`.
    """

    baseline: float
    roots: Ints
    feature: Ints
    value: Floats
    children: Ints
    missing_left: Bools
    level_set: Ints
    level_sets: Bools

    def __post_init__(self) -> None:
        size = len(self.feature)
        splits = np.flatnonzero(self.feature >= 0)
        if not (
            self.value.shape == self.missing_left.shape == self.level_set.shape == (size,)
            and self.children.shape == (size, 2)
            and self.level_sets.shape[1:] == (_CODES,)
            and ((self.roots >= 0) & (self.roots < size)).all()
            and ((self.children[splits] > splits[:, None]) & (self.children[splits] < size)).all()
            and (self.level_set < len(self.level_sets)).all()
        ):
            raise ValueError("The boosted trees are inconsistent.")

    @classmethod
    def of(cls, booster: Any, X: Floats) -> "BoostedTrees":
        """`X` is what the booster was fitted on. It moves categories to the front, and renumbers their levels."""
        is_category = np.asarray(booster.categorical_features)
        original = np.argsort(~is_category, kind="stable")
        seen = {j: np.unique(X[~np.isnan(X[:, j]), j]).astype(int) for j in np.flatnonzero(is_category)}
        trees = [tree for (tree,) in booster._predictors]
        sizes = [len(tree.nodes) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        nodes = np.concatenate([tree.nodes for tree in trees])
        tree_of = np.repeat(np.arange(len(trees)), sizes)
        is_leaf, missing_left = nodes["is_leaf"] == 1, nodes["missing_go_to_left"] == 1
        feature = np.where(is_leaf, -1, original[nodes["feature_idx"]])

        by_level = np.flatnonzero((nodes["is_categorical"] == 1) & ~is_leaf)
        level_set = np.full(len(nodes), -1)
        level_set[by_level] = np.arange(len(by_level))
        level_sets = np.repeat(missing_left[by_level, None], _CODES, axis=1)
        for row, node in zip(level_sets, by_level, strict=True):
            bits = trees[tree_of[node]].raw_left_cat_bitsets[nodes["bitset_idx"][node]]
            codes = seen[feature[node]]
            row[codes] = np.unpackbits(bits.view(np.uint8), bitorder="little")[: len(codes)]

        value = np.where(is_leaf, nodes["value"], nodes["num_threshold"])
        children = np.column_stack([nodes["left"], nodes["right"]]) + roots[tree_of, None]
        baseline = booster._baseline_prediction.item()
        return cls(baseline, roots, feature, value, children, missing_left, level_set, level_sets)

    def times(self, unit: float) -> "BoostedTrees":
        """The trees whose total is `unit` times as large."""
        return replace(self, baseline=self.baseline * unit, value=self.value * np.where(self.feature < 0, unit, 1.0))

    def total(self, X: Floats) -> Floats:
        if self.feature.max() >= X.shape[1]:
            raise ValueError("The boosted trees use more columns than there are.")
        splits = (self.feature, self.value, self.children, self.missing_left, self.level_set, self.level_sets)
        return self.baseline + _sum_of_leaves(np.ascontiguousarray(X), self.roots, *splits)


@kernel()
def _sum_of_leaves(
    X: Floats,
    roots: Ints,
    feature: Ints,
    value: Floats,
    children: Ints,
    missing_left: Bools,
    level_set: Ints,
    level_sets: Bools,
) -> Floats:
    total = np.zeros(len(X))
    for row in range(len(X)):
        for node in roots:
            while feature[node] >= 0:
                cell = X[row, feature[node]]
                if np.isnan(cell):
                    left = missing_left[node]
                elif level_set[node] >= 0:
                    left = level_sets[level_set[node], int(cell) % _CODES]
                else:
                    left = cell <= value[node]
                node = children[node, 0 if left else 1]
            total[row] += value[node]
    return total
