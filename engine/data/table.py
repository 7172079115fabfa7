"""A file once it has been read: typed columns, and a record of how they were read."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..storable import storable
from .source import DateOrder, Kind, ReadOptions


@storable
@dataclass(frozen=True)
class Column:
    """One column's kind, and the spelling of its numbers or dates, so that new rows are read alike."""

    name: str
    kind: Kind
    missing: int
    decimal: str | None = None
    date_order: DateOrder | None = None


@storable
@dataclass(frozen=True, eq=False)
class Table:
    """In `frame`, numbers are float64, categories are Categorical, dates are datetime64 and free text is str.

    `reading` holds the options as they were worked out. `fingerprint` covers the names and cells alone.
    """

    name: str
    frame: pd.DataFrame
    columns: tuple[Column, ...]
    reading: ReadOptions
    notes: tuple[str, ...]
    fingerprint: str

    def column(self, name: str) -> Column:
        return self.columns[self.frame.columns.get_loc(name)]


def summary(table: Table) -> dict[str, Any]:
    """What the `inspect` command prints."""
    columns = []
    for column in table.columns:
        entry: dict[str, Any] = {"name": column.name, "kind": column.kind, "missing": column.missing}
        if column.kind == "number":
            entry["mean"] = float(table.frame[column.name].mean())
        elif column.kind == "category":
            entry["levels"] = list(table.frame[column.name].cat.categories)
        columns.append(entry)
    return {"rows": len(table.frame), "columns": columns, "notes": list(table.notes)}
