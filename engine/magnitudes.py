"""The power of ten to work in, where numbers are so large or small that their squares would be lost."""

import math

import numpy as np

from .types import Floats

# Numbers from 1e-15 to 1e15 are used as they are: even in single precision their squares neither overflow nor vanish.
ORDINARY_DIGITS = 15


def unit_of(values: Floats, digits: int = ORDINARY_DIGITS) -> float:
    """1 if the largest of the values lies within `digits` powers of ten of 1, and otherwise its own power of ten."""
    largest = float(np.fmax(-np.fmin.reduce(values), np.fmax.reduce(values)))
    if not largest > 0 or abs(math.log10(largest)) <= digits:
        return 1.0
    return 10.0 ** max(math.floor(math.log10(largest)), -307)
