"""Finds columns that give the target away. Only training rows are ever passed in."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..types import Bools, Floats, Ints

# A column still restates the target if it is wrong about this share of the rarer class, as typing errors are.
_SLIPS = 0.03
_FEW_VALUES = 20
# Columns that are set on the rarer class only give it away if they mark this share of it, and are noted from less.
_NEARLY_ALL, _MANY = 0.9, 0.25
_SCREENED_PER_CLASS = 2000


class Giveaways(NamedTuple):
    """`restating` columns are the target in other words. `separating` ones are measurements that never err.

    `partial` ones are only ever set on the rarer class, as its causes are. If `is_complete`, they mark most of it.
    """

    restating: list[str]
    separating: list[str]
    partial: list[str]
    is_complete: bool = False


def find_giveaways(
    columns: dict[str, pd.Series], rows: Ints, positive: Bools | None, amount: Floats | None
) -> Giveaways:
    """`rows` are positions in the columns. For those rows, `positive` is the class and `amount` a numeric target."""
    found = Giveaways([], [], [])
    strata = [np.arange(len(rows))] if positive is None else [np.flatnonzero(positive), np.flatnonzero(~positive)]
    screened = np.concatenate([stratum[:: max(len(stratum) // _SCREENED_PER_CLASS, 1)] for stratum in strata])
    if amount is not None and len(np.unique(amount[screened])) <= 2:
        amount = None
    rare = min(map(len, strata))
    rarer = len(strata[0]) == rare
    # With few rows and many columns, some column matches the classes by luck.
    evidence = _log_choose(len(rows), rare) - math.log(100 * max(len(columns), 1))

    marks: dict[str, Ints] = {}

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
        elif all(len(marked := _marks(all_[at], classes == rarer)) for all_, at, classes in passes):
            marks[name] = marked
        elif evidence > 0 and _follows_from(values, rows, positive != rarer):
            found.restating.append(name)
    return _with_partial(found, marks, rare, len(rows), len(columns))


def _marks(values: np.ndarray, is_rare: Bools) -> Ints:
    """If the common class has a single value, but for slips, the rare rows that have another."""
    common = values[~is_rare]
    usual = np.sort(common[:101])[len(common[:101]) // 2]
    is_set = (values != usual) if usual == usual else ~np.isnan(values)
    marked = np.flatnonzero(is_set & is_rare)
    return marked if np.count_nonzero(is_set) - len(marked) <= _SLIPS * len(marked) else marked[:0]


def _follows_from(values: np.ndarray, rows: Ints, is_common: Bools) -> bool:
    """Whether it is an amount that the rarer class never has and the other nearly always, like a card's spending."""
    if len(pd.unique(values[rows[~is_common]])) > 1:
        return False
    values = values[rows]
    marked, rare = _marks(values, is_common), np.count_nonzero(~is_common)
    return bool(is_common.sum() - len(marked) <= (1 - _NEARLY_ALL) * rare) and len(pd.unique(values)) > _FEW_VALUES


def _with_partial(found: Giveaways, marks: dict[str, Ints], rare: int, rows: int, columns: int) -> Giveaways:
    """The evidence is the columns that luck would not set on so many rare rows. The seldom set ones go with them."""
    luck = {name: (rare / rows) ** len(marked) for name, marked in marks.items()}
    sure = [marks[name] for name in marks if luck[name] * columns < 0.01]
    share = len(np.unique(np.concatenate(sure))) / rare if sure else 0
    partial = [name for name in marks if luck[name] * columns < 0.2] if share >= _MANY else []
    return found._replace(partial=partial, is_complete=share >= _NEARLY_ALL)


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
