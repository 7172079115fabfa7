"""Kernels that peel a box. Each row leaves the histograms once, so a whole trajectory costs about two passes."""

import math
from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...types import Bools, Floats, Ints
from ..evidence import insert_in_order, set_cost

# What each row brings to a histogram: 1, its worth in real rows, its weight, and weight times target.
COUNT, ROWS, WEIGHT, TOTAL = range(4)
LOOK_AHEAD, PER_ROW, MEAN = range(3)
LOW, HIGH, GAPS = range(3)
NEVER = 2**31 - 1


class PeelingGoal(NamedTuple):
    """Peel a share `alpha` at a time, keeping `least_rows` rows and a weighted target sum of `least_total`."""

    alpha: float
    least_rows: float
    least_total: float
    criterion: int
    binary: bool


class Sums(NamedTuple):
    rows: float
    weight: float
    total: float


@kernel()
def histogram(codes: Ints, start: Ints, members: Ints, amounts: Floats, sign: float, table: Floats) -> None:
    """Add the `members` to each column's histogram, or with a negative `sign` take them out."""
    for row in members:
        rows, weight, total = sign * amounts[row, ROWS], sign * amounts[row, WEIGHT], sign * amounts[row, TOTAL]
        for column in range(codes.shape[1]):
            slot = np.uint64(start[column] + codes[row, column])
            table[slot, COUNT] += sign
            table[slot, ROWS] += rows
            table[slot, WEIGHT] += weight
            table[slot, TOTAL] += total


