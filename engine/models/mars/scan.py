"""Kernels that keep, for one parent term, what is needed to judge every candidate product at once.

A candidate c lowers the squared error by (c·r)² / (c·c − Σ (c·q)²), where r is the residual and the q are
an orthonormal basis of the model. All these products are running sums over the slots of the grid, so a
vector costs one pass over the parent's rows however many knots there are, and each q is absorbed once.
"""

from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...types import Bools, Floats, Ints
from .grid import Grid

# The columns of `Scan.sums`. UP is the hinge or step above a slot's knot, and DOWN the one below; for a
# level or for missing cells, UP is its indicator. RAW is c·c, NORM what the model leaves of it, DOT is c·r,
# and CROSS is the product of what the model leaves of the two.
UP_RAW, DOWN_RAW, UP_NORM, DOWN_NORM, UP_DOT, DOWN_DOT, CROSS, ROWS = range(8)
SUMS = 8


class Scan(NamedTuple):
    """A parent's non-zero `rows`, with its `values` and their `weighted` products there.

    `levels[k]` holds the product of vector k with each level's indicator, from which any set's follows.
    `usable` marks the knots that the spans allow, and `open` the columns that the parent may multiply.
    """

    rows: Ints
    values: Floats
    weighted: Floats
    open: Bools
    usable: Bools
    sums: Floats
    levels: Floats


@kernel()
def measure(grid: Grid, scan: Scan, steps: bool, min_span: int, end_span: int) -> None:
    """Start a scan with each candidate's squared length, and mark the usable knots."""
    moments = np.zeros((len(grid.knot), 4))  # Weight, its first two moments about the knot, rows past the knot.
    sums, total = scan.sums, 0.0
    for member in range(len(scan.rows)):
        row, square = scan.rows[member], scan.weighted[member] * scan.values[member]
        total += square
        for cell in range(grid.row_start[row], grid.row_start[row + 1]):
            slot, offset = grid.slot[cell], grid.offset[cell]
            moments[slot, 0] += square
            moments[slot, 1] += square * offset
            moments[slot, 2] += square * offset * offset
            moments[slot, 3] += offset > 0
            sums[slot, ROWS] += 1
    for column in range(len(grid.mode)):
        first, missing = grid.start[column], grid.start[column + 1] - 1
        unlisted_weight, unlisted_rows = total, float(len(scan.rows))
        for slot in range(first, missing + 1):
            unlisted_weight -= moments[slot, 0]
            unlisted_rows -= sums[slot, ROWS]
        if unlisted_rows > 0:
            moments[grid.mode[column], 0] += unlisted_weight
            sums[grid.mode[column], ROWS] += unlisted_rows
        for slot in range(first, missing + 1):
            sums[slot, UP_RAW] = moments[slot, 0]
        if not grid.is_category[column]:
            _square_lengths(grid.knot, moments, sums, first, missing, steps)
            _mark_usable(moments, sums, scan.usable, first, missing, steps, min_span, end_span)
    for slot in range(len(sums)):
        sums[slot, UP_NORM], sums[slot, DOWN_NORM] = sums[slot, UP_RAW], sums[slot, DOWN_RAW]


@kernel()
def _square_lengths(knot: Floats, moments: Floats, sums: Floats, first: int, end: int, steps: bool) -> None:
    """Moments are moved from knot to knot, since expanding (x − t)² about zero would cancel badly."""
    weight = linear = square = 0.0
    for slot in range(end - 1, first - 1, -1):
        gap = knot[slot + 1] - knot[slot]
        square += gap * (2 * linear + gap * weight) + moments[slot, 2]
        linear += gap * weight + moments[slot, 1]
        weight += moments[slot, 0]
        sums[slot, UP_RAW] = weight if steps else square
    weight = linear = square = 0.0
    for slot in range(first, end):
        sums[slot, DOWN_RAW] = weight if steps else square
        gap = knot[slot + 1] - knot[slot]
        weight += moments[slot, 0]
        linear -= moments[slot, 1]
        square += gap * (2 * linear + gap * weight) + moments[slot, 2]
        linear += gap * weight


