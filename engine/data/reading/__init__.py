"""From a file's bytes to a typed table."""

import hashlib
import io

import pandas as pd

from ...errors import InputError
from ..source import Source
from ..table import Column, Table


def read_table(source: Source) -> Table:
    try:
        frame = pd.read_csv(io.BytesIO(source.data), index_col=False)
    except ValueError as error:
        raise InputError(f"{source.name} is not a table that can be read.") from error
    columns = []
    for name, values in frame.items():
        numeric = pd.api.types.is_numeric_dtype(values) and values.dtype != bool
        frame[name] = values.astype(float) if numeric else values.astype("str").astype("category")
        columns.append(Column(name, "number" if numeric else "category", int(values.isna().sum())))
    return Table(source.name, frame, tuple(columns), source.options, (), hashlib.sha256(source.data).hexdigest())
