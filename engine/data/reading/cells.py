"""The rows and columns of a file, before anything is known about their kinds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...notes import Note
from ..source import ReadOptions

SAMPLE_SIZE = 1000


@dataclass(frozen=True)
class Needs:
    """`text` keeps numbers as they were typed. `legacy_encoding`, if given, is expected of text that is not Unicode."""

    text: bool = False
    legacy_encoding: str | None = None


@dataclass(frozen=True)
class Cells:
    """A column holds text, with null for an empty cell, unless its numbers or dates are already known.

    Text that repeats may come as a dictionary, all of whose entries are in use. `reading` holds what was found out
    about the layout, the rows that were dropped, and any kinds that the file declares.
    """

    names: Sequence[str]
    columns: Sequence[pa.ChunkedArray]
    reading: ReadOptions
    notes: tuple[Note, ...] = ()
    format: str = "text"
    sheets: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0


def is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def is_encoded(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_dictionary(column.type))


def blank_to_null(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(text, ""), None, text)


def decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return blank_to_null(column.cast(pa.string())) if is_encoded(column) else column


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if is_text(column := decoded(column)):
        return column
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
    text = column.cast(pa.string())
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(text, r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
    return text


def sample(column: pa.ChunkedArray) -> pa.Array:
    """Filled cells from all along a column, since files are often sorted."""
    drawn = _spread(column).drop_null()
    if len(drawn) < SAMPLE_SIZE / 10 and len(column) > SAMPLE_SIZE:
        return _spread(decoded(column).drop_null())
    return drawn


def _spread(column: pa.ChunkedArray) -> pa.Array:
    if len(column) <= SAMPLE_SIZE:
        return decoded(column).combine_chunks()
    # Short runs are sliced out because `take` would first join all the chunks.
    run = 20
    starts = np.linspace(0, len(column) - run, SAMPLE_SIZE // run, dtype=int)
    return decoded(pa.concat_arrays([chunk for start in starts for chunk in column.slice(start, run).chunks]))
