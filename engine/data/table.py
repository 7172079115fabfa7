"""A file once it has been read: typed columns, and a record of how they were read."""

import hashlib
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..notes import Note
from ..storable import storable
from .source import DateOrder, Kind, ReadOptions


@storable("column")
@dataclass(frozen=True)
class Column:
    """One column's kind, and what is needed to read and use new rows in the same way.

    Numbers have a `decimal` mark and perhaps a `unit` that is typed beside them. Dates have a `date_order`
    and the `calendar` parts that serve as predictors. `guessed` says that the cells allow another reading.

    The rest records how cells became values. `spellings` pairs each cell of a category that is not written as its
    label with that label, or with None if it counts as missing. Among numbers, `placeholders` such as -9999 count as
    missing, `has_limits` says that `<1.5` is 1.5 (None in format 1, where it was missing), and `is_clock` that
    `22:30` is 22.5 hours. `lost_digits` marks identifiers that a spreadsheet has rounded, so that equal cells need
    not mean the same thing. `date_style` names the habits that the dates are written with, and `last_year` is the
    latest that two digits can stand for.
    """

    name: str
    kind: Kind
    missing: int
    decimal: str | None = None
    unit: str | None = None
    date_order: DateOrder | None = None
    calendar: tuple[str, ...] = ()
    guessed: bool = False
    spellings: tuple[tuple[str, str | None], ...] = ()
    placeholders: tuple[float, ...] = ()
    has_limits: bool | None = None
    is_clock: bool = False
    lost_digits: bool = False
    date_style: tuple[str, ...] = ()
    last_year: int = 2049


@storable("table")
@dataclass(frozen=True, eq=False)
class Table:
    """In `frame`, numbers are float64, categories are Categorical, dates are datetime64 and free text is str.

    `reading` holds the options as they were worked out, and `sheets` the choices for its `sheet`.
    """

    name: str
    frame: pd.DataFrame
    columns: tuple[Column, ...]
    reading: ReadOptions
    notes: tuple[Note, ...] = ()
    format: str = "text"
    sheets: tuple[str, ...] = ()

    @property
    def doubts(self) -> dict[str, Note]:
        """The notes that ask about something that the file leaves open, by the option that settles it."""
        return {option: note for note in self.notes if note.is_doubt for option in note.options}

    def column(self, name: str) -> Column:
        return self.columns[self.frame.columns.get_loc(name)]

    def digest(self, name: str) -> str:
        """A hash of one column's name and values."""
        if name not in self._digests:
            self._digests[name] = _digest(name, self.frame[name])
        return self._digests[name]

    @property
    def fingerprint(self) -> str:
        """Equal for tables with the same names and values, however their files were named or spelled."""
        return hashlib.sha256("".join(map(self.digest, self.frame.columns)).encode()).hexdigest()

    @cached_property
    def _digests(self) -> dict[str, str]:
        return {}


def _digest(name: str, values: pd.Series) -> str:
    if isinstance(values.dtype, pd.CategoricalDtype):
        levels, cells = values.cat.categories.tolist(), values.array.codes
    elif pd.api.types.is_string_dtype(values):
        levels, cells = values.fillna("").tolist(), np.empty(0)
    else:
        levels, cells = [], values.to_numpy()
    digest = hashlib.sha256("\0".join([name, *levels]).encode())
    digest.update(np.ascontiguousarray(cells).view(np.uint8).data)
    return digest.hexdigest()


def summary(table: Table) -> dict[str, Any]:
    """What the `inspect` command prints."""
    columns = [
        {"name": column.name, "kind": column.kind, "missing": column.missing, **_details(column, values)}
        for column, (_, values) in zip(table.columns, table.frame.items(), strict=True)
    ]
    notes = [note.with_flags() for note in table.notes]
    return {"rows": len(table.frame), "encoding": table.reading.encoding, "columns": columns, "notes": notes}


def _details(column: Column, values: pd.Series) -> dict[str, Any]:
    if column.kind == "number":
        with np.errstate(over="ignore", invalid="ignore"):
            mean = float(values.mean())
        return {"mean": mean if math.isfinite(mean) else None}
    if column.kind == "category":
        return {"levels": values.cat.categories.tolist()}
    if column.kind == "date" and column.missing < len(values):
        return {"earliest": values.min().isoformat(), "latest": values.max().isoformat()}
    return {}
