"""Widening a peeled box: pasting, and dropping the limits that add nothing."""

from collections.abc import Iterator

import numpy as np

from ...progress import Monitor
from ...types import Bools, Floats, Ints
from .bins import Bins
from .peeling import COUNT, TOTAL, WEIGHT
from .pool import Pool


def paste(pool: Pool, allowed: Bools, alpha: float, monitor: Monitor) -> Bools:
    """Push out the face that raises the mean most, by about a share `alpha` of the box, while one does."""
    allowed = allowed.copy()
    while True:
        monitor.report(0)
        box, near = _survey(pool, allowed)
        best_mean, best_slots = box[TOTAL] / box[WEIGHT] + 1e-12, None
        for slots in _faces(pool.bins, allowed, near):
            added = np.cumsum(near[slots], axis=0)
            depth = min(int(np.searchsorted(added[:, COUNT], max(alpha * box[COUNT], 1))), len(slots) - 1)
            mean = (box[TOTAL] + added[depth, TOTAL]) / (box[WEIGHT] + added[depth, WEIGHT])
            if mean > best_mean:
                best_mean, best_slots = mean, slots[: depth + 1]
        if best_slots is None:
            return allowed
        allowed[best_slots] = True


def drop_limits(pool: Pool, allowed: Bools, least_evidence: float, binary: bool, monitor: Monitor) -> Bools:
    """Drop, weakest first, each limit whose shut-out rows are not `least_evidence` standard errors below the box."""
    allowed, bins = allowed.copy(), pool.bins
    whole = pool.sums()
    variance = max(whole[-1] / whole[WEIGHT] - (whole[TOTAL] / whole[WEIGHT]) ** 2, 1e-300)
    while len(limits := list(_limits(bins, allowed, pool))) > 1:
        monitor.report(0)
        box, near = _survey(pool, allowed)
        evidence = [_contrast(box, near[slots].sum(axis=0), None if binary else variance) for slots in limits]
        if min(evidence) >= least_evidence:
            break
        allowed[limits[int(np.argmin(evidence))]] = True
        for column in bins.limited(allowed):
            own = bins.slots(column)
            if allowed[own][:-1].all() and near[own][-1, COUNT] == 0:
                allowed[own] = True
    return allowed


def _survey(pool: Pool, allowed: Bools) -> tuple[Floats, Floats]:
    """The sums of the rows in the box, and by slot of the rows that only that slot keeps out."""
    verdicts = pool.verdicts(allowed)
    close = verdicts > -2
    slots, amounts = verdicts[close] + 1, pool.amounts[pool.members[close]]
    sums = np.column_stack([np.bincount(slots, amount, len(allowed) + 1) for amount in amounts.T])
    return sums[0], sums[1:]


def _sides(bins: Bins, column: int, allowed: Bools) -> list[Ints]:
    """A number's shut-out slots below the box, above it, and of missing cells, each from the box outwards."""
    slots = np.arange(bins.start[column], bins.start[column + 1])
    known, gaps = slots[:-1], slots[-1:]
    inside = known[allowed[known]]
    sides = [known[known < inside[0]][::-1], known[known > inside[-1]]] if len(inside) else [known]
    return [side for side in (*sides, gaps[~allowed[gaps]]) if len(side)]


def _shut_out(bins: Bins, column: int, allowed: Bools) -> Ints:
    return bins.start[column] + np.flatnonzero(~allowed[bins.slots(column)])


def _faces(bins: Bins, allowed: Bools, near: Floats) -> Iterator[Ints]:
    """Each way to widen the box, as slots in the order in which they would join."""
    for column in bins.limited(allowed):
        if bins.is_category[column]:
            slots = _shut_out(bins, column, allowed)
            slots = slots[near[slots, COUNT] > 0]
            sides = [slots[np.argsort(-near[slots, TOTAL] / near[slots, WEIGHT], kind="stable")]]
        else:
            sides = _sides(bins, column, allowed)
        yield from (side for side in sides if near[side, COUNT].any())


def _limits(bins: Bins, allowed: Bools, pool: Pool) -> Iterator[Ints]:
    """The slots that each limit shuts out. Missing cells count as a limit only where they are the column's one."""
    for column in bins.limited(allowed):
        if bins.is_category[column]:
            yield _shut_out(bins, column, allowed)
        else:
            sides = _sides(bins, column, allowed)
            yield from sides if len(sides) == 1 else (side for side in sides if side[0] < bins.start[column + 1] - 1)


def _contrast(box: Floats, others: Floats, variance: float | None) -> float:
    """By how many standard errors the box's mean exceeds the others'. Classes bring their own variance."""
    if others[COUNT] == 0:
        return -np.inf
    if variance is None:
        rate = (box[TOTAL] + others[TOTAL]) / (box[WEIGHT] + others[WEIGHT])
        variance = max(rate * (1 - rate), 1e-300)
    gap = box[TOTAL] / box[WEIGHT] - others[TOTAL] / others[WEIGHT]
    return float(gap / np.sqrt(variance * (1 / box[WEIGHT] + 1 / others[WEIGHT])))
