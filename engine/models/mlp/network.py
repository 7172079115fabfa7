"""A network as plain arrays, and its forward pass."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit

from ...storable import storable
from ...types import Floats
from ..affine import weighted_sums
from ..design import Inputs

# Named as in Keras.
ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {
    "relu": lambda sums: np.maximum(sums, 0, out=sums),
    "tanh": np.tanh,
    "sigmoid": expit,
    "silu": lambda sums: sums * expit(sums),
}


@storable("mlp-network")
@dataclass(frozen=True, eq=False)
class Network:
    """Each of `layers` has a line per unit: its weight on each unit of the layer before, and then its bias."""

    layers: tuple[Floats, ...]
    activation: str

    def __post_init__(self) -> None:
        joined = all(after.shape[1:] == (len(before) + 1,) for before, after in pairwise(self.layers))
        if self.activation not in ACTIVATIONS or not self.layers or len(self.layers[-1]) != 1 or not joined:
            raise ValueError("The layers do not form a network.")

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of inputs, and of units in each hidden layer."""
        return tuple(layer.shape[1] - 1 for layer in self.layers)

    def output(self, inputs: Inputs) -> Floats:
        """The last unit before any sigmoid."""
        for layer in self.layers[:-1]:
            units = ACTIVATIONS[self.activation](weighted_sums(inputs, layer)).astype(np.float32, copy=False)
            inputs = Inputs(units, np.arange(len(units)), inputs.slots[:0], len(units))
        return weighted_sums(inputs, self.layers[-1])[0]


@storable("mlp-history")
@dataclass(frozen=True, eq=False)
class History:
    """Mean loss by epoch, without penalties. There is no validation loss without early stopping.

    The weights that were kept are those after `best_epoch`, which counts from 1.
    """

    training: Floats
    validation: Floats
    best_epoch: int
