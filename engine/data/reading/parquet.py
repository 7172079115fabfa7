"""Reads Parquet files."""

import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import InputError
from ..limits import check_bytes, check_shape
from ..source import ReadOptions, Source
from .cells import Cells, is_text


def read_parquet(source: Source) -> Cells:
    try:
        file = pq.ParquetFile(pa.BufferReader(source.data))
        facts = file.metadata
        check_shape(facts.num_rows, facts.num_columns, source.name)
        check_bytes(sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups)), source.name)
        table = file.read()
        table.validate(full=True)
        # pandas saves an unnamed row index under such a name.
        kept = [at for at, name in enumerate(table.column_names) if not name.startswith("__index_level_")]
        table = table.select(kept)
        return Cells(table.column_names, [_plain(column) for column in table.columns], ReadOptions(), format="parquet")
    except (pa.ArrowException, OSError, UnicodeDecodeError, OverflowError) as error:
        raise InputError(f"{source.name} starts like a Parquet file, but is damaged or cut short.") from error


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The column as numbers, as times in UTC, or as text."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _plain(column.cast(kind.value_type))
    if pa.types.is_float16(kind):
        return column.cast(pa.float32())
    if is_text(column) or pa.types.is_integer(kind) or pa.types.is_floating(kind):
        return column
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_duration(kind):
        return column.cast(pa.int64())
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.chunked_array([[None if cell is None else str(cell) for cell in column.to_pylist()]], pa.string())
