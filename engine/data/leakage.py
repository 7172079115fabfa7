"""Finds columns that give the target away. Only training rows are ever passed in."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..types import Bools, Floats, Ints

# A column still restates the target if it is wrong about this share of the rarer class, as typing errors are.
_SLIPS = 0.03
_FEW_VALUES = 20
_SCREENED_PER_CLASS = 2000


class Giveaways(NamedTuple):
    """`restating` columns are the target in other words. `separating` ones are measurements that never err."""

    restating: list[str]
    separating: list[str]


def find_giveaways(
    columns: dict[str, pd.Series], rows: Ints, positive: Bools | None, amount: Floats | None
) -> Giveaways:
    """`rows` are positions in the columns. For those rows, `positive` is the class and `amount` a numeric target."""
    found = Giveaways([], [])
    strata = [np.arange(len(rows))] if positive is None else [np.flatnonzero(positive), np.flatnonzero(~positive)]
    screened = np.concatenate([stratum[:: max(len(stratum) // _SCREENED_PER_CLASS, 1)] for stratum in strata])
    if amount is not None and len(np.unique(amount[screened])) <= 2:
        amount = None
    rare = min(map(len, strata))
    # With few rows and many columns, some column matches the classes by luck.
    evidence = _log_choose(len(rows), rare) - math.log(100 * max(len(columns), 1))

    for name, column in columns.items():
        is_category = isinstance(column.dtype, pd.CategoricalDtype)
        values = _numbers(column)
        if amount is not None and not is_category and _rises_with(values[rows[screened]], amount[screened]):
            found.restating.append(name)
        if positive is None or name in found.restating[-1:]:
            continue
        # Nearly every column fails on a few thousand rows, which spares it the rest.
        passes = [(values, rows[screened], positive[screened]), (values, rows, positive)]
        if all(_errors(all_[at], classes, is_category, evidence) <= _SLIPS * rare for all_, at, classes in passes):
            found.restating.append(name)
        elif evidence > 0 and not is_category and all(_separates(all_[at], classes) for all_, at, classes in passes):
            found.separating.append(name)
    return found


def _numbers(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return np.asarray(column.array.codes)
    if pd.api.types.is_datetime64_dtype(column):
        return np.asarray((column - pd.Timestamp(0)) / pd.Timedelta(days=1))
    return np.asarray(column)


def _errors(values: np.ndarray, positive: Bools, is_category: bool, evidence: float) -> float:
    """The fewest rows that any table from value to class gets wrong. An empty cell is a value like any other."""
    codes, levels = pd.factorize(values, use_na_sentinel=False)
    positives, totals = np.bincount(codes, weights=positive), np.bincount(codes)
    negatives = totals - positives
    # One class has a single value, as a refund is 0 or empty for all who did not complain.
    errors = min((own.sum() - 2 * own + totals).min() for own in (positives, negatives)) if evidence > 0 else math.inf
    if (is_category or len(levels) <= _FEW_VALUES) and evidence > len(levels) * math.log(2):
        # A value that occurs once is always right about its own row, and proves nothing.
        lone = (positives if positives.sum() <= negatives.sum() else negatives)[totals == 1].sum()
        errors = min(errors, np.minimum(positives, negatives).sum() + (lone if len(levels) > _FEW_VALUES else 0))
    return float(errors)


def _separates(values: Floats, positive: Bools) -> bool:
    (low, high), (other_low, other_high) = (
        (np.fmin.reduce(side), np.fmax.reduce(side)) for side in (values[positive], values[~positive])
    )
    return bool(low > other_high or high < other_low)


def _rises_with(values: Floats, amount: Floats) -> bool:
    """Whether a column is the target in other units, rounded or transformed: it only ever moves one way with it."""
    known = ~np.isnan(values)
    values, amount = values[known], amount[known]
    for direction in (1, -1):
        steps = np.diff(direction * values[np.lexsort((direction * values, amount))])
        rises, falls = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
        if rises >= 12 and falls <= 0.02 * rises and len(np.unique(amount)) > rises / 2:
            return True
    return False


def _log_choose(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)
