"""Checks the arrays that a caller from Python hands in."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import InputError
from ..types import Floats, Ints
from ..wording import count
from .scored import Scored


def checked_scores(actual: ArrayLike, scores: ArrayLike, groups: ArrayLike | None, weights: ArrayLike | None) -> Scored:
    if set(pd.unique(np.ravel(actual))) != {0, 1}:
        raise InputError("The labels must be 0 and 1, with at least one of each, such as y == 'fraud'.")
    labels = _numbers(actual, "labels")
    if groups is not None and np.ndim(groups) != 1:
        raise InputError("The groups must be one column, with a value for each row.")
    group_of = None if groups is None else _as_many(_group_codes(groups), "groups", len(labels))
    row_weights = None if weights is None else checked_numbers(weights, "weights", len(labels))
    if row_weights is not None and (row_weights.min() < 0 or len(set(labels[row_weights > 0])) < 2):
        raise InputError("No weight may be below 0, and each class needs a row with a weight above 0.")
    return Scored(labels, checked_numbers(scores, "scores", len(labels)), group_of, weights=row_weights)


def checked_numbers(values: ArrayLike, name: str, labels: int) -> Floats:
    return _as_many(_numbers(values, name), name, labels)


def _as_many(values: np.ndarray, name: str, labels: int) -> np.ndarray:
    if len(values) != labels:
        raise InputError(f"There are {count(labels, 'label')} and {len(values):,} {name}; they must be as many.")
    return values


def _group_codes(groups: ArrayLike) -> Ints:
    """A row without a value is a group of its own."""
    codes, levels = pd.factorize(pd.Series(groups))
    return np.where(codes < 0, len(levels) + np.arange(len(codes)), codes)


def _numbers(values: ArrayLike, name: str) -> Floats:
    problem = InputError(f"The {name} must be one column of finite numbers.")
    try:
        numbers = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise problem from None
    if numbers.ndim != 1 or not np.isfinite(numbers).all():
        raise problem
    return numbers