@kernel()
def peel(
    codes: Ints, start: Ints, is_category: Bools, members: Ints, amounts: Floats, goal: PeelingGoal, peeled_at: Ints
) -> int:
    """Peel until nothing more may go, noting in `peeled_at` the step, from 1, that takes each slot.

    `members` is used up. Returns the number of steps.
    """
    table = np.zeros((start[-1], 4))
    histogram(codes, start, members, amounts, 1.0, table)
    order, keys = np.empty(start[-1], np.int64), np.empty(start[-1])
    leaving = np.empty(len(members), np.int64)
    inside, step = len(members), 0
    while True:
        box, variance = _describe(table, start[1], members[:inside], amounts, goal.binary)
        best_score, best_column, best_face, best_depth = -np.inf, -1, 0, 0
        for column in range(len(is_category) if variance > 0 else 0):
            for face in range(1 if is_category[column] else 3):
                filled = _line_up(table, start, column, is_category[column], face, order, keys)
                score, depth = _judge_face(table, order[:filled], box, variance, goal, is_category[column])
                if score > best_score:
                    best_score, best_column, best_face, best_depth = score, column, face, depth
        if best_column < 0:
            return step
        step += 1
        filled = _line_up(table, start, best_column, is_category[best_column], best_face, order, keys)
        first, missing = start[best_column], start[best_column + 1] - 1
        for slot in order[:best_depth]:
            peeled_at[slot] = step
        if not is_category[best_column] and best_face != GAPS:
            # The limit goes half way across any empty stretch.
            last = order[best_depth - 1]
            following = order[best_depth] if best_depth < filled else (2 * missing if best_face == LOW else -2)
            middle = min(max((last + following) // 2 + 1, first), missing)
            for slot in range(first if best_face == LOW else middle, middle if best_face == LOW else missing):
                peeled_at[slot] = min(peeled_at[slot], step)
        if table[missing, COUNT] == 0:  # Nothing shows that a row without this value belongs in the box.
            peeled_at[missing] = min(peeled_at[missing], step)
        kept = left = 0
        for row in members[:inside]:
            stays = peeled_at[first + codes[row, best_column]] > step
            members[kept] = leaving[left] = row
            kept += stays
            left += not stays
        histogram(codes, start, leaving[:left], amounts, -1.0, table)
        inside = kept


@kernel()
def _describe(table: Floats, slots: int, members: Ints, amounts: Floats, binary: bool) -> tuple[Sums, float]:
    """The box's sums, from the first column's histogram, and its target's variance: 0 if that is constant."""
    rows = weight = total = 0.0
    for slot in range(slots):
        rows, weight, total = rows + table[slot, ROWS], weight + table[slot, WEIGHT], total + table[slot, TOTAL]
    mean = total / weight
    if binary:
        return Sums(rows, weight, total), mean * (1 - mean) if 1e-9 < mean < 1 - 1e-9 else 0.0
    # The variance only prices sets of levels, so a few hundred rows tell it well enough.
    squares = sampled = 0.0
    for row in members[:: 1 + len(members) // 500]:
        squares += (amounts[row, TOTAL] - mean * amounts[row, WEIGHT]) ** 2 / amounts[row, WEIGHT]
        sampled += amounts[row, WEIGHT]
    return Sums(rows, weight, total), squares / sampled if squares > 1e-18 * sampled else 0.0


@kernel()
def _line_up(table: Floats, start: Ints, column: int, is_category: bool, face: int, order: Ints, keys: Floats) -> int:
    """Put a face's occupied slots into `order` as they would be peeled: levels go lowest mean first."""
    first, missing, filled = start[column], start[column + 1] - 1, np.int64(0)
    if is_category:
        for slot in range(first, missing + 1):
            if table[slot, COUNT] > 0:
                insert_in_order(order, keys, filled, slot, table[slot, TOTAL] / table[slot, WEIGHT])
                filled += 1
    elif face == GAPS:
        order[0] = missing
        filled += table[missing, COUNT] > 0
    else:
        for place in range(missing - first):
            slot = order[filled] = first + place if face == LOW else missing - 1 - place
            filled += table[slot, COUNT] > 0
    return int(filled)


@kernel()
def _judge_face(
    table: Floats, order: Ints, box: Sums, variance: float, goal: PeelingGoal, is_category: bool
) -> tuple[float, int]:
    """A face's merit, and how many of its slots one peel takes. Tied rows leave together.

    LOOK_AHEAD rates a face by the chi-squared of its best cut at any depth, less the cost of choosing among
    levels. A thin slice holds too few rare rows to tell a real slope from noise, but the whole face does not.
    """
    rows = weight = total = 0.0
    mean, merit, depth, slice_depth = box.total / box.weight, -np.inf, 0, 0
    for place in range(len(order)):
        slot = order[place]
        rows, weight, total = rows + table[slot, ROWS], weight + table[slot, WEIGHT], total + table[slot, TOTAL]
        remaining = box.weight - weight
        if box.rows - rows < goal.least_rows or box.total - total < goal.least_total or remaining <= 1e-9 * box.weight:
            break
        excess = mean * weight - total
        if goal.criterion == LOOK_AHEAD:
            spread = variance
            if goal.binary:  # A third of the way to the smaller side's rate follows the likelihood ratio closely.
                rate = mean + (excess / remaining if remaining < weight else -excess / weight) / 3
                spread = rate * (1 - rate)
            score = excess * abs(excess) * box.weight / (spread * weight * remaining)
            if is_category and score > merit:
                score -= 2 * set_cost(len(order), place + 1)
            if score > merit:
                merit, depth = score, place + 1
        else:
            merit, depth = excess / remaining / (weight if goal.criterion == PER_ROW else 1.0), place + 1
        if slice_depth == 0 and rows >= math.floor(goal.alpha * box.rows):
            slice_depth = place + 1
            if goal.criterion != LOOK_AHEAD:
                break
    return merit, min(depth, slice_depth) if slice_depth else depth


@kernel()
def tally_exits(
    codes: Ints, start: Ints, columns: Ints, members: Ints, amounts: Floats, peeled_at: Ints, steps: int
) -> Floats:
    """Row k holds the sums of `amounts`, then of weight × target², over the members still inside after k steps."""
    sums = np.zeros((steps + 1, 5))
    for row in members:
        last = steps
        for column in columns:
            last = min(last, peeled_at[start[column] + codes[row, column]] - 1)
        for amount in range(4):
            sums[last, amount] += amounts[row, amount]
        sums[last, 4] += amounts[row, TOTAL] ** 2 / amounts[row, WEIGHT]
    for step in range(steps - 1, -1, -1):
        for amount in range(5):
            sums[step, amount] += sums[step + 1, amount]
    return sums


@kernel()
def sort_out(codes: Ints, start: Ints, columns: Ints, members: Ints, allowed: Bools) -> Ints:
    """For each member: -1 if it is in the box, the one slot that keeps it out, or -2 if there are more."""
    verdicts = np.empty(len(members), np.int64)
    for member in range(len(members)):
        misses = culprit = 0
        for column in columns:
            slot = start[column] + codes[members[member], column]
            outside = not allowed[slot]
            misses += outside
            culprit += outside * slot
        verdicts[member] = culprit if misses == 1 else -1 - (misses > 1)
    return verdicts
