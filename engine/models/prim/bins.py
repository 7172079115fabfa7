"""Columns cut into slots, so that a box is a set of allowed slots and a peel is a look at histograms."""

import math
from dataclasses import dataclass

import numpy as np

from ...types import Bools, Floats, Ints
from ..evidence import landmarks, locate, rare_rows
from ..rows import TrainingRows
from ..rules import Condition
from ..trees.edges import short_decimals_between


@dataclass(frozen=True, eq=False)
class Bins:
    """Column v owns the slots from `start[v]` to `start[v + 1]`, of which the last holds its missing cells.

    A category has a slot per level. A number's slot j holds edges[v][j] < value <= edges[v][j + 1]. The
    edges are short decimals, so the rule that is shown is the very rule that was fitted.
    """

    start: Ints
    is_category: Bools
    edges: tuple[Floats, ...]

    @classmethod
    def learn(cls, rows: TrainingRows, most: int) -> "Bins":
        rare = rare_rows(rows.y) if rows.is_classification else None
        edges = []
        for position, feature in enumerate(rows.schema.features):
            rows.monitor.report(0)
            if feature.levels is None:
                values = landmarks(rows.X[:, position], rare, most)
                cuts = short_decimals_between(values[:-1], values[1:]).tolist()
            else:
                cuts = [code + 0.5 for code in range(len(feature.levels) - 1)]
            edges.append(np.array([-math.inf, *cuts, math.inf]))
        is_category = np.array([feature.is_category for feature in rows.schema.features])
        return cls(np.cumsum([0, *map(len, edges)]), is_category, tuple(edges))

    def codes(self, X: Floats) -> Ints:
        """Each cell's slot, counted from its column's first; row-major, as the kernels read whole rows."""
        codes = np.empty(X.shape, dtype=np.uint16, order="F")
        for position, edges in enumerate(self.edges):
            codes[:, position] = locate(X[:, position], np.nextafter(edges[:-1], math.inf))
        return np.ascontiguousarray(codes)

    def slots(self, column: int) -> slice:
        return slice(self.start[column], self.start[column + 1])

    def limited(self, allowed: Bools) -> Ints:
        """The columns in which a box leaves something out."""
        return np.flatnonzero(~np.logical_and.reduceat(allowed, self.start[:-1]))

    def condition(self, column: int, allowed: Bools) -> Condition:
        """The limit on one column, from which of that column's own slots are allowed."""
        inside, missing = np.flatnonzero(allowed[:-1]), bool(allowed[-1])
        if self.is_category[column]:
            return Condition(column, codes=tuple(inside.tolist()), missing=missing)
        if len(inside) == 0:
            return Condition(column, low=0.0, high=0.0, missing=missing)
        edges = self.edges[column]
        return Condition(column, float(edges[inside[0]]), float(edges[inside[-1] + 1]), missing=missing)
