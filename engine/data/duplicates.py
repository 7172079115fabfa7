"""Tells copies of a row from rows that coincide by chance.

Rows in a table of a few coarse categories are bound to coincide, and splitting those as groups would test a
model only on combinations that it never saw. So the columns are cut into two halves, and equal rows are copies
where the halves, meeting at random, would hardly have produced them. Copies also share their outcome:
equal rows whose outcomes differ about as often as any rows' do are different cases, like one flight on two days.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import pdtrc

from ..types import Bools, Floats, Ints

_SURPRISE = 0.05
_LEAST_PATTERNS = 50
_MOST_COPIES_OF_A_MEASUREMENT = 50
_LEAST_REPEATS = 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def find_copies(columns: Sequence[pd.Series], y: Floats) -> Ints | None:
    """For each row, the position of the first row that it is a copy of, or its own; None if there are no copies."""
    if not columns:
        return None
    size = len(columns[0])
    hashes = _hashes(columns)
    ordered = np.sort(hashes)
    if (ordered[1:] != ordered[:-1]).all():
        return None
    _, first, pattern, counts = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    if len(counts) < min(_LEAST_PATTERNS, size / 5):
        return None
    if len(counts) >= _LEAST_PATTERNS and 1 < np.gcd.reduce(counts) <= 10:
        # The whole table was repeated.
        return first[pattern]
    copied = _are_copies(columns, first, counts)
    if not copied.any() or not _share_their_outcome(pattern[copied[pattern]], y[copied[pattern]], y.var()):
        return None
    return np.where(copied[pattern], first[pattern], np.arange(size))


def _share_their_outcome(pattern: Ints, y: Floats, variance: float) -> bool:
    """Whether the outcome varies among equal rows by under half as much as among any rows, or too few can tell."""
    within = np.sum((y - pd.Series(y).groupby(pattern).transform("mean").to_numpy()) ** 2)
    repeats = len(y) - len(pd.unique(pattern))
    return bool(repeats < _LEAST_REPEATS or within / repeats < max(variance, y.var()) / 2)


def _are_copies(columns: Sequence[pd.Series], first: Ints, counts: Ints) -> Bools:
    """For each pattern of values, given its first row and its number of rows, whether those rows are copies."""
    size = len(columns[0])
    left, right = (_sharing(half, size)[first] - 1 for half in _halves(columns))
    by_chance = left * right / size
    few = counts <= _MOST_COPIES_OF_A_MEASUREMENT
    by_chance[few] = np.minimum(by_chance[few], min(_chance_of_a_tie(column, first) for column in columns))
    unlikely = (counts > 1) & (counts <= max(10, size / 10)) & ((by_chance < 1) | (counts > 10 * by_chance))
    surprising = unlikely.copy()
    surprising[unlikely] = pdtrc(counts[unlikely] - 2, by_chance[unlikely]) < _SURPRISE
    false_alarms = counts @ np.minimum(by_chance, _SURPRISE)
    return unlikely if counts[surprising].sum() > 3 * false_alarms else np.zeros_like(unlikely)


def _chance_of_a_tie(column: pd.Series, first: Ints) -> float:
    """For a fine measurement, such as an amount in cents, how often two rows would share a value; else infinity.

    That is no less often than the rows `first`, which all differ, do: a loan's payment has its popular amounts.
    """
    if column.dtype != float or column.iloc[:200].nunique() < 4:
        return math.inf
    with np.errstate(over="ignore"):
        gaps = np.diff(np.unique(column.dropna()))
    if len(gaps) <= max(len(column) / 4, _LEAST_PATTERNS):
        return math.inf
    return max(gaps.min() / np.median(gaps), 1 - (len(gaps) + 1) / column.iloc[first].count())


def _halves(columns: Sequence[pd.Series]) -> tuple[Sequence[pd.Series], Sequence[pd.Series]]:
    """Cut where both sides vary about equally. Neighbours stay together, since related columns tend to be."""
    step = max(len(columns[0]) // 2000, 1)
    variety = np.cumsum([np.log(column.iloc[::step].nunique(dropna=False)) for column in columns])
    cut = 1 + int(np.argmin(np.abs(variety[:-1] - variety[-1] / 2))) if len(columns) > 1 else 1
    return columns[:cut], columns[cut:]


def _sharing(columns: Sequence[pd.Series], size: int) -> Ints:
    """For each row, how many rows have the same values in these columns."""
    codes = pd.factorize(_hashes(columns))[0] if columns else np.zeros(size, dtype=int)
    return np.bincount(codes)[codes]


def _hashes(columns: Sequence[pd.Series]) -> np.ndarray:
    hashes = np.zeros(len(columns[0]), dtype=np.uint64)
    for column in columns:
        if isinstance(column.dtype, pd.CategoricalDtype):
            hashes += column.array.codes.astype(np.uint64)
        else:
            hashes += column.to_numpy().view(np.uint64)
        # Round numbers differ only in their high bits, which a product alone would push out.
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes
