"""How much rows can prove, and what a search among levels costs. MARS and PRIM judge their choices by these."""

import math

import numpy as np

from ..compiled import kernel
from ..types import Floats, Ints
from .rows import Sample


def evidence_weights(sample: Sample, classes: bool) -> Floats:
    """The sample's weights, rescaled so that a likelihood ratio keeps its usual chi-squared size.

    Copies, synthetic rows and large weights add mass but no knowledge. Each class is worth at most its
    distinct real rows, and fewer where their weights are uneven (Kish's effective sample size).
    """
    weight = sample.weight / sample.weight.mean()
    if not classes:
        return weight * weight.sum() / np.square(weight).sum()
    real = len(sample.index)
    rate = np.average(sample.y, weights=weight)
    assumed = actual = 0.0
    for label in (0, 1):
        members = sample.y == label
        by_row = np.bincount(sample.index[members[:real]], weights=weight[:real][members[:real]])
        worth = by_row.sum() ** 2 / np.square(by_row).sum() if len(by_row) else 1.0
        mass = weight[members].sum()
        assumed += mass * (label - rate) ** 2
        actual += mass**2 / worth * (label - rate) ** 2
    return weight * (assumed / actual if actual > 0 else 1.0)


def rare_rows(y: Floats) -> Ints:
    """Positions of the rarer class."""
    return np.flatnonzero(y == (2 * y.sum() <= len(y)))


def landmarks(column: Floats, rare: Ints | None, most: int) -> Floats:
    """Up to `most` observed values in ascending order, from the least: all there are, or else quantiles.

    A rare class may live in a column's far tail, so some landmarks follow the tails and the `rare` rows.
    """
    ordered = _known_in_order(column)
    distinct = ordered[np.diff(ordered, prepend=-np.inf) > 0]
    if len(distinct) <= most:
        return distinct
    from_end = np.geomspace(1, max(len(ordered) / 20, 1), most // 10).astype(int) - 1
    chosen = [ordered[from_end], ordered[-1 - from_end]]
    if rare is not None:
        chosen.append(_quantiles(_known_in_order(column[rare]), most // 4))
    chosen.append(_quantiles(ordered, most - sum(map(len, chosen))))
    return np.unique(np.concatenate(chosen))


def locate(column: Floats, floors: Floats) -> Ints:
    """For each cell, the position of the last of `floors` that it reaches; len(floors) where it is missing."""
    places = np.empty(len(column), dtype=np.int64)
    _locate(np.require(column, requirements=["C", "W"]), floors, places)
    return places


@kernel()
def _locate(column: Floats, floors: Floats, places: Ints) -> None:
    # A search without branches is several times as fast as searchsorted on unordered cells.
    for row in range(len(column)):
        place, span = 0, len(floors)
        while span > 1:
            half = span >> 1
            place += half * (floors[np.uint64(place + half)] <= column[row])
            span -= half
        places[row] = len(floors) if np.isnan(column[row]) else place


def _known_in_order(values: Floats) -> Floats:
    ordered = np.sort(values)
    return ordered[: np.searchsorted(ordered, np.nan)]


def _quantiles(ordered: Floats, count: int) -> Floats:
    return ordered[np.linspace(0, len(ordered) - 1, min(count, len(ordered))).astype(int)]


@kernel()
def set_cost(levels: int, chosen: int) -> float:
    """The parameters that picking `chosen` of `levels` is worth: the log of the number of such divisions."""
    ways = math.lgamma(levels + 1.0) - math.lgamma(chosen + 1.0) - math.lgamma(levels - chosen + 1.0)
    return max(ways - math.log(2.0), 0.0)


@kernel()
def insert_in_order(items: Ints, keys: Floats, filled: int | np.int64, item: int, key: float) -> None:
    """Add an item to the first `filled`, which are in order of their keys. It compiles faster than argsort."""
    place = int(filled)
    while place > 0 and keys[place - 1] > key:
        items[place], keys[place] = items[place - 1], keys[place - 1]
        place -= 1
    items[place], keys[place] = item, key
