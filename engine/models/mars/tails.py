"""Caps for columns in which a few rows lie far out.

A hinge grows without limit, so those rows would decide its length, its ridge and its gain, and the bend that all the
other rows ask for would never be found.
"""

import numpy as np
from scipy.special import xlogy

from ...types import Floats
from ...wording import short_decimal_between
from ..rows import TrainingRows

_QUANTILE_ROWS = 20_000
# In widths of a column's middle 80%, counted from its edge: where a cap starts, and how far a row must lie out.
_REACH, _FAR = 0.5, 2.0
# The log-likelihood ratio at which the classes are taken to still change beyond a cap.
_CLEAR_CHANGE = 6.0


def tail_caps(rows: TrainingRows) -> Floats:
    """The lowest and the highest value that each column is allowed, as two lines. Most are infinite."""
    caps = np.repeat([[-np.inf], [np.inf]], rows.X.shape[1], axis=1)
    for position, (feature, column) in enumerate(zip(rows.schema.features, rows.X.T, strict=True)):
        if not feature.is_category and (middle := _middle(column)) is not None:
            low, high = middle
            caps[:, position] = -_cap(-column, rows.y, -high, -low), _cap(column, rows.y, low, high)
    return caps


def _middle(column: Floats) -> tuple[float, float] | None:
    """The range of the middle 80%. Where that is one value, it is widened to the middle half of the others."""
    known = np.sort(column[:: len(column) // _QUANTILE_ROWS + 1])
    known = known[: np.searchsorted(known, np.nan)]
    if len(known) == 0 or known[0] == known[-1]:
        return None
    low, high = known[len(known) // 10], known[-1 - len(known) // 10]
    if low == high:
        others = known[known != low]
        low, high = min(low, others[len(others) // 4]), max(high, others[-1 - len(others) // 4])
    return float(low), float(high)


def _cap(column: Floats, y: Floats, low: float, high: float) -> float:
    """A cap above the range, moved out past every clear change in the classes: the rare one may live in the tail."""
    top = float(np.fmax.reduce(column))
    while top > high + _FAR * (width := high - low):
        cap = short_decimal_between(high + 0.8 * _REACH * width, high + 1.2 * _REACH * width)
        beyond = np.flatnonzero(column >= cap)
        beyond = beyond[np.argsort(column[beyond], kind="stable")]
        change = _last_before_change(column[beyond], y[beyond])
        if change is None:
            return cap
        high = max(change, float(np.nextafter(high, np.inf)))
    return np.inf


def _last_before_change(values: Floats, y: Floats) -> float | None:
    """The value, of these rising ones, after which the share of positives changes most, if it clearly does."""

    def likelihood(hits: Floats, size: Floats) -> Floats:
        return xlogy(hits, hits / size) + xlogy(size - hits, 1 - hits / size)

    cuts = np.flatnonzero(values[1:] > values[:-1])
    if len(cuts) == 0:
        return None
    hits, size, total = np.cumsum(y)[cuts], cuts + 1.0, np.array([y.sum(), len(y)])
    gains = likelihood(hits, size) + likelihood(total[0] - hits, total[1] - size) - likelihood(*total)
    return float(values[cuts[gains.argmax()]]) if gains.max() > _CLEAR_CHANGE else None
