"""Keeps targets, weights and columns in the range where their squares and products are ordinary numbers."""

import math

import numpy as np

from ..errors import InputError
from ..types import Floats

# Numbers from 1e-15 to 1e15 are used as they are: even in single precision their squares neither overflow nor vanish.
ORDINARY_DIGITS = 15
LARGEST_TARGET = 1e300
# A lighter row would be lost to rounding in a sum, and leave a node or a class that weighs nothing.
LEAST_WEIGHT = 1e-9


def unit_of(values: Floats, digits: int = ORDINARY_DIGITS) -> float:
    """1 if the largest of the values lies within `digits` powers of ten of 1, and otherwise its own power of ten."""
    largest = float(np.fmax(-np.fmin.reduce(values), np.fmax.reduce(values)))
    if not largest > 0 or abs(math.log10(largest)) <= digits:
        return 1.0
    return 10.0 ** max(math.floor(math.log10(largest)), -307)


def target_unit(y: Floats) -> float:
    """The unit that a numeric target is fitted in."""
    if (largest := np.abs(y).max()) > LARGEST_TARGET:
        raise InputError(
            f"The target reaches {largest:.3g}, and past {LARGEST_TARGET:.0e} a prediction could overflow. "
            "If such values stand for unknown ones, leave those rows out; otherwise use a larger unit."
        )
    return unit_of(y)


def relative_weights(weight: Floats) -> Floats:
    """Positive weights with a mean of 1. Only their ratios count, so a penalty means the same whatever their unit."""
    shares = weight / weight.max()
    return np.maximum(shares / shares.mean(), LEAST_WEIGHT)
