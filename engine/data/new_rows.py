"""Reads a file of new rows the way the training table was read."""

import io
from collections.abc import Sequence

import pandas as pd

from ..errors import InputError
from .reading import read_table
from .source import Source
from .table import Table


def read_new_rows(source: Source, table: Table, columns: Sequence[str]) -> Table:
    new = read_table(source)
    for name in columns:
        if name not in new.frame:
            raise InputError(f"{source.name} lacks the column {name!r}, which {table.name} had.")
    return new


def read_cells(source: Source) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(source.data), index_col=False, dtype=str, keep_default_na=False)
