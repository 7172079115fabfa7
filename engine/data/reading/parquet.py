"""Reads Parquet files."""

import math

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...errors import InputError
from ..limits import MOST_BYTES, check_bytes, check_shape
from ..source import ReadOptions, Source
from .cells import Cells, is_text
from .dropping import Dropped

_FEW_ROWS = 64


def read_parquet(source: Source) -> Cells:
    try:
        facts = pq.read_metadata(pa.BufferReader(source.data))
        check_shape(facts.num_rows, facts.num_columns, source.name)
        table = _read_within_limits(source, facts)
        # pandas saves an unnamed row index under such a name.
        kept = [at for at, name in enumerate(table.column_names) if not name.startswith("__index_level_")]
        table = table.select(kept)
        columns = [_plain(column) for column in table.columns]
    except (pa.ArrowException, OSError, UnicodeDecodeError, OverflowError) as error:
        raise InputError(f"{source.name} starts like a Parquet file, but is damaged or cut short.") from error
    wanted = [number for number in source.options.drop_rows if 0 < number <= len(table)]
    dropped = Dropped({number: " ".join(str(column[number - 1]) for column in columns) for number in wanted})
    if wanted:
        keep = pa.array(~np.isin(np.arange(1, len(table) + 1), wanted))
        columns = [column.filter(keep) for column in columns]
    return dropped.noted_in(Cells(table.column_names, columns, ReadOptions(), format="parquet"))


def _read_within_limits(source: Source, facts: pq.FileMetaData) -> pa.Table:
    """Parquet stores a repeated value once, so the sizes that it states can be a millionth of the table's."""
    groups = [facts.row_group(at) for at in range(facts.num_row_groups)]
    chunks = [(facts.schema.column(at), group.column(at)) for group in groups for at in range(facts.num_columns)]
    check_shape(1, 1, source.name, cells=sum(chunk.num_values for _, chunk in chunks))
    check_bytes(stated := sum(group.total_byte_size for group in groups), source.name)
    check_bytes(sum(leaf.length * chunk.num_values for leaf, chunk in chunks if leaf.length > 0), source.name)

    texts = [(leaf.path, chunk) for leaf, chunk in chunks if leaf.physical_type == "BYTE_ARRAY"]
    # Cells that are stored as changes to the one before can only be measured by unpacking a few at a time.
    changes = {path for path, chunk in texts if "DELTA_BYTE_ARRAY" in chunk.encodings}
    repeats = {path for path, chunk in texts if chunk.has_dictionary_page} - changes
    packed, size = pq.ParquetFile(pa.BufferReader(source.data), metadata=facts, read_dictionary=repeats), 0
    for batch in packed.iter_batches(_FEW_ROWS, columns=changes) if changes else ():
        check_bytes(size := size + batch.nbytes, source.name)
    # Keeping repeats packed takes time where there are few, so it is for files that could be over the limit.
    is_small = size + stated + _most_in_repeats(packed, repeats) <= MOST_BYTES
    table = (pq.ParquetFile(pa.BufferReader(source.data), metadata=facts) if is_small else packed).read()
    table.validate(full=True)
    if not is_small:
        check_bytes(sum(_text_size(chunk) for column in table.columns for chunk in column.chunks), source.name)
    return table


def _most_in_repeats(packed: pq.ParquetFile, paths: set[str]) -> float:
    """The bytes if every cell were the longest in its dictionary, all of which comes with the first row of a group."""
    most = 0.0
    for group in range(packed.num_row_groups if paths else 0):
        rows = packed.metadata.row_group(group).num_rows
        for column in next(packed.iter_batches(1, [group], paths, use_threads=False), ()):
            has_entries = pa.types.is_dictionary(column.type) and len(column.dictionary)
            most += rows * pc.max(pc.binary_length(column.dictionary)).as_py() if has_entries else math.inf
    return most


def _text_size(cells: pa.Array) -> int:
    """The bytes of text in some cells, once each repeat is written out."""
    if pa.types.is_struct(cells.type):
        return sum(map(_text_size, cells.flatten()))
    if pa.types.is_nested(cells.type):
        return _text_size(cells.values)
    is_packed = pa.types.is_dictionary(cells.type)
    try:
        lengths = pc.binary_length(cells.dictionary if is_packed else cells)
    except pa.ArrowNotImplementedError:
        return 0
    return int(pc.sum(lengths.take(cells.indices) if is_packed else lengths).as_py() or 0)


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
