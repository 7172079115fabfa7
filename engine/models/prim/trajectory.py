"""A box's peeling trajectory as it is kept with the model, and the choice of a step along it."""

from dataclasses import dataclass, replace

import numpy as np

from ...storable import storable
from ...types import Floats, Ints
from ..rules import Condition, merge

# `box_sizes` counts rows per this many training rows, which means the same to a model fitted on fewer.
PER = 1_000_000


@storable("prim-trajectory")
@dataclass(frozen=True, eq=False)
class Trajectory:
    """Step 0 holds every row that earlier boxes left, and step k adds the limit `peels[k - 1]`.

    By step: the real training `rows` inside, their share of all as `support`, and their weighted `mean`.
    `coverage` is their share of all the rows sought, for classes. `held_out` is the mean, with its standard
    `error`, that boxes of that size reached on rows they were not peeled on. `chosen` is the step that the
    box was made from, or 0 if no step was worth a box.
    """

    peels: tuple[Condition, ...]
    rows: Ints
    support: Floats
    mean: Floats
    coverage: Floats | None
    held_out: Floats | None
    error: Floats | None
    chosen: int

    def conditions(self, step: int) -> tuple[Condition, ...]:
        return merge(self.peels[:step])

    def times(self, unit: float) -> "Trajectory":
        """The same steps for a target multiplied by `unit`."""
        held_out, error = (None if values is None else values * unit for values in (self.held_out, self.error))
        return replace(self, mean=self.mean * unit, held_out=held_out, error=error)


def sizes_of(support: Floats) -> Ints:
    """The entry of `box_sizes` for each step."""
    return np.maximum(np.rint(support * PER), 1).astype(int)


def step_of_size(rows: Floats, all_rows: int, size: int, tie: int) -> int:
    """The step nearest to `size`, or `tie` further among those of its size: a step may peel synthetic rows alone."""
    nearest = 1 + int(nearest_steps(rows[1:], np.array([size / PER * all_rows]))[0])
    sizes = sizes_of(rows / all_rows)
    alike = 1 + np.flatnonzero(sizes[1:] == sizes[nearest])
    return int(alike[min(tie, len(alike) - 1)])


def nearest_steps(sizes: Floats, wanted: Floats) -> Ints:
    """The step whose size is the nearest, as a ratio, to each one wanted."""
    return np.abs(np.log(np.maximum(sizes, 1e-12)) - np.log(np.maximum(wanted, 1e-12))[:, None]).argmin(axis=1)


def mean_and_error(weight: Floats, total: Floats, squares: Floats) -> tuple[Floats, Floats]:
    """By step, from its sums. The variance leans a little on step 0's, so that a tiny pure box is not certain."""
    mean = np.divide(total, weight, out=np.full(len(weight), total[0] / weight[0]), where=weight > 0)
    scatter = np.maximum(squares - mean * total, 0)
    variance = (scatter + 4 * scatter[0] / weight[0]) / (weight + 3)
    return mean, np.sqrt(variance / np.maximum(weight, 1e-12))


def choose_step(mean: Floats, error: Floats, one_error: bool) -> int:
    """The step with the highest mean, or the largest box within a standard error of the surest high mean."""
    if len(mean) == 1:
        return 0
    if not one_error:
        return 1 + int(np.argmax(mean[1:]))
    best = 1 + int(np.argmax((mean - error)[1:]))
    return 1 + int(np.argmax(mean[1:] >= mean[best] - error[best]))
