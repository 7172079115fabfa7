"""Reads a file of new rows the way the training table was read."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ..errors import InputError
from ..notes import Note
from ..wording import count
from .reading import assemble, numbers
from .reading.cells import Cells, Needs, as_text
from .reading.columns import Converted, convert_labels, look_at, parse_values, stray_notes
from .reading.conventions import DATE_ORDERS, commonest
from .reading.formats import open_cells
from .reading.labels import Labels
from .source import Source
from .spelling import find, quoted
from .table import Column, Table

_FEW_STRAYS = 3


class NewRows(NamedTuple):
    """`typed` has the columns that a model needs. `written` has the same rows, and every cell as the user wrote it."""

    typed: Table
    written: pd.DataFrame


def read_new_rows(source: Source, table: Table, columns: Sequence[str]) -> NewRows:
    """The named columns of `table`, taken from a new file whatever their order there."""
    cells = _open(source, table)
    # A name that is exactly that of another training column is no respelling of this one.
    free = [name for name in cells.names if name not in table.frame.columns]
    found = {name: name if name in cells.names else find(name, free) for name in columns}
    if missing := [name for name, match in found.items() if match is None]:
        noun = "column" if len(missing) == 1 else "columns"
        raise InputError(f"{source.name} lacks the {noun} {quoted(missing, most=8)}, which the model needs.")
    by_name = dict(zip(cells.names, cells.columns, strict=True))
    chosen = [by_name[str(found[name])] for name in columns]
    spelled = _respelled([table.column(name) for name in columns], chosen, cells, table, source)
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        converted = list(pool.map(partial(_convert, table=table, source=source), spelled, chosen))
        written = dict(zip(cells.names, pool.map(_as_written, cells.columns), strict=True))
    reading = replace(cells.reading, decimal=commonest(column.decimal for column in spelled))
    return NewRows(replace(assemble(source, cells, converted), reading=reading), pd.DataFrame(written, copy=False))


def _open(source: Source, table: Table) -> Cells:
    """Text that is not Unicode is taken to be in the same encoding as the training file."""
    encoding = table.reading.encoding
    return open_cells(source, Needs(True) if encoding is None or encoding.startswith("utf") else Needs(True, encoding))


def _as_written(cells: pa.ChunkedArray) -> pd.api.extensions.ExtensionArray:
    return pd.array(as_text(cells).fill_null(""), dtype="str")


def _respelled(
    columns: list[Column], chosen: list[pa.ChunkedArray], cells: Cells, table: Table, source: Source
) -> list[Column]:
    """The new file's own spelling of numbers and dates where it shows one, and otherwise the training file's."""
    looks = [look_at(column.name, each, column.kind) for column, each in zip(columns, chosen, strict=True)]
    same_dialect = cells.reading.separator == table.reading.separator
    decimal, order = commonest(look.decimal for look in looks), commonest(look.order.evident for look in looks)
    respelled = []
    for column, look in zip(columns, looks, strict=True):
        if column.kind == "number":
            before = column.decimal if same_dialect else None
            # Between commas, 1.234 is no thousand, whatever the training file had.
            last = "." if cells.reading.separator == "," else column.decimal
            mark = (
                look.decimal or source.options.decimal or (before if decimal in (None, table.reading.decimal) else None)
            )
            column = replace(column, decimal=mark or decimal or last, unit=column.unit or _sign(look.unit))
        elif column.kind == "date":
            own = None if column.date_order == "ymd" else look.order.evident
            column = replace(column, date_order=source.options.date_order or own or column.date_order or order)
            if look.order.example and column.date_order is None:
                raise InputError(
                    f"In {column.name!r} of {source.name}, {look.order.example} could have the day or the month "
                    "first. Write dates like 2024-01-31, or say which comes first.",
                    "unclear-date-order",
                    DATE_ORDERS,
                )
        respelled.append(column)
    return respelled


def _sign(unit: str | None) -> str | None:
    """Training numbers that had no unit may gain a currency sign, but 12% might be 12 or 0.12."""
    return unit if unit and numbers.is_currency(unit) else None


def _convert(column: Column, cells: pa.ChunkedArray, table: Table, source: Source) -> Converted:
    if column.kind == "text":
        return convert_labels(column.name, cells, "text")
    if column.kind == "category":
        return _convert_category(column, cells, table.frame[column.name].cat.categories)
    parsed = parse_values(column, cells)
    missing = int(np.count_nonzero(np.isnan(parsed.values)))
    if parsed.stray_count > max(_FEW_STRAYS, 2 * (len(cells) - missing)):
        raise InputError(
            f"Column {column.name!r} held {column.kind}s in training, but in {source.name} it holds "
            f"{quoted(parsed.strays, most=3)}."
        )
    return Converted(replace(column, missing=missing), parsed.values, stray_notes(column, parsed))


def _convert_category(column: Column, cells: pa.ChunkedArray, levels: pd.Index) -> Converted:
    values = Labels(as_text(cells)).categories_like(levels.tolist())
    notes: tuple[Note, ...] = ()
    if len(unseen := values.categories.difference(levels)):
        rows = count(int(values.isin(unseen).sum()), "row")
        text = f"In {column.name!r}, the training file never had {quoted(unseen[:1000], 'or')} ({rows})."
        notes = (Note("unseen-values", text),)
    return Converted(replace(column, missing=int(values.isna().sum())), values, notes)
