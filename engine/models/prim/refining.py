"""Mending a peeled box: pasting, and dropping or loosening the limits that add nothing."""

from collections.abc import Iterator

import numpy as np

from ...progress import Monitor
from ...types import Bools, Floats, Ints
from .bins import Bins
from .peeling import COUNT, TOTAL, WEIGHT
from .pool import Pool

_NEARLY_ALL = 0.95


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


def simplify(pool: Pool, allowed: Bools, least_evidence: float, binary: bool, monitor: Monitor) -> Bools:
    """Give up whatever shuts out rows that are not `least_evidence` standard errors below the box."""
    whole = pool.sums()
    variance = None if binary else whole[-1] / whole[WEIGHT] - (whole[TOTAL] / whole[WEIGHT]) ** 2
    allowed = allowed.copy()
    _drop_limits(pool, allowed, least_evidence, variance, monitor)
    _loosen_limits(pool, allowed, least_evidence, variance, monitor)
    return allowed


def _drop_limits(pool: Pool, allowed: Bools, least_evidence: float, variance: float | None, monitor: Monitor) -> None:
    """Weakest first, since of two limits that say the same, one is needed once the other has gone."""
    bins = pool.bins
    while len(limits := list(_limits(bins, allowed))) > 1:
        monitor.report(0)
        box, near = _survey(pool, allowed)
        evidence = _contrast(box, np.array([near[slots].sum(axis=0) for slots in limits]), variance)
        if evidence.min() >= least_evidence:
            return
        allowed[limits[evidence.argmin()]] = True
        for own in map(bins.slots, bins.limited(allowed)):
            if allowed[own][:-1].all() and near[own][-1, COUNT] == 0:
                allowed[own] = True


def _loosen_limits(pool: Pool, allowed: Bools, least_evidence: float, variance: float | None, monitor: Monitor) -> None:
    """Move each limit out to where the target falls most clearly, if the rows on the way are like the box's.

    Peeling runs on past a sharp edge, as chance always offers a slightly higher mean inside it.
    """
    box, near = _survey(pool, allowed)
    for slots in list(_faces(pool.bins, allowed, near)):
        monitor.report(0)
        added = np.vstack([np.zeros(len(box)), np.cumsum(near[slots], axis=0)])
        depth = int(_contrast(box + added, added[-1] - added, variance).argmax())
        if depth and _contrast(box, added[depth], variance) < least_evidence:
            allowed[slots[:depth]] = True
            box, near = _survey(pool, allowed)


def without_slivers(pool: Pool, allowed: Bools) -> Bools:
    """Where nearly all of a box lacks a number, say so, rather than keep a narrow range for a row or two."""
    allowed, bins = allowed.copy(), pool.bins
    inside = pool.members[pool.verdicts(allowed) == -1]
    for column in bins.limited(allowed):
        own = allowed[bins.slots(column)]
        if not bins.is_category[column] and np.mean(pool.codes[inside, column] == len(own) - 1) > _NEARLY_ALL:
            own[:-1] = False
    return allowed


def _survey(pool: Pool, allowed: Bools) -> tuple[Floats, Floats]:
    """The sums of the rows in the box, and by slot of the rows that only that slot keeps out."""
    verdicts = pool.verdicts(allowed)
    close = verdicts > -2
    slots, amounts = verdicts[close] + 1, pool.amounts[pool.members[close]]
    sums = np.column_stack([np.bincount(slots, amount, len(allowed) + 1) for amount in amounts.T]).astype(float)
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


def _limits(bins: Bins, allowed: Bools) -> Iterator[Ints]:
    """The slots that each limit shuts out. Missing cells count as a limit only where they are the column's one."""
    for column in bins.limited(allowed):
        if bins.is_category[column]:
            yield _shut_out(bins, column, allowed)
        else:
            sides = _sides(bins, column, allowed)
            yield from sides if len(sides) == 1 else (side for side in sides if side[0] < bins.start[column + 1] - 1)


def _contrast(box: Floats, others: Floats, variance: float | None) -> Floats:
    """By how many standard errors the box's mean exceeds the others'. Classes bring their own variance."""
    weight, other_weight = box[..., WEIGHT], others[..., WEIGHT]
    with np.errstate(divide="ignore", invalid="ignore"):
        rate = (box[..., TOTAL] + others[..., TOTAL]) / (weight + other_weight)
        spread = np.maximum(rate * (1 - rate) if variance is None else variance, 1e-300)
        gap = box[..., TOTAL] / weight - others[..., TOTAL] / other_weight
        return np.where(others[..., COUNT] > 0, gap / np.sqrt(spread * (1 / weight + 1 / other_weight)), -np.inf)
