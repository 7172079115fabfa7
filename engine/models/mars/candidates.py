"""Kernels that pick a parent's best candidate from its scan."""

from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...types import Floats, Ints
from ..evidence import insert_in_order, set_cost
from .grid import Grid
from .scan import CROSS, DOWN_DOT, DOWN_NORM, DOWN_RAW, ROWS, UP_DOT, UP_NORM, UP_RAW, Scan

PAIR, STRAIGHT, STEP_UP, STEP_DOWN, GAPS, LEVELS = range(6)
# A candidate is already in the model when less than this share of its squared length is left.
TOLERANCE = 1e-9


class Prices(NamedTuple):
    """The fall in squared error that a candidate must pay for a knot, and for each parameter of a set.

    A column's gains are first divided by its design effect.
    """

    knot: float
    parameter: float
    design_effects: Floats


class TermCandidate(NamedTuple):
    """`score` is the `gain` in squared error less the price. `place` is a slot, or the size of a set.

    A set is the `place` lowest of `rank_levels`, or with a negative `place` the highest.
    """

    score: float
    gain: float
    kind: int
    column: int
    place: int


@kernel()
def best_candidate(grid: Grid, scan: Scan, steps: bool, vectors: int, end_span: int, prices: Prices) -> TermCandidate:
    best = TermCandidate(-np.inf, 0.0, PAIR, -1, 0)
    for column in range(len(grid.mode)):
        if scan.open[column]:
            effect = prices.design_effects[column]
            if grid.is_category[column]:
                found = _best_set(grid, scan, column, vectors, end_span, effect * prices.parameter)
            else:
                found = _best_number(grid, scan, column, steps, end_span, effect * prices.knot)
            best = _better(best, TermCandidate(found.score / effect, found.gain, found.kind, column, found.place))
    return best


@kernel()
def _best_number(grid: Grid, scan: Scan, column: int, steps: bool, end_span: int, price: float) -> TermCandidate:
    """The best of a number's missing cells, its straight line, and the hinge pair or the steps at each knot."""
    best = TermCandidate(-np.inf, 0.0, PAIR, column, 0)
    sums, missing = scan.sums, grid.start[column + 1] - 1
    if end_span <= sums[missing, ROWS] <= len(scan.rows) - end_span:
        gain = _gain(sums[missing, UP_DOT], sums[missing, UP_NORM], sums[missing, UP_RAW])
        best = _better(best, TermCandidate(gain, gain, GAPS, column, missing))
    varies = False
    for slot in range(grid.start[column], missing):
        if not scan.usable[slot]:
            continue
        varies = True
        up = _gain(sums[slot, UP_DOT], sums[slot, UP_NORM], sums[slot, UP_RAW])
        down = _gain(sums[slot, DOWN_DOT], sums[slot, DOWN_NORM], sums[slot, DOWN_RAW])
        kind, gain = (STEP_UP if up >= down else STEP_DOWN) if steps else PAIR, max(up, down)
        if not steps and min(up, down) > 0:
            ratio = sums[slot, CROSS] / sums[slot, UP_NORM]
            dot = sums[slot, DOWN_DOT] - ratio * sums[slot, UP_DOT]
            norm = sums[slot, DOWN_NORM] - ratio * sums[slot, CROSS]
            gain = max(gain, up + _gain(dot, norm, sums[slot, DOWN_RAW] + ratio * ratio * sums[slot, UP_RAW]))
        best = _better(best, TermCandidate(gain - price, gain, kind, column, slot))
    if varies and not steps:
        slot = grid.middle[column]
        norm = sums[slot, UP_NORM] + sums[slot, DOWN_NORM] - 2 * sums[slot, CROSS]
        gain = _gain(sums[slot, UP_DOT] - sums[slot, DOWN_DOT], norm, sums[slot, UP_RAW] + sums[slot, DOWN_RAW])
        # Where a knot adds nothing but rounding, the plain line wins.
        best = _better(best, TermCandidate(gain * (1 + 1e-7), gain, STRAIGHT, column, slot))
    return best


@kernel()
def _gain(dot: float, norm: float, raw: float) -> float:
    return dot * dot / norm if norm > TOLERANCE * raw and raw > 0 else 0.0


@kernel()
def _better(best: TermCandidate, other: TermCandidate) -> TermCandidate:
    return other if other.gain > 0 and other.score > best.score else best


@kernel()
def rank_levels(sums: Floats, first: int, end: int) -> Ints:
    """The slots of a category that the parent has rows in, by their mean residual."""
    slots, means, filled = np.empty(end - first, np.int64), np.empty(end - first), np.int64(0)
    for slot in range(first, end):
        if sums[slot, ROWS] > 0:
            insert_in_order(slots, means, filled, slot, sums[slot, UP_DOT] / sums[slot, UP_RAW])
            filled += 1
    return slots[:filled]


@kernel()
def _best_set(grid: Grid, scan: Scan, column: int, vectors: int, end_span: int, price: float) -> TermCandidate:
    """The best run of levels from either end of their order, as in a regression tree."""
    first = grid.start[column]
    ranked = rank_levels(scan.sums, first, grid.start[column + 1])
    best = TermCandidate(-np.inf, 0.0, LEVELS, column, 0)
    for direction in (1, -1):
        projections = np.zeros(vectors)
        rows = raw = dot = 0.0
        for size in range(1, len(ranked)):
            slot = ranked[size - 1 if direction == 1 else len(ranked) - size]
            rows += scan.sums[slot, ROWS]
            raw += scan.sums[slot, UP_RAW]
            dot += scan.sums[slot, UP_DOT]
            norm = raw
            for vector in range(1, vectors):
                projections[vector] += scan.levels[vector, grid.first_level[column] + slot - first]
                norm -= projections[vector] ** 2
            if end_span <= rows <= len(scan.rows) - end_span:
                gain = _gain(dot, norm, raw)
                score = gain - price * set_cost(len(ranked), size)
                best = _better(best, TermCandidate(score, gain, LEVELS, column, direction * size))
    return best
