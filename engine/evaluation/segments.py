"""Counts and rates at one threshold, for each value or range of a column."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from ..calendars import in_calendar_order
from ..types import Floats, Ints
from ..wording import count, exact, number
from .counts import Confusion, cell_of
from .intervals import rates_in_bins
from .scored import Scored

MOST_SEGMENTS = 15
NUMBER_RANGES = 5


@dataclass(frozen=True, eq=False)
class Segments:
    """`counts` and the ends of the `intervals` hold one entry for each name."""

    names: list[str]
    counts: Confusion
    intervals: dict[str, tuple[Floats, Floats]]


def by_segment(scored: Scored, threshold: float, column: pd.Series, edges: Sequence[float] = ()) -> Segments:
    """`column` has a value for each scored row."""
    segment_of, names = divide(column, edges)
    bins, width = 4 * segment_of + cell_of(scored.actual, scored.scores, threshold), 4 * len(names)
    cells = Confusion(*(np.eye(width)[cell::4] for cell in range(4)))
    return Segments(names, *rates_in_bins(scored, bins, cells))


def divide(column: pd.Series, edges: Sequence[float] = ()) -> tuple[Ints, list[str]]:
    """Each row's segment and the segments' names. Blank cells form a last segment of their own.

    A column of numbers is cut at the `edges`, if there are any.
    """
    known = column.notna().to_numpy()
    is_ordered = is_numeric_dtype(column) or is_datetime64_any_dtype(column)
    if edges and is_numeric_dtype(column):
        codes, names = _own_ranges(column[known], sorted(edges))
    else:
        codes, names = (_ranges if is_ordered else _commonest)(column[known])
    segment_of = np.full(len(column), len(names))
    segment_of[known] = codes
    return segment_of, names if known.all() else [*names, "(blank)"]


def _commonest(values: pd.Series) -> tuple[Ints, list[str]]:
    codes, levels = pd.factorize(values)
    order = np.argsort(-np.bincount(codes), kind="stable")
    if len(levels) <= MOST_SEGMENTS:
        places = {str(levels[level]): level for level in order}
        order = np.array([places[name] for name in in_calendar_order(list(places))], dtype=int)
    names = [str(level) for level in levels[order[:MOST_SEGMENTS]]]
    if len(levels) > MOST_SEGMENTS:
        names[-1] = count(len(levels) - MOST_SEGMENTS + 1, "rarer value")
    return np.minimum(np.argsort(order)[codes], MOST_SEGMENTS - 1), names


def _own_ranges(values: pd.Series, edges: Sequence[float]) -> tuple[Ints, list[str]]:
    """Each edge starts a range. Those that hold no row are left out."""
    filled, codes = np.unique(np.searchsorted(edges, values.to_numpy(dtype=float), side="right"), return_inverse=True)
    spelled = [exact(edge) if abs(edge) < 10_000 else number(edge, 15) for edge in edges]
    names = [f"under {spelled[0]}", *(f"{low} to under {high}" for low, high in pairwise(spelled))]
    names.append(f"{spelled[-1]} and over")
    return codes, [names[index] for index in filled]


def _ranges(values: pd.Series) -> tuple[Ints, list[str]]:
    """Ranges of about equal size, in which equal values stay together."""
    levels, level_of, sizes = np.unique(values.to_numpy(), return_inverse=True, return_counts=True)
    range_of = np.arange(len(levels))
    if len(levels) > 2 * NUMBER_RANGES:
        middles = (np.cumsum(sizes) - sizes / 2) / len(values)
        range_of = np.unique((middles * NUMBER_RANGES).astype(int), return_inverse=True)[1]
    spans = [levels[range_of == index][[0, -1]] for index in np.unique(range_of)]
    return range_of[level_of], [" to ".join(dict.fromkeys(map(_spelled, span))) for span in spans]


def _spelled(value: np.generic) -> str:
    if isinstance(value, np.datetime64):
        return str(value.astype("datetime64[D]"))
    # Years read wrongly with a thousands mark.
    amount = float(value.item())
    return exact(amount) if amount.is_integer() and abs(amount) < 10_000 else number(amount)
