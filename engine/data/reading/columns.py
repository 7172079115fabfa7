"""Converts a column's cells to its kind, and says what that did to them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ...notes import Note, Remedy
from ...wording import count, exact, listing
from ..calendar import varying_parts
from ..source import ReadOptions
from ..spelling import quoted, tidy
from ..table import Column
from . import dates, labels, lookalikes, numbers
from .cells import as_text, decoded, is_encoded, is_text, sample
from .looks import mostly_read
from .numbers import Parsed


class Converted(NamedTuple):
    """`strays` are some of the `stray_count` cells that are not of the column's kind."""

    column: Column
    values: Any
    notes: tuple[Note, ...] = ()
    strays: tuple[str, ...] = ()
    stray_count: int = 0


def convert(
    column: Column, cells: pa.ChunkedArray, forced: bool, options: ReadOptions, trained_on: pd.Series | None = None
) -> Converted:
    """Convert cells to the column's kind. Unless that is `forced`, cells that do not bear it out become labels."""
    if column.kind in ("category", "text"):
        return _convert_labels(column, cells, forced)
    column, parsed = _parse_numbers(column, decoded(cells)) if column.kind == "number" else _parse_dates(column, cells)
    if parsed.stray_count and not forced and (not mostly_read(parsed) or lookalikes.include_codes(parsed)):
        return _convert_labels(column, cells, forced=False)
    values, notes = parsed.values, list(_reading_notes(column, parsed))
    if column.kind == "date":
        column = replace(column, calendar=varying_parts(pd.Series(values)))
    elif column.name not in options.keep_marks:
        found = lookalikes.placeholders(values, None if trained_on is None else trained_on.to_numpy())
        column = replace(column, placeholders=tuple(sorted({*column.placeholders, *found})))
        if column.placeholders and (is_mark := np.isin(values, column.placeholders)).any():
            notes.append(_on_placeholders(column.name, values[is_mark], options))
            values = np.where(is_mark, np.nan, values)
    column = replace(column, missing=int(np.count_nonzero(np.isnan(values))))
    return Converted(column, values, tuple(notes), tuple(parsed.strays), parsed.stray_count)


def _parse_numbers(column: Column, cells: pa.ChunkedArray) -> tuple[Column, Parsed]:
    if column.is_clock:
        return column, dates.parse_hours(cells)
    cells = as_text(cells) if pa.types.is_timestamp(cells.type) else cells
    plain = numbers.without_limits(cells) if column.has_limits else cells
    parsed = numbers.parse(plain, column.decimal or ".", column.unit)
    # The sample may have missed the only cells at a limit.
    if parsed.strays and column.has_limits is False and numbers.matches(pa.array(parsed.strays), numbers.LIMIT):
        return _parse_numbers(replace(column, has_limits=True), cells)
    return column, parsed


def _parse_dates(column: Column, cells: pa.ChunkedArray) -> tuple[Column, Parsed]:
    parsed = dates.parse(cells := decoded(cells), column.date_order, column.last_year)
    if not parsed.stray_count:
        return column, parsed
    counted = dates.from_numbers(numbers.parse(cells, numbers.spelling_of(sample(cells)).decimal or ".", None).values)
    # Among dates that are spelled out, a small number such as 0 or 2024 is a stray, not a day count.
    counted[counted < np.datetime64("1920")] = np.datetime64("NaT", "us")
    return column, Parsed.of(np.where(np.isnat(parsed.values), counted, parsed.values), as_text(cells))


def _reading_notes(column: Column, parsed: Parsed) -> Iterator[Note]:
    where = f"In {column.name!r},"
    if column.lost_digits:
        yield _on_lost_digits(column.name, f"{np.nanmax(parsed.values):.5E}")
    if column.has_limits:
        yield Note("detection-limits", f"{where} a number after < or > is read as that limit.")
    if column.is_clock:
        yield Note("times-of-day", f"{where} times are read as hours, so that 22:30 is 22.5.")
    if parsed.stray_count:
        what = f"is not a {column.kind} and counts" if parsed.stray_count == 1 else f"are not {column.kind}s and count"
        yield Note(
            "stray-cells", f"{where} {count(parsed.stray_count, 'cell')} {what} as missing: {quoted(parsed.strays)}."
        )


def _on_lost_digits(name: str, example: str) -> Note:
    return Note(
        "lost-digits",
        f"In {name!r}, numbers such as {example} have lost their last digits, as they do in a spreadsheet, so "
        "different ones now look the same. Export the column again as text.",
    )


def _on_placeholders(name: str, marks: np.ndarray, options: ReadOptions) -> Note:
    return Note(
        "placeholders",
        f"In {name!r}, {listing(list(map(exact, np.unique(marks))), 'or')} is likely a mark for a missing value, "
        f"and counts as missing ({count(len(marks), 'cell')}).",
        (Remedy("Keep as numbers", {"keep_marks": (*options.keep_marks, name)}),),
    )


def _convert_labels(column: Column, cells: pa.ChunkedArray, forced: bool) -> Converted:
    name, kind, lost_digits = column.name, column.kind if forced else None, column.lost_digits
    cells = cells if is_encoded(cells) else as_text(cells)
    notes = [_on_lost_digits(name, sample(cells)[0].as_py())] if lost_digits else []
    is_unique = kind is None and is_text(cells) and labels.hardly_repeat(cells)
    if kind == "text" or is_unique or ((found := labels.Labels(cells)).are_free_text() and kind is None):
        text = labels.free_text(decoded(cells))
        return Converted(Column(name, "text", int(text.isna().sum()), lost_digits=lost_digits), text, tuple(notes))
    values, spellings = found.categories()
    if merged := list({tidy(cell): label for cell, label in spellings if label and tidy(cell) != label}.items()):
        old, usual = merged[0]
        others = f", and likewise {count(len(merged) - 1, 'more spelling')}" if len(merged) > 1 else ""
        notes.append(Note("merged-spellings", f"In {name!r}, {quoted([old])} is read as {quoted([usual])}{others}."))
    column = Column(name, "category", int(values.isna().sum()), spellings=spellings, lost_digits=lost_digits)
    return Converted(column, values, tuple(notes))
