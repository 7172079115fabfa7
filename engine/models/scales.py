"""Keeps targets, weights and columns in the range where their squares and products are ordinary numbers."""

import numpy as np

from ..errors import InputError
from ..magnitudes import unit_of
from ..types import Floats

LARGEST_TARGET = 1e300
# A lighter row would be lost to rounding in a sum, and leave a node or a class that weighs nothing.
LEAST_WEIGHT = 1e-9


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
