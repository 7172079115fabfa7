"""Where the edges between a numeric column's bins lie: at quantiles, closer in the tails, and at any clear jump."""

import math

import numpy as np
from numba import int64

from ...compiled import kernel
from ...types import Bools, Floats, Ints
from ...wording import short_decimal_between
from .lanes import INNER

BINS = 256
MOST_EDGES = BINS - 2
_MOST_JUMPS = 3
_JUMP_EVIDENCE = 20.0  # A log-likelihood ratio that noise does not reach, so that labels leak into no inner fold.
_TAIL_EDGES = 24
_EVEN_EDGES = MOST_EDGES - 2 * _TAIL_EDGES - _MOST_JUMPS - 1


def find_edges(columns: Floats, rare: Ints) -> Floats:
    """A line of rising edges for each line of `columns`, filled up with infinity. `rare` are the rare class's rows."""
    low, high = gaps = np.full((2, len(columns), MOST_EDGES), np.inf)
    steps, wanted = np.empty(columns.shape[1], dtype=np.int64), np.empty(columns.shape[1] + 1, dtype=bool)
    _find_gaps(np.sort(np.ascontiguousarray(columns)), np.sort(columns.take(rare, axis=1)), steps, wanted, gaps)
    found = np.isfinite(low)
    low[found] = short_decimals_between(low[found], high[found])
    low.sort()
    low[:, 1:][low[:, 1:] == low[:, :-1]] = np.inf
    return np.sort(low)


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


@kernel(_nrt=False, locals={"count": int64})
def _find_gaps(columns: Floats, rare: Floats, steps: Ints, wanted: Bools, gaps: Floats) -> None:
    """The low and the high end of each stretch in which an edge is to lie. Each line of the inputs is sorted."""
    for line in range(len(columns)):
        values, low, high = columns[line, : _known(columns[line])], gaps[0, line], gaps[1, line]
        count = 0
        for rank in range(len(values) - 1):
            steps[count] = rank
            count += values[rank] < values[rank + 1]
        is_thinned = count > MOST_EDGES
        if is_thinned:
            count = _thin(steps[:count], wanted)
        for edge in range(count):
            # Such an edge may lie a quarter of the way to its neighbours, which leaves room for a round number.
            below, rank, above = steps[max(edge - 1, 0)], steps[edge], steps[min(edge + 1, count - 1)]
            low[edge] = values[rank - (rank - below) // 4 * is_thinned]
            high[edge] = values[rank + 1 + (above - rank) // 4 * is_thinned]
        if is_thinned:
            for place, rank in enumerate(_jumps(values, rare[line, : _known(rare[line])])):
                if rank:
                    low[count + place], high[count + place] = values[rank - 1], values[rank]


@kernel(**INNER)
def _known(values: Floats) -> int:
    """How many are not missing. Those that are come last."""
    size = len(values)
    while size and np.isnan(values[size - 1]):
        size -= 1
    return size


@kernel(**INNER)
def _thin(steps: Ints, wanted: Bools) -> int:
    """Move some steps to the front: evenly spaced ones, and ever closer ones towards the ends, where rare classes live.

    A value that many rows share counts for little more than one bin's worth, or it would use up the bins.
    """
    most, size, before = len(steps) // 64, 0, -1
    for step in steps:
        size, before = size + min(step - before, most), step
    for mark in range(size + 1):
        wanted[mark] = False
    for place in range(1, _EVEN_EDGES + 1):
        wanted[round(place * (size / (_EVEN_EDGES + 1)))] = True
    for place in range(_TAIL_EDGES):
        distance = max(4 * size / _EVEN_EDGES, 2.0) ** (place / _TAIL_EDGES)
        wanted[round(distance)] = wanted[round(size + 1 - distance)] = True
    kept, mark, before = 0, 0, -1
    for step in steps:
        is_wanted = False
        for _ in range(min(step - before, most)):
            mark += 1
            is_wanted |= wanted[mark]
        steps[kept] = before = step
        kept += is_wanted
    return kept


@kernel(**INNER)
def _jumps(values: Floats, rare: Floats) -> tuple[int, int, int]:
    """The rank at which the share of `rare` changes most, and the like below and above it. 0 stands for none."""
    rank, hits = _clear_change(values, rare)
    if rank == 0:
        return 0, 0, 0
    below, above = _clear_change(values[:rank], rare[:hits])[0], _clear_change(values[rank:], rare[hits:])[0]
    return below, rank, rank + above if above else 0


@kernel(**INNER, locals={"best_rank": int64, "best_hits": int64})
def _clear_change(values: Floats, rare: Floats) -> tuple[int, int]:
    """How many of each lie below the cut with the best Gini gain, or 0 unless that gain is beyond doubt."""
    best, best_rank, best_hits, hits = 0.0, 0, 0, 0
    share = len(rare) / len(values)
    for rank in range(1, len(values) if len(rare) else 0):
        while hits < len(rare) and rare[hits] <= values[rank - 1]:
            hits += 1
        excess, spread = hits - share * rank, rank * (len(values) - rank)
        if excess * excess > best * spread and values[rank] > values[rank - 1]:
            best, best_rank, best_hits = excess * excess / spread, rank, hits
    apart = _likelihood(best_hits, best_rank) + _likelihood(len(rare) - best_hits, len(values) - best_rank)
    return (best_rank, best_hits) if apart - _likelihood(len(rare), len(values)) >= _JUMP_EVIDENCE else (0, 0)


@kernel(**INNER)
def _likelihood(hits: int, size: int) -> float:
    total = 0.0
    for part in (hits, size - hits):
        total += part * math.log(part / size) if part else 0.0
    return total
