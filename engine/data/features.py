"""From a table's columns to a model's inputs. A date becomes its calendar parts."""

from collections.abc import Sequence

import pandas as pd

from .calendar import PARTS
from .table import Table


def feature_frame(table: Table, columns: Sequence[str]) -> pd.DataFrame:
    features = {
        feature: PARTS[part](table.frame[column]) if part else table.frame[column]
        for feature, (column, part) in feature_origins(table, columns).items()
    }
    return pd.DataFrame(features, index=table.frame.index, copy=False)


def feature_origins(table: Table, columns: Sequence[str]) -> dict[str, tuple[str, str | None]]:
    """For each input, its column and, for a date, the part of it: 'opened (month)' is ('opened', 'month')."""
    origins: dict[str, tuple[str, str | None]] = {}
    for name in columns:
        column = table.column(name)
        if column.kind == "date":
            origins |= {f"{name} ({part})": (name, part) for part in column.calendar}
        else:
            origins[name] = (name, None)
    return origins
