"""How much less rows tell when they weigh unequally or come in groups. Weights are a survey's, never frequencies."""

import numpy as np
from scipy import sparse
from scipy.special import ndtri, stdtrit

from ..types import Floats, Ints
from .counts import Amount, ratio
from .scored import Scored

CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2
Z = float(ndtri(1 - TAIL))
# Fewer independent cases say too little about others to give an interval.
LEAST_UNITS = 5


def effective_size(weights: Floats) -> float:
    """Kish's: the number of equal weights that would tell as much."""
    return ratio(weights.sum() ** 2, weights @ weights)


def by_unit(scored: Scored, values: Floats) -> Floats:
    """Summed over each group."""
    return values if scored.groups is None else np.bincount(scored.unit_of, values).astype(float)


def cross_products(scored: Scored, bins: Ints, width: int, values: Floats) -> Floats:
    """For each pair of bins, the product of a unit's sums of `values` in the two, summed over the units."""
    if scored.groups is None:
        return np.diag(np.bincount(bins, values**2, minlength=width))
    sums = sparse.csr_array((values, (scored.unit_of, bins)), shape=(scored.unit_of.max() + 1, width))
    return (sums.T @ sums).toarray()


def sum_of_squares(factors: Floats, products: Floats) -> Floats:
    """Each row of `factors` combines a unit's bins into one number. The sum of its squares, from `cross_products`."""
    return np.maximum(((factors @ products) * factors).sum(axis=-1), 0)


def group_effect(measured: Amount, rows: Amount, groups: Amount) -> Amount:
    """By what factor groups raise a variance, from the factor `measured` and the effective numbers of rows and groups.

    Few groups measure it poorly, which Student's t allows for (Korn and Graubard, 1998). That allowance ends where each
    group counts as one row, as it also does where nothing could be measured.
    """

    def allowance(size: Amount) -> Amount:
        freedom = np.maximum(size - 1, 0.1)
        return stdtrit(freedom, 1 - TAIL) ** 2 * size / freedom

    effect = np.maximum(measured, 1) * ratio(allowance(groups), allowance(rows))
    return np.fmax(np.fmin(effect, np.fmax(ratio(rows, groups), measured)), 1)
