"""Every cell as one byte: 0 where it is missing, else its level or its interval, counted from 1."""

from dataclasses import dataclass

import numpy as np

from ...compiled import kernel
from ...errors import InputError
from ...storable import storable
from ...types import Bools, Floats, Ints
from ..rows import TrainingRows
from .edges import BINS, MOST_EDGES, find_edges
from .nodes import MOST_COLUMNS
from .workers import in_order

_CELLS_TOGETHER = 200_000


@storable("binning")
@dataclass(frozen=True, eq=False)
class Binning:
    """Bin b of column j holds edges[j, b - 2] < value <= edges[j, b - 1]; spare edges are infinite.

    `levels` counts a category's levels and is 0 for a number. `gaps` marks columns that had missing cells.
    """

    edges: Floats
    levels: Ints
    gaps: Bools

    def __post_init__(self) -> None:
        columns = len(self.levels)
        if self.edges.shape != (columns, BINS) or self.gaps.shape != (columns,) or self.levels.shape != (columns,):
            raise ValueError("The bins do not match the columns.")

    @classmethod
    def learn(cls, rows: TrainingRows, n_jobs: int | None = None) -> "Binning":
        features = rows.schema.features
        if len(features) > MOST_COLUMNS:
            raise InputError(f"Trees take at most {MOST_COLUMNS:,} columns, and the table has {len(features):,}.")
        levels = np.array([len(feature.levels or ()) for feature in features])
        edges = np.full((len(features), BINS), np.inf)
        rare = np.flatnonzero(rows.y == (rows.y.mean() <= 0.5)) if rows.is_classification else np.arange(0)

        def fill(positions: Ints) -> None:
            edges[positions, :MOST_EDGES] = find_edges(rows.X.T[positions], rare)

        for position in np.flatnonzero(levels):
            edges[position, : levels[position] - 1] = np.arange(levels[position] - 1) + 0.5
        numbers, together = np.flatnonzero(levels == 0), max(_CELLS_TOGETHER // len(rows.y), 1)
        groups = [numbers[start : start + together] for start in range(0, len(numbers), together)]
        list(in_order(fill, groups, n_jobs, rows.monitor.part(0, 0)))
        return cls(edges, levels, np.isnan(rows.X.min(axis=0)))

    def apply(self, X: Floats) -> Ints:
        """One row of bytes for each column of `X`."""
        if X.shape[1] != len(self.levels):
            raise ValueError("The bins do not match the columns.")
        bins, edges = np.empty(X.T.shape, dtype=np.uint8), np.require(self.edges, float, ["C", "W"])
        # A few columns at a time: a slice of a table's rows needs a copy, which then stays in the cache.
        step = max(_CELLS_TOGETHER // max(len(X), 1), 1)
        for part in (slice(start, start + step) for start in range(0, len(bins), step)):
            _assign(np.require(X.T[part], float, ["C", "W"]), edges[part], bins[part])
        return bins


@kernel(_nrt=False)
def _assign(cells: Floats, edges: Floats, bins: Ints) -> None:
    """Binary searches without branches, a block of rows in step, so that none waits for its last comparison."""
    for column in range(len(cells)):
        for start in range(0, cells.shape[1], 512):
            limits, values, found = edges[column], cells[column, start : start + 512], bins[column, start : start + 512]
            for index in range(len(values)):
                found[index] = 0
            for step in (128, 64, 32, 16, 8, 4, 2, 1):
                probes = limits[step - 1 :]
                for index in range(len(values)):
                    found[index] += step * (probes[found[index]] < values[index])
            for index in range(len(values)):
                found[index] += not np.isnan(values[index])
