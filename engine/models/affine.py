"""Weighted sums of a design's inputs, rounded the same way whichever rows are summed together.

A matrix product does not promise that, and a row scored later could then land on the other side of a threshold.
`weights` has a line for each sum: one weight for each input, and then the intercept.
"""

import numpy as np
from numpy.typing import NDArray

from ..compiled import kernel
from ..types import Floats
from .design import Inputs

Singles = NDArray[np.float32]

# Rows handled together: enough for vector instructions, and few enough to stay in the processor's cache.
BLOCK = 512


def weighted_sums(inputs: Inputs, weights: Floats) -> Singles:
    """One line for each line of `weights`, and one column for each row."""
    if weights.ndim != 2 or weights.shape[1] != inputs.width + 1:
        raise ValueError("The weights do not match the inputs.")
    sums = np.empty((len(weights), inputs.dense.shape[1]), dtype=np.float32)
    _fill_sums(inputs, np.array(weights, dtype=np.float32, order="C"), sums)
    return sums


@kernel()
def _fill_sums(inputs: Inputs, weights: Singles, sums: Singles) -> None:
    for start in range(0, sums.shape[1], BLOCK):
        for line in range(len(weights)):
            sum_block(inputs, weights[line], start, sums[line, start : start + BLOCK])


@kernel()
def sum_block(inputs: Inputs, weights: Singles, start: int, total: Singles) -> None:
    """One sum for the rows from `start` on. Zero weights cost nothing."""
    stop = start + len(total)
    for i in range(len(total)):
        total[i] = weights[inputs.width]
    for k in range(len(inputs.dense)):
        weight = weights[inputs.dense_at[k]]
        if weight != 0:
            values = inputs.dense[k, start:stop]
            for i in range(len(total)):
                total[i] += weight * values[i]
    for k in range(len(inputs.slots)):
        slots = inputs.slots[k, start:stop]
        for i in range(len(total)):
            if slots[i] < inputs.width:
                total[i] += weights[slots[i]]