@kernel()
def _mark_usable(
    moments: Floats, sums: Floats, usable: Bools, first: int, end: int, steps: bool, min_span: int, end_span: int
) -> None:
    """A knot needs `end_span` rows on each side that has any, and `min_span` rows since the previous one."""
    known = 0.0
    for slot in range(first, end):
        known += sums[slot, ROWS]
    below, previous = 0.0, -np.inf
    for slot in range(first, end):
        here = sums[slot, ROWS]
        above = known - below if steps else known - below - here + moments[slot, 3]
        if here > 0 and above >= end_span and (below >= end_span or below == 0) and below - previous >= min_span:
            usable[slot], previous = True, below
        below += here


@kernel()
def absorb(grid: Grid, scan: Scan, steps: bool, vectors: Floats, shares: Floats, first: int, end: int) -> None:
    """Take in `vectors[first:end]`, two to a pass over the rows.

    Vector 0 is the target, and the rest are the orthonormal basis. The residual is `shares` · `vectors`.
    """
    table = np.empty((len(grid.knot), 4))
    ups = np.empty(len(grid.knot))
    for index in range(first, end, 2):
        totals = _tabulate(grid, scan, vectors[index], vectors[min(index + 1, end - 1)], table)
        for lane in range(min(2, end - index)):
            vector = index + lane
            for column in range(len(grid.mode)):
                if scan.open[column]:
                    _absorb_column(grid, scan, steps, column, table, lane, totals[lane], vector, shares[vector], ups)


@kernel(fastmath={"contract"})
def _tabulate(grid: Grid, scan: Scan, one: Floats, other: Floats, table: Floats) -> tuple[float, float]:
    """Per slot, the parent's product with two vectors, plain and times the offset. Returns the two totals."""
    flat = table.reshape(-1)
    for place in range(len(flat)):
        flat[place] = 0.0
    slots, offsets, row_start = grid.slot, grid.offset, grid.row_start
    one_total = other_total = 0.0
    for member in range(len(scan.rows)):
        row = scan.rows[member]
        a, b = scan.weighted[member] * one[row], scan.weighted[member] * other[row]
        one_total += a
        other_total += b
        # Unsigned positions spare numba its check for negative ones.
        for cell in range(np.uint64(row_start[row]), np.uint64(row_start[row + 1])):
            at, offset = np.uint64(slots[cell]) * np.uint64(4), offsets[cell]
            flat[at] += a
            flat[at + np.uint64(1)] += b
            flat[at + np.uint64(2)] += a * offset
            flat[at + np.uint64(3)] += b * offset
    return one_total, other_total


@kernel(inline="always")
def _absorb_column(
    grid: Grid,
    scan: Scan,
    steps: bool,
    column: int,
    table: Floats,
    lane: int,
    total: float,
    vector: int,
    share: float,
    ups: Floats,
) -> None:
    sums, knot = scan.sums, grid.knot
    first, missing = grid.start[column], grid.start[column + 1] - 1
    in_basis = 1.0 if vector > 0 else 0.0
    for slot in range(first, missing + 1):
        total -= table[slot, lane]
    table[grid.mode[column], lane] += total
    if grid.is_category[column]:
        for slot in range(first, missing + 1):
            scan.levels[vector, grid.first_level[column] + slot - first] = table[slot, lane]
            sums[slot, UP_DOT] += share * table[slot, lane]
        return
    sums[missing, UP_NORM] -= in_basis * table[missing, lane] ** 2
    sums[missing, UP_DOT] += share * table[missing, lane]
    step = hinge = 0.0
    for slot in range(missing - 1, first - 1, -1):
        hinge += (knot[slot + 1] - knot[slot]) * step + table[slot, lane + 2]
        step += table[slot, lane]
        ups[slot] = step if steps else hinge
    step = hinge = 0.0
    for slot in range(first, missing):
        up, down = ups[slot], step if steps else hinge
        sums[slot, UP_NORM] -= in_basis * up * up
        sums[slot, DOWN_NORM] -= in_basis * down * down
        sums[slot, UP_DOT] += share * up
        sums[slot, DOWN_DOT] += share * down
        sums[slot, CROSS] -= in_basis * up * down
        step += table[slot, lane]
        hinge += (knot[slot + 1] - knot[slot]) * step - table[slot, lane + 2]
