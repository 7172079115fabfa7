"""A tree with the table's real rows counted at each node, whatever rows it was grown on."""

import heapq
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..inspection.phrasing import Phrasing
from ..magnitudes import unit_of
from ..models.rules import Condition, amount_text
from ..models.schema import MOST_LEVELS, Schema
from ..models.trees.structure import Tree
from ..types import Bools, Floats, Ints
from ..wording import count, shorten
from .region_counts import RegionCounts, Tally


@dataclass(frozen=True, eq=False)
class TreeCounts(RegionCounts):
    """`tree` is the result's own, another size of it, or one of its forest. Without a `threshold` none is flagged."""

    tree: Tree
    threshold: float | None

    @cached_property
    def scores(self) -> Floats:
        return self.result.correct(self.tree.values)

    @cached_property
    def flagged(self) -> Bools:
        return (self.tree.child == 0) & (self.scores > (np.inf if self.threshold is None else self.threshold))

    @cached_property
    def below(self) -> Ints:
        """Two rows: the leaves at or below each node, and the flagged ones among them."""
        leaves = self.tree.leaves
        return self.tree.totals(leaves, np.ones(len(leaves)), self.flagged[leaves].astype(float)).astype(int)

    def summary(self, tally: Tally, node: int, part: str) -> str:
        """'83 of 129 training rows (64.3%) have deposit = yes'."""
        dataset, rows, figure = self.result.dataset, int(tally.rows[node]), self.figure(tally.mean[node])
        if rows == 0:
            return f"No {part} rows come here."
        if self.is_classification and dataset.weights is None:
            return f"{dataset.positive_name} in {int(tally.total[node]):,} of {count(rows, f'{part} row')} ({figure})."
        return f"{self.measure}: {figure} over {count(rows, f'{part} row')}."

    def rule(self, node: int, most_levels: int = MOST_LEVELS) -> list[str]:
        return [self.phrase(condition, most_levels) for condition in self.tree.conditions(node)]

    def last_limit(self, node: int) -> Condition | None:
        """All that the way to this node says of the column that was split last."""
        if node == 0:
            return None
        column = self.tree.branch(node).feature
        return next(found for found in self.tree.conditions(node) if found.feature == column)

    def branch(self, node: int) -> str:
        """The last step to this node, short enough for a card."""
        limit = self.last_limit(node)
        return "All training rows" if limit is None else self._short_phrasing.condition(limit, most_levels=4)

    def children(self, node: int) -> list[int]:
        """The higher-scoring branch first."""
        left, mean = int(self.tree.child[node]), np.nan_to_num(self.training.mean[self.tree.child[node] :][:2])
        return [] if left == 0 else [left, left + 1] if mean[0] >= mean[1] else [left + 1, left]

    def main_splits(self, root: int, most: int) -> list[int]:
        """Up to `most` splits that hang together from `root`, those that separate the target best first."""
        tally, child = self.training, self.tree.child
        found: list[int] = []
        unit = unit_of(tally.mean)
        offers = [(0.0, root)] if child[root] else []
        while offers and len(found) < most:
            _, node = heapq.heappop(offers)
            found.append(node)
            for below in range(child[node], child[node] + 2):
                if child[below]:
                    pair = slice(child[below], child[below] + 2)
                    gain = np.nansum(tally.rows[pair] * ((tally.mean[pair] - tally.mean[below]) / unit) ** 2)
                    heapq.heappush(offers, (-gain, below))
        return found

    def leaves_under(self, node: int) -> Ints:
        found, level = [], np.array([node])
        while len(level):
            lefts = self.tree.child[level]
            found.append(level[lefts == 0])
            level = np.concatenate([lefts[lefts > 0], lefts[lefts > 0] + 1])
        return np.concatenate(found)

    def rows_at(self, node: int, among: Ints) -> Ints:
        """Those of these positions in the dataset that reach the node."""
        return among[np.isin(self._leaves[among], self.leaves_under(node))]

    def leaf_table(self, most: int, most_levels: int = 6) -> pd.DataFrame:
        """The highest-scoring leaves as text. Each rule is a list of its conditions."""
        leaves = self.tree.ranked_leaves[:most]
        table = pd.DataFrame({"Rule": [self.rule(leaf, most_levels) for leaf in leaves]})
        for part, tally in self.parts.items():
            table[f"{part.title()}\xa0rows"] = [f"{rows:,}" for rows in tally.rows[leaves]]
            measure = "rate" if self.is_classification else "mean"
            table[f"{part.title()}\xa0{measure}"] = list(map(self.figure, tally.mean[leaves]))
        if self.threshold is not None:
            table["Score"] = [amount_text(score, digits=3) for score in self.scores[leaves]]
            table["Flagged"] = np.where(self.flagged[leaves], "yes", "no")
        return table

    @cached_property
    def _short_phrasing(self) -> Phrasing:
        def shortened() -> Phrasing:
            features = (replace(feature, name=shorten(feature.name, 26)) for feature in self._phrasing.schema.features)
            return replace(self._phrasing, schema=Schema(tuple(features)))

        return self.result.dataset.cache.get(("short phrasing", self.result.key), shortened)

    @cached_property
    def _leaves(self) -> Ints:
        return self.tree.apply_binned(self.result.dataset.cache.get(("tree bins", self.result.key), self._bins))

    def _bins(self) -> Ints:
        return np.concatenate([self.tree.binning.apply(block) for block in self._encoded_blocks()], axis=1)

    def _sums(self, rows: Ints, amounts: Floats) -> Floats:
        return self.tree.totals(self._leaves[rows], amounts)[0]
