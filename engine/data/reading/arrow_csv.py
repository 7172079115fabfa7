"""Has Arrow split regular rows into columns, and convert the plain cells of a large file on the way."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..source import Bytes
from . import lookalikes, numbers
from .cells import blank_to_null, is_encoded, is_text

Columns = list[pa.ChunkedArray]

# Above this size, converting cells while splitting is worth a look at a sample first.
_LARGE = 4 * 1024**2
_SAMPLE_RUNS, _RUN_BYTES = 50, 400
_NUMBERS, _TIMES, _LABELS = pa.float64(), pa.timestamp("us"), pa.dictionary(pa.int32(), pa.string())


class _Plan(NamedTuple):
    """The types of the columns that can be converted at once, their decimal mark, and whether any has an NA."""

    types: Mapping[int, pa.DataType] = {}
    decimal: str | None = None
    has_na: bool = False


def split_regular(
    data: Bytes, start: int, end: int, separator: str, width: int, as_text: bool
) -> tuple[Columns | None, str | None]:
    """The columns, or None if the rows need reading line by line; and the decimal mark of any that are converted."""
    quotes = data.find(b'"', start, end) >= 0
    # Arrow skips no spaces, so it misses a quotation mark that follows one.
    if separator == " " or (quotes and f'{separator} "'.encode() in data[start : start + 65536]):
        return None, None
    body = memoryview(data)[start:end]
    plan = _Plan()
    if not as_text and len(body) > _LARGE:
        plan = _plan(split(_sample(data, start, end), separator, width) or [], separator)
    columns = split(body, separator, width, quotes, plan) if plan.types else None
    columns = columns or split(body, separator, width, quotes)
    return None if columns and quotes and _may_hide_rows(columns, separator) else columns, plan.decimal


def split(
    body: memoryview | bytes,
    separator: str,
    width: int,
    quotes: bool = True,
    plan: _Plan | None = None,
    least_block: int = 2 * 1024**2,
) -> Columns | None:
    """None unless every row has `width` cells, and every cell is of the type that is planned for it."""
    planned, _, has_na = plan or _Plan()
    types = {str(at): planned.get(at, pa.string()) for at in range(width)}
    # A block must hold a whole row, and many rows if its columns are to be worth a chunk each.
    block_size = max(least_block, width * 16 * 1024)
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=list(types), block_size=block_size),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=quotes),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                null_values=["", "NA"] if has_na else [""],
                # In text, NA may be a country.
                strings_can_be_null=not has_na,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    return [blank_to_null(column) if has_na and is_text(column) else column for column in table.columns]


def _sample(data: Bytes, start: int, end: int) -> bytes:
    """Whole lines from all along the file."""

    def line_end(at: int) -> int:
        return data.find(b"\n", at, end) + 1 or end

    runs = dict.fromkeys(map(line_end, np.linspace(start, end, _SAMPLE_RUNS, endpoint=False, dtype=int)))
    return b"\n".join(data[first : line_end(first + _RUN_BYTES)] for first in (start, *runs))


def _plan(sample: Columns, separator: str) -> _Plan:
    drawn = [column.combine_chunks().drop_null() for column in sample]
    spellings = [numbers.spelling_of(cells) for cells in drawn if numbers.may_be_values(cells)]
    marks = {spelling.decimal for spelling in spellings}
    # 1.234 may be a thousand, unless the file shows otherwise.
    may_be_thousands = "." not in marks and separator != ","
    unsure = "," in marks or (may_be_thousands and (separator == ";" or any(each.ambiguity for each in spellings)))
    types, has_na = {}, False
    for at, cells in enumerate(drawn):
        filled = cells.filter(pc.not_equal(cells, "NA"))
        kind = next((kind for kind in (_NUMBERS, _TIMES) if _casts(filled, kind)), None)
        if kind is None and not numbers.may_be_values(cells) and 2 * len(pc.unique(cells)) < len(cells):
            types[at] = _LABELS
        elif len(filled) and (kind is _TIMES or (kind is _NUMBERS and not unsure and not lookalikes.are_codes(cells))):
            types[at] = kind
            has_na |= len(filled) < len(cells)
    return _Plan(types, "." if "." in marks and not unsure else None, has_na)


def _casts(cells: pa.Array, kind: pa.DataType) -> bool:
    try:
        cells.cast(kind)
    except pa.ArrowInvalid:
        return False
    return True


def _may_hide_rows(columns: Columns, separator: str) -> bool:
    """Whether a cell holds what looks like another row, as it does after a quotation mark that is never closed."""
    mark = f"\\x{ord(separator):02x}"
    row = rf"[\r\n]([^\r\n{mark}]*{mark}){{{min(len(columns) - 1, 3)}}}"
    texts = [chunk for column in columns if is_text(column) for chunk in column.chunks]
    for chunk in texts + [chunk.dictionary for column in columns if is_encoded(column) for chunk in column.chunks]:
        text = bytes(chunk.buffers()[2] or b"")
        if (b"\n" in text or b"\r" in text) and pc.any(pc.match_substring_regex(chunk, row)).as_py():
            return True
    return False
