"""The fixed-size arrays that the compiled training loop reads and writes."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...compiled import kernel
from ...types import Floats, Ints
from ..affine import Singles
from ..standardised import Examples
from .network import Network

# One call of the loop is at most this many input cells, and this many multiplications forwards.
CELLS_PER_CALL = 2**20
PRODUCTS_PER_CALL = 2**30
# Adam's update of every weight takes as long as about this many rows do, however small the batch.
STEP_ROWS = 300


@dataclass(frozen=True)
class Shape:
    """All that a compiled loop depends on. `inputs` is padded, since folds may differ by a rare level or two."""

    inputs: int
    hidden: tuple[int, ...]
    activation: str
    batch_size: int
    classification: bool

    @classmethod
    def of(cls, network: Network, batch_size: int, classification: bool) -> "Shape":
        width, *hidden = network.sizes
        step = max(32, 2 ** (width.bit_length() - 3))
        return cls(
            step * max(math.ceil(width / step), 1), tuple(hidden), network.activation, batch_size, classification
        )

    @property
    def size(self) -> int:
        return sum((before + 1) * units for before, units in self._layers)

    @property
    def batches_per_call(self) -> int:
        """Few enough to take a fraction of a second, since a fit can be cancelled only between calls."""
        affordable = PRODUCTS_PER_CALL // (self.size * (self.batch_size + STEP_ROWS))
        return max(min(CELLS_PER_CALL // self.inputs // self.batch_size, affordable), 1)

    @property
    def _layers(self) -> list[tuple[int, int]]:
        return list(pairwise((self.inputs, *self.hidden, 1)))

    def split(self, vector: Any) -> list[Any]:
        """Views of a vector of all weights as Keras holds them: each layer's kernel, and then its biases."""
        arrays, start = [], 0
        for before, units in self._layers:
            middle = start + before * units
            arrays += [vector[start:middle].reshape(before, units), vector[middle : middle + units]]
            start = middle + units
        return arrays

    def flatten(self, network: Network) -> Singles:
        vector = np.zeros(self.size, dtype=np.float32)
        arrays = self.split(vector)
        for layer, weights, biases in zip(network.layers, arrays[::2], arrays[1::2], strict=True):
            weights[: layer.shape[1] - 1], biases[:] = layer[:, :-1].T, layer[:, -1]
        return vector

    def network(self, vector: Floats, width: int) -> Network:
        """The network of a vector of weights, for `width` real inputs."""
        # A penalty leaves unused weights so tiny that arithmetic on them is slow.
        arrays = self.split(np.where(np.abs(vector) < 1e-12, 0, vector))
        arrays[0] = arrays[0][:width]
        layers = zip(arrays[::2], arrays[1::2], strict=True)
        return Network(tuple(np.column_stack([weights.T, biases]) for weights, biases in layers), self.activation)


class State(NamedTuple):
    """The weights, their moving average, and Adam's memory."""

    weights: Any
    average: Any
    steps: Any
    momentum: Any
    velocity: Any

    @classmethod
    def start(cls, weights: Singles) -> "State":
        return cls(weights, weights, np.int32(0), np.zeros_like(weights), np.zeros_like(weights))


class Steering(NamedTuple):
    """`averaging` is the newest weights' share in the moving average. The penalties have one value per weight."""

    learning_rate: np.float32
    averaging: np.float32
    l2: Singles
    l1: Singles


class Batches(NamedTuple):
    """Only the first `used` batches count. Batch i has `rows[i]` real rows, and any others weigh nothing."""

    x: Singles
    y: Singles
    weight: Singles
    rows: Singles
    used: np.int32

    @classmethod
    def empty(cls, shape: Shape) -> "Batches":
        size = (shape.batches_per_call, shape.batch_size)
        x, y, weight, rows = map(_aligned_zeros, ((*size, shape.inputs), size, size, size[:1]))
        return cls(x, y, weight, rows, np.int32(0))

    def filled(self, table: "RowTable", rows: Ints) -> "Batches":
        """These same arrays, overwritten with the given rows."""
        _fill(self.x, self.y, self.weight, self.rows, table, rows)
        return self._replace(used=np.int32(math.ceil(len(rows) / self.y.shape[1])))


class RowTable(NamedTuple):
    """Examples with each row's values side by side, since shuffling visits the rows in any order."""

    dense: Singles
    dense_at: Ints
    slots: Ints
    width: int
    y: Floats
    weight: Floats

    @classmethod
    def of(cls, examples: Examples) -> "RowTable":
        dense, dense_at, slots, width = examples.inputs
        return cls(
            dense.T.copy(), dense_at, slots.T.copy(), width, examples.y, examples.weight / examples.weight.mean()
        )


def _aligned_zeros(shape: tuple[int, ...]) -> Singles:
    """JAX reads an array in place only if it starts on a multiple of 64 bytes."""
    spare = np.zeros(math.prod(shape) + 16, dtype=np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][: math.prod(shape)].reshape(shape)


@kernel()
def _fill(x: Singles, y: Singles, weight: Singles, counts: Singles, table: RowTable, rows: Ints) -> None:
    size = y.shape[1]
    for batch in range((len(rows) + size - 1) // size):
        count = min(size, len(rows) - batch * size)
        counts[batch] = count
        for place in range(count, size):
            weight[batch, place] = 0
        for place in range(count):
            row, cells = rows[batch * size + place], x[batch, place]
            y[batch, place], weight[batch, place] = table.y[row], table.weight[row]
            for j in range(table.width):
                cells[j] = 0
            for k in range(len(table.dense_at)):
                cells[table.dense_at[k]] = table.dense[row, k]
            for k in range(table.slots.shape[1]):
                if table.slots[row, k] < table.width:
                    cells[table.slots[row, k]] = 1
