"""A DataFrame as a file, so that it goes through the same reader as any other table."""

from pathlib import Path
from typing import TypeAlias

import pandas as pd
from pandas.api.types import infer_dtype

from ..data.source import ReadOptions, Source
from ..errors import InputError

Data: TypeAlias = pd.DataFrame | str | Path


def as_source(data: Data, options: ReadOptions | None = None) -> Source:
    if isinstance(data, str | Path):
        return Source.from_path(data, options)
    if not isinstance(data, pd.DataFrame):
        raise InputError(f"The table must be a pandas DataFrame or a file's path, not a {type(data).__name__}.")
    frame = data.rename(columns=str)
    if frame.columns.has_duplicates:
        raise InputError(f"Several columns are called {frame.columns[frame.columns.duplicated()][0]!r}. Rename them.")
    # Parquet holds one type to a column.
    mixed = [name for name, cells in frame.items() if infer_dtype(cells).startswith(("mixed", "interval", "period"))]
    written = frame.astype(dict.fromkeys(mixed, "str")).to_parquet(index=False)
    return Source("DataFrame", written, options or ReadOptions())
