"""A tree with the table's real rows counted at each node, whatever rows it was grown on."""

import heapq
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..models.schema import Schema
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
        if self.is_classification:
            return f"{dataset.positive_name} in {int(tally.total[node]):,} of {count(rows, f'{part} row')} ({figure})."
        return f"Mean {dataset.question.target} is {figure} over {count(rows, f'{part} row')}."

    def rule(self, node: int, most_levels: int = 250) -> list[str]:
        gaps = self.tree.binning.gaps
        return [
            condition.text(self._schema, say_missing=bool(gaps[condition.feature]), most_levels=most_levels)
            for condition in self.tree.conditions(node)
        ]

    def branch(self, node: int) -> str:
        """The last step to this node, short enough for a card."""
        if node == 0:
            return "All training rows"
        column = self.tree.branch(node).feature
        condition = next(found for found in self.tree.conditions(node) if found.feature == column)
        return condition.text(self._short_schema, say_missing=bool(self.tree.binning.gaps[column]), most_levels=4)

    def children(self, node: int) -> list[int]:
        """The higher-scoring branch first."""
        left, mean = int(self.tree.child[node]), np.nan_to_num(self.training.mean[self.tree.child[node] :][:2])
        return [] if left == 0 else [left, left + 1] if mean[0] >= mean[1] else [left + 1, left]

    def main_splits(self, root: int, most: int) -> list[int]:
        """Up to `most` splits that hang together from `root`, those that separate the target best first."""
        tally, child = self.training, self.tree.child
        found: list[int] = []
        offers = [(0.0, root)] if child[root] else []
        while offers and len(found) < most:
            _, node = heapq.heappop(offers)
            found.append(node)
            for below in range(child[node], child[node] + 2):
                if child[below]:
                    pair = slice(child[below], child[below] + 2)
                    gain = np.nansum(tally.rows[pair] * (tally.mean[pair] - tally.mean[below]) ** 2)
                    heapq.heappush(offers, (-gain, below))
        return found

    def rows_at(self, node: int, among: Ints) -> Ints:
        """Those of these positions in the dataset that reach the node."""
        inside, level = np.zeros(len(self.tree.nodes), dtype=bool), np.array([node])
        while len(level):
            inside[level] = True
            lefts = self.tree.child[level][self.tree.child[level] > 0]
            level = np.concatenate([lefts, lefts + 1])
        return among[inside[self._leaves[among]]]

    def leaf_table(self, most: int) -> pd.DataFrame:
        """The highest-scoring leaves as text. Each rule is a list of its conditions."""
        leaves = self.tree.ranked_leaves[:most]
        table = pd.DataFrame({"Rule": [self.rule(leaf, 6) for leaf in leaves]})
        for part, tally in (("Training", self.training), ("Test", self.test)):
            table[f"{part}\xa0rows"] = [f"{rows:,}" for rows in tally.rows[leaves]]
            measure = "rate" if self.is_classification else "mean"
            table[f"{part}\xa0{measure}"] = list(map(self.figure, tally.mean[leaves]))
        if self.threshold is not None:
            table["Flagged"] = np.where(self.flagged[leaves], "yes", "no")
        return table

    @property
    def _schema(self) -> Schema:
        assert self.result.model is not None
        return self.result.model.schema_

    @cached_property
    def _short_schema(self) -> Schema:
        return Schema(tuple(replace(feature, name=shorten(feature.name, 26)) for feature in self._schema.features))

    @cached_property
    def _leaves(self) -> Ints:
        return self.tree.apply_binned(self.result.dataset.cache.get(("tree bins", self.result.key), self._bins))

    def _bins(self) -> Ints:
        return np.concatenate([self.tree.binning.apply(block) for block in self._encoded_blocks()], axis=1)

    def _tally(self, rows: Ints) -> Tally:
        counts, total = self.tree.totals(self._leaves[rows], np.ones(len(rows)), self.result.dataset.y[rows])
        return Tally(counts.astype(int), total)
