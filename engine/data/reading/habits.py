"""What the training file says about how new rows are written, where their own cells leave it open.

A habit carries over only while the new file is written like the old one. Another program has other habits.
"""

import math
from collections.abc import Sequence

import pandas as pd

from ..source import ReadOptions
from ..table import Column, Table
from .cells import Cells
from .conventions import commonest
from .looks import Look


def with_habits(cells: Cells, looks: Sequence[Look], options: ReadOptions, training: Table) -> list[Look]:
    decimal = options.decimal or commonest(look.decimal for look in looks)
    order = options.date_order or commonest(look.writing.order for look in looks)
    separator = cells.reading.separator
    same_numbers = not options.decimal and decimal in (None, training.reading.decimal)
    same_numbers &= separator == training.reading.separator
    same_dates = not options.date_order and order in (None, training.reading.date_order)
    informed = []
    for name, look in zip(cells.names, looks, strict=True):
        if name in training.frame and look.kind == "number":
            before = training.column(name)
            mark = look.decimal or (before.decimal if same_numbers else None)
            # Between commas, 1.234 is no thousand.
            if not mark and not decimal and look.ambiguity and (separator != "," or "," in look.ambiguity.example):
                mark = _mark_by_size(look.ambiguity.example, training.frame[name])
            look = look._replace(decimal=mark, ambiguity=None if mark else look.ambiguity)
            # A model of format 1 may have learnt cells such as <1.5 as gaps.
            look = look._replace(has_limits=None) if before.has_limits is None and before.missing else look
        elif name in training.frame and look.kind == "date":
            look = _like_dates(look, training.column(name), training.frame[name], options, same_dates)
        informed.append(look)
    return informed


def _mark_by_size(example: str, trained_on: pd.Series) -> str | None:
    """The two readings of 1,234 differ a thousandfold, so only one is near the numbers of training."""
    sizes = trained_on.abs()
    if math.isnan(usual := sizes[sizes > 0].median()):
        return None
    mark = "," if "," in example else "."
    is_decimal = usual < float(example.replace(",", ".")) * math.sqrt(1000)
    return mark if is_decimal else ".,".replace(mark, "")


def _like_dates(look: Look, before: Column, trained_on: pd.Series, options: ReadOptions, same_dates: bool) -> Look:
    writing = look.writing
    # Tables of format 1 have no record of their style.
    is_alike = not before.date_style or set(writing.style) - {"no clock", "utc", "offset"} <= set(before.date_style)
    # 24/01/31 also reads as 24 January 2031, so the cells never speak against a year that came first.
    year_first = before.date_order == "ymd" and not options.date_order and "long year" not in writing.style
    if before.date_order and is_alike and (year_first or (same_dates and writing.order is None)):
        writing = writing._replace(order=before.date_order, example=None)
    last_year = before.last_year
    if before.date_style and last_year == Column.last_year and before.missing < len(trained_on):
        last_year = (trained_on.min().year + trained_on.max().year) // 2 + 50
    return look._replace(writing=writing, last_year=last_year)
