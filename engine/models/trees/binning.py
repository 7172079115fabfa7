"""Every cell as one byte: 0 where it is missing, else its level or its interval, counted from 1."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ...compiled import kernel
from ...errors import InputError
from ...storable import storable
from ...types import Bools, Floats, Ints
from ...wording import short_decimal_between
from ..rows import TrainingRows
from .nodes import MOST_COLUMNS
from .workers import in_order

BINS = 256
MOST_EDGES = BINS - 2
_JUMP_DEPTH = 2
_JUMP_EVIDENCE = 20.0  # A log-likelihood ratio that noise does not reach, so that labels leak into no inner fold.
_TAIL_EDGES = 24
_CELLS_TOGETHER = 200_000


@storable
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
            gaps = [_gaps(rows.X[:, position], rare) for position in positions]
            rounded = short_decimals_between(*np.concatenate(gaps, axis=1))
            ends = np.cumsum([gap.shape[1] for gap in gaps])
            for position, found in zip(positions, map(_distinct, np.split(rounded, ends[:-1])), strict=True):
                edges[position, : len(found)] = found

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


def _gaps(column: Floats, rare: Ints) -> Floats:
    """The low and the high end of each stretch in which an edge is to lie."""
    values = _sorted_known(column)
    steps = np.flatnonzero(values[1:] != values[:-1])
    if len(steps) <= MOST_EDGES:
        return values[np.array([steps, steps + 1])]
    jumps = np.array(_jumps(values, _sorted_known(column[rare]), _JUMP_DEPTH), dtype=int)
    # A value that many rows share counts for little more than one bin's worth, or it would use up the bins.
    mass = np.cumsum(np.minimum(np.ediff1d(steps, to_begin=steps[0] + 1), len(steps) // 64))
    marks = steps[_distinct(np.searchsorted(mass, _marks(int(mass[-1]))))]
    # An edge may lie a quarter of the way to its neighbours, which leaves room for a round number.
    slack = np.ediff1d(marks, to_begin=0, to_end=0) // 4
    return values[np.hstack([[marks - slack[:-1], marks + 1 + slack[1:]], [jumps - 1, jumps]])]


def _distinct(values: Any) -> Any:
    """np.unique hashes, which on a few hundred values takes several times as long as sorting them."""
    ordered = np.sort(values)
    return np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])


def short_decimals_between(low: Floats, high: Floats) -> Floats:
    """`short_decimal_between` for arrays: a call for each edge would take longer than a forest on a wide table.

    A gap holds at most one multiple of a power of ten wider than itself, so three powers settle all but freak gaps.
    """
    with np.errstate(all="ignore"):
        decimals = np.arange(3)[:, None] - np.floor(np.log10(high - low)) - 1
        power, middle = 10.0 ** np.abs(decimals), low / 2 + high / 2
        rounded = np.where(decimals > 0, np.rint(middle * power) / power, np.rint(middle / power) * power) + 0.0
    fits = (low < rounded) & (rounded < high)
    found = np.where(fits[0], rounded[0], np.where(fits[1], rounded[1], rounded[2]))
    for index in np.flatnonzero(~fits.any(axis=0) | (power[2] > 1e20)):
        found[index] = short_decimal_between(low[index], high[index])
    return found


def _sorted_known(column: Floats) -> Floats:
    values = np.sort(column)
    return values[: np.searchsorted(values, np.nan)]


@cache
def _marks(size: int) -> Ints:
    """Ranks that are evenly spaced in the middle and ever closer towards both ends, where rare classes live."""
    even = MOST_EDGES - 2 * _TAIL_EDGES - 2**_JUMP_DEPTH
    tail = np.geomspace(1, max(4 * size / even, 2), _TAIL_EDGES, endpoint=False)
    middle = np.linspace(0, size, even + 2)[1:-1]
    return np.concatenate([tail, middle, size + 1 - tail]).round().astype(int)


def _jumps(values: Floats, rare: Floats, depth: int) -> list[int]:
    """The exact ranks in `values` at which the share of `rare` changes beyond doubt. Both are sorted."""
    if depth == 0 or len(rare) == 0:
        return []
    rank, rare_rank = _sharpest_change(values, rare)
    apart = _likelihood(rare_rank, rank) + _likelihood(len(rare) - rare_rank, len(values) - rank)
    if apart - _likelihood(len(rare), len(values)) < _JUMP_EVIDENCE:
        return []
    above = _jumps(values[rank:], rare[rare_rank:], depth - 1)
    return [*_jumps(values[:rank], rare[:rare_rank], depth - 1), rank, *(rank + jump for jump in above)]


def _likelihood(hits: int, size: int) -> float:
    return sum(part * math.log(part / size) for part in (hits, size - hits) if part)


@kernel(_nrt=False)
def _sharpest_change(values: Floats, rare: Floats) -> tuple[int, int]:
    """How many of each lie below the cut with the best Gini gain."""
    best, best_rank, best_hits, hits = 0.0, 0, 0, 0
    share = len(rare) / len(values)
    for rank in range(1, len(values)):
        while hits < len(rare) and rare[hits] <= values[rank - 1]:
            hits += 1
        excess, spread = hits - share * rank, rank * (len(values) - rank)
        if excess * excess > best * spread and values[rank] > values[rank - 1]:
            best, best_rank, best_hits = excess * excess / spread, rank, hits
    return best_rank, best_hits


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
