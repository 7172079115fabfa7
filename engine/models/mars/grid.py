"""The candidate knots, and each row's place among them."""

from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...progress import Monitor
from ...types import Bools, Floats, Ints
from ..evidence import landmarks, locate
from ..schema import Schema


class Grid(NamedTuple):
    """Column v owns the slots from `start[v]` to `start[v + 1]`, of which the last holds its missing cells.

    A category has a slot per level. A number's slot runs from its `knot` up to the next, and `middle[v]`
    is the one with the median. Row i's cells are the entries from `row_start[i]` to `row_start[i + 1]`:
    each a `slot` and an `offset` above the knot. Cells right on the knot of the commonest slot, `mode[v]`,
    are left out and recovered by subtraction, so a column that is mostly zero costs little.
    `first_level[v]` numbers the slots of categories alone.
    """

    start: Ints
    is_category: Bools
    first_level: Ints
    knot: Floats
    middle: Ints
    mode: Ints
    row_start: Ints
    slot: Ints
    offset: Floats


def build_grid(X: Floats, real: int, rare: Ints | None, schema: Schema, most_knots: int, monitor: Monitor) -> Grid:
    """Knots are values of the first `real` rows; any others are synthetic."""
    slots = np.empty(X.shape, dtype=np.uint32, order="F")
    knots, start, middle, mode = [], [0], [], []
    for position, feature in enumerate(schema.features):
        monitor.report(0)
        column = X[:, position]
        if feature.levels is None:
            own = landmarks(column[:real], None if rare is None else rare[rare < real], most_knots)
            least = np.fmin.reduce(column)
            own = own if np.isnan(least) else np.union1d(own, least)
        else:
            own = np.arange(len(feature.levels), dtype=float)
        places = locate(column, own)
        slots[:, position] = start[-1] + places
        counts = np.bincount(places, minlength=len(own) + 1)
        middle.append(start[-1] + np.searchsorted(np.cumsum(counts), counts[:-1].sum() / 2))
        mode.append(start[-1] + counts.argmax())
        knots.append(np.append(own, 0.0))
        start.append(start[-1] + len(counts))
    is_category = np.array([feature.is_category for feature in schema.features])
    first_level = np.append(0, np.cumsum(np.diff(start) * is_category))
    knot, modes = np.concatenate(knots), np.array(mode)
    row_start, slot, offset = np.zeros(len(X) + 1, np.int64), np.empty(X.size, np.uint32), np.empty(X.size)
    _list_cells(np.ascontiguousarray(X.T), slots.T, knot, modes, row_start, slot, offset)
    return Grid(np.array(start), is_category, first_level, knot, np.array(middle), modes, row_start, slot, offset)


@kernel()
def _list_cells(
    columns: Floats, slots: Ints, knot: Floats, mode: Ints, row_start: Ints, slot: Ints, offset: Floats
) -> None:
    filled = 0
    for row in range(columns.shape[1]):
        for column in range(columns.shape[0]):
            value, place = columns[column, row], slots[column, row]
            slot[filled] = place
            offset[filled] = 0.0 if np.isnan(value) else value - knot[place]
            filled += place != mode[column] or offset[filled] != 0
        row_start[row + 1] = filled
