"""Takes a network through its batches, one epoch at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from ...types import Ints
from ..standardised import Examples
from .layout import Batches, RowTable, Shape, State, Steering
from .network import Network


@dataclass(frozen=True)
class Recipe:
    """Each batch's mean loss gets `l2` times the sum of squared weights, and `l1` times the sum of the first
    layer's absolute weights. Biases are free. The network's weights are averaged over about `memory` steps.
    """

    batch_size: int
    learning_rate: float
    l2: float
    l1: float
    memory: float


class Trainer:
    def __init__(self, start: Network, examples: Examples, recipe: Recipe) -> None:
        from .backend import training_loop  # Imports Keras, which takes seconds.

        self.rows = len(examples.y)
        self._shape = Shape.of(start, recipe.batch_size, examples.classification)
        self._loop = training_loop(self._shape)
        self._table = RowTable.of(examples)
        # One is filled while the loop runs on the other.
        self._buffers = cycle([Batches.empty(self._shape), Batches.empty(self._shape)])
        self._steering = _steering(self._shape, recipe)
        self._state = State.start(self._shape.flatten(start))

    @property
    def network(self) -> Network:
        return self._shape.network(np.asarray(self._state.average), self._table.width)

    def epoch(self, order: Ints, report: Callable[[float], None]) -> float:
        """Step through the rows in this order, reporting the share done, and return their mean loss on the way."""
        total, loss, rows_per_call = 0.0, 0.0, self._shape.batches_per_call * self._shape.batch_size
        for start in range(0, len(order), rows_per_call):
            report(start / len(order))
            batches = next(self._buffers).filled(self._table, order[start : start + rows_per_call])
            # This waits for the last call, which must be done with its batches before they are filled again.
            total += float(loss)
            self._state, loss = self._loop(self._state, self._steering, batches)
        return (total + float(loss)) / len(order)


def _steering(shape: Shape, recipe: Recipe) -> Steering:
    l2, l1 = np.zeros((2, shape.size), dtype=np.float32)
    for weights in shape.split(l2)[::2]:
        weights[:] = recipe.l2
    shape.split(l1)[0][:] = recipe.l1
    return Steering(np.float32(recipe.learning_rate), np.float32(1 / recipe.memory), l2, l1)
