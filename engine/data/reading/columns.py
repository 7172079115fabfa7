"""Decides what kind of column some cells are, and converts them."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ...notes import Note
from ...wording import count
from ..calendar import varying_parts
from ..source import DateOrder, Kind
from ..spelling import quoted, tidy
from ..table import Column
from . import dates, labels, numbers
from .cells import as_text, decoded, is_encoded, is_text, sample
from .numbers import Parsed


class Look(NamedTuple):
    """What a column's own cells say about it, before the rest of the file is asked. `kind` None means labels."""

    kind: Kind | None
    decimal: str | None = None
    unit: str | None = None
    ambiguity: numbers.Ambiguity | None = None
    order: dates.Order = dates.Order()


class Converted(NamedTuple):
    column: Column
    values: Any
    notes: tuple[Note, ...] = ()


def look_at(name: str, cells: pa.ChunkedArray, wanted: Kind | None) -> Look:
    if wanted in ("category", "text"):
        return Look(wanted)
    if pa.types.is_timestamp(cells.type):
        return Look(wanted or "date")
    drawn = sample(cells)
    if wanted is None and is_text(drawn) and len(drawn) and not numbers.may_be_values(drawn):
        return Look(None)
    cells = decoded(cells)
    look = Look("number", *numbers.spelling_of(drawn))
    if wanted == "number":
        return look
    as_numbers = numbers.parse(drawn, look.decimal or ".", look.unit)
    if wanted == "date" or dates.are_dates(name, as_numbers.values):
        return Look("date", order=dates.order_of(cells))
    if _mostly_read(as_numbers, leniently=True):
        return Look(None) if numbers.are_codes(drawn) else look
    if any(_mostly_read(dates.parse(drawn, order)) for order in _orders_to_try(drawn)):
        return Look("date", order=dates.order_of(cells))
    return Look(None)


def _orders_to_try(drawn: pa.Array) -> tuple[DateOrder, ...]:
    return ("dmy", "mdy", "ymd") if is_text(drawn) and numbers.matches(drawn, r"\d\D+\d|[-/ ]\d{4}") else ()


def _mostly_read(parsed: Parsed, leniently: bool = False) -> bool:
    """Whether the strays are few enough, or so alike beside many distinct values, to stand for missing cells."""
    if not parsed.stray_count:
        return True
    present = parsed.values[~np.isnan(parsed.values)]
    share = parsed.stray_count / (parsed.stray_count + len(present))
    distinct = len(np.unique(present[:: max(len(present) // 10_000, 1)]))
    if distinct > 10 and share <= (0.5 if len(parsed.strays) <= 5 else 0.1 if leniently else 0.05):
        return True
    return distinct > 1 and (share <= (0.02 if leniently else 0.01) or (parsed.stray_count <= 3 and share <= 0.25))


def convert(column: Column, cells: pa.ChunkedArray, forced: bool) -> Converted:
    """Convert cells to the column's kind. Unless that is `forced`, cells that do not bear it out become labels."""
    if column.kind in ("category", "text"):
        return convert_labels(column.name, cells, column.kind if forced else None)
    parsed = parse_values(column, decoded(cells))
    missing = int(np.count_nonzero(np.isnan(parsed.values)))
    if parsed.stray_count and not forced and not _mostly_read(parsed):
        return convert_labels(column.name, cells, None)
    if parsed.stray_count and missing == len(cells):
        raise InputError(f"Column {column.name!r} holds no {column.kind}s, only {quoted(parsed.strays, most=3)}.")
    calendar = varying_parts(pd.Series(parsed.values)) if column.kind == "date" else ()
    return Converted(replace(column, missing=missing, calendar=calendar), parsed.values, stray_notes(column, parsed))


def parse_values(column: Column, cells: pa.ChunkedArray) -> Parsed:
    if column.kind == "number":
        cells = as_text(cells) if pa.types.is_timestamp(cells.type) else cells
        return numbers.parse(cells, column.decimal or ".", column.unit)
    parsed = dates.parse(cells, column.date_order)
    if not parsed.stray_count:
        return parsed
    counted = dates.from_numbers(numbers.parse(cells, numbers.spelling_of(sample(cells)).decimal or ".", None).values)
    # Among dates that are spelled out, a small number such as 0 or 2024 is a stray, not a day count.
    counted[counted < np.datetime64("1920")] = np.datetime64("NaT", "us")
    return Parsed.of(np.where(np.isnat(parsed.values), counted, parsed.values), as_text(cells))


def stray_notes(column: Column, parsed: Parsed) -> tuple[Note, ...]:
    if not parsed.stray_count:
        return ()
    what = f"is not a {column.kind} and counts" if parsed.stray_count == 1 else f"are not {column.kind}s and count"
    text = f"In {column.name!r}, {count(parsed.stray_count, 'cell')} {what} as missing: {quoted(parsed.strays)}."
    return (Note("stray-cells", text),)


def convert_labels(name: str, cells: pa.ChunkedArray, kind: Kind | None) -> Converted:
    cells = cells if is_encoded(cells) else as_text(cells)
    is_unique = kind is None and is_text(cells) and labels.hardly_repeat(cells)
    if kind == "text" or is_unique or ((found := labels.Labels(cells)).are_free_text() and kind is None):
        text = labels.free_text(decoded(cells))
        return Converted(Column(name, "text", int(text.isna().sum())), text)
    values, spellings = found.categories()
    merged = list({tidy(cell): label for cell, label in spellings if label and tidy(cell) != label}.items())
    notes: tuple[Note, ...] = ()
    if merged:
        old, usual = merged[0]
        others = f", and likewise {count(len(merged) - 1, 'more spelling')}" if len(merged) > 1 else ""
        notes = (Note("merged-spellings", f"In {name!r}, {quoted([old])} is read as {quoted([usual])}{others}."),)
    return Converted(Column(name, "category", int(values.isna().sum()), spellings=spellings), values, notes)
