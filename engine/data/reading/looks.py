"""Decides what kind of column some cells are, and how they are written."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..source import Kind
from . import dates, lookalikes, numbers
from .cells import decoded, is_text, sample
from .numbers import Parsed

_MANY_VALUES = 10


class Look(NamedTuple):
    """What a column's own cells say about it, before the rest of the file is asked. `kind` None means labels."""

    kind: Kind | None
    decimal: str | None = None
    unit: str | None = None
    ambiguity: numbers.Ambiguity | None = None
    writing: dates.Writing = dates.Writing()
    has_limits: bool | None = False
    is_clock: bool = False
    lost_digits: bool = False
    last_year: int | None = None


def look_at(name: str, cells: pa.ChunkedArray, wanted: Kind | None) -> Look:
    if wanted == "text":
        return Look(wanted)
    if pa.types.is_timestamp(cells.type):
        return Look(wanted or "date", writing=dates.writing_of(cells))
    drawn = sample(cells)
    if wanted in (None, "category") and is_text(drawn) and len(drawn) and not numbers.may_be_values(drawn):
        return Look(wanted)
    if wanted != "date" and (look := _as_numbers(name, drawn, wanted)):
        return look
    if wanted == "date" or _are_dates(name, drawn):
        return Look("date", writing=dates.writing_of(decoded(cells)))
    return Look(None)


def _as_numbers(name: str, drawn: pa.Array, wanted: Kind | None) -> Look | None:
    """None if the cells may be dates."""
    signs = numbers.signs_in(drawn, ":<>≤≥")
    if wanted != "category" and ":" in signs and numbers.matches(drawn, r"^\s*\d+:\d\d") > len(drawn) / 2:
        return Look("number", is_clock=True) if wanted or mostly_read(dates.parse_hours(drawn)) else Look(None)
    # <1.5 among many measurements is a limit of detection. Among a few labels, it is a band.
    has_limits = bool(signs) and numbers.matches(drawn, numbers.LIMIT) > 0
    has_limits = has_limits and len(drawn.unique()) > _MANY_VALUES + 2
    plain = numbers.without_limits(drawn) if has_limits else drawn
    spelling = numbers.spelling_of(plain, are_numbers=wanted == "number")
    parsed = numbers.parse(plain, spelling.decimal or ".", spelling.unit)
    if wanted is None and dates.are_dates(name, parsed.values):
        return Look("date", writing=dates.writing_of(pa.chunked_array([drawn])))
    lost_digits = lookalikes.have_lost_digits(name, parsed.values)
    if wanted is None and not mostly_read(parsed, leniently=True):
        return None
    if wanted == "category" or (wanted is None and lookalikes.are_codes(drawn)):
        return Look(wanted, lost_digits=lost_digits)
    return Look("number", *spelling, has_limits=has_limits, lost_digits=lost_digits)


def _are_dates(name: str, drawn: pa.Array) -> bool:
    if not numbers.matches(drawn, numbers.MAY_BE_A_DATE) or dates.are_versions(name, drawn):
        return False
    return any(map(mostly_read, dates.in_any_order(drawn)))


def mostly_read(parsed: Parsed, leniently: bool = False) -> bool:
    """Whether the strays are few enough, or so alike beside many distinct values, to stand for missing cells."""
    if not parsed.stray_count:
        return True
    present = parsed.values[~np.isnan(parsed.values)]
    share = parsed.stray_count / (parsed.stray_count + len(present))
    distinct = len(np.unique(present[:: max(len(present) // 10_000, 1)]))
    if distinct > _MANY_VALUES and share <= (0.5 if len(parsed.strays) <= 5 else 0.1 if leniently else 0.05):
        return True
    return distinct > 1 and (share <= (0.02 if leniently else 0.01) or (parsed.stray_count <= 3 and share <= 0.25))
