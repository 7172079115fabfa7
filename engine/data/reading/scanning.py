"""Reads a large, regular file in one pass, turning plain numbers into floats as it goes.

A general parser first cuts out every cell and then converts it, which takes twice as long. This one gives up
on anything unusual: a column with any cell that is not a plain number stays text, and a file with uneven rows
or with quotation marks inside its cells is left to the general parser.

The kernels count no references (`_nrt`) and index by unsigned positions, since either check costs as much as a cell.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, repeat

import numpy as np
import pyarrow as pa

from ...compiled import kernel
from ...types import Bools, Floats, Ints
from .floats import number_at

_BLOCK = 2 * 1024**2
_TRIAL = 64 * 1024
_LINE_FEED, _RETURN, _QUOTE = b'\n\r"'

Columns = list[pa.Array | None]


def scan(data: bytes, start: int, end: int, separator: str, width: int) -> list[pa.ChunkedArray] | None:
    """Columns of floats (NaN where empty or NA) or of text; None if the rows are not regular."""

    def cut(at: int) -> int:
        return data.find(b"\n", at, end) + 1 or end

    def read(span: tuple[int, int], numeric: Bools) -> Columns | None:
        block = memoryview(data)[slice(*span)]
        return _read_block(block if block[-1] == _LINE_FEED else memoryview(bytes(block) + b"\n"), separator, numeric)

    trial = read((start, cut(start + _TRIAL)), np.ones(width, dtype=bool))
    if trial is None:
        return None
    numeric = np.array([column is not None for column in trial])
    spans = list(pairwise(sorted({start, *map(cut, range(start + _BLOCK, end, max(_BLOCK, 8192 * width))), end})))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        while True:
            blocks = list(pool.map(read, spans, repeat(numeric)))
            columns = list(zip(*(block for block in blocks if block is not None), strict=True))
            if any(block is None for block in blocks):
                return None
            failed = np.array([any(chunk is None for chunk in chunks) for chunks in columns])
            if not failed.any():
                return [pa.chunked_array(chunks) for chunks in columns]
            numeric &= ~failed


def _read_block(block: memoryview, separator: str, numeric: Bools) -> Columns | None:
    """A column is None if it was to hold numbers, but has another cell."""
    text = np.frombuffer(block, np.uint8)
    rows = _lines(text)
    if len(text) >= 2**31 or rows * len(numeric) > len(text):
        return None
    slots = np.where(numeric, np.cumsum(numeric), np.cumsum(~numeric)) - 1
    numbers = np.empty((np.count_nonzero(numeric), rows))
    spans = np.empty((np.count_nonzero(~numeric), rows, 2), np.int32)
    failed = np.zeros(len(numeric), dtype=bool)
    if not _split(text, ord(separator), numeric, slots, numbers, spans, failed):
        return None
    return [
        None if failed[column] else pa.array(numbers[slot]) if numeric[column] else _strings(text, spans[slot])
        for column, slot in enumerate(slots)
    ]


def _strings(text: Ints, spans: Ints) -> pa.Array:
    lengths = spans[:, 1] - spans[:, 0]
    offsets, letters = np.empty(len(spans) + 1, np.int32), np.empty(lengths.sum(dtype=np.int32), np.uint8)
    _gather(text, spans, offsets, letters)
    filled = np.packbits(lengths > 0, bitorder="little")
    return pa.StringArray.from_buffers(len(spans), *map(pa.py_buffer, (offsets, letters, filled)))


@kernel()
def _lines(text: Ints) -> int:
    lines = 0
    for at in range(len(text)):
        lines += text[at] == _LINE_FEED
    return lines


@kernel()
def _gather(text: Ints, spans: Ints, offsets: Ints, letters: Ints) -> None:
    size = 0
    for row in range(len(spans)):
        offsets[row] = size
        for at in range(spans[row, 0], spans[row, 1]):
            letters[np.uint64(size)] = text[np.uint64(at)]
            size += 1
    offsets[len(spans)] = size


@kernel(_nrt=False)
def _split(
    text: Ints, separator: int, numeric: Bools, slots: Ints, numbers: Floats, spans: Ints, failed: Bools
) -> bool:
    """Fill in each cell's number, or its start and end. The text ends in a line feed, which stops every loop."""
    at, last = 0, len(numeric) - 1
    for row in range(numbers.shape[1]):
        for column in range(last + 1):
            start = at
            if numeric[column]:
                numbers[slots[column], row], at = number_at(text, at)
                if not _ends_cell(text[np.uint64(at)], separator):
                    failed[column] = True
                    at = _cell(text, start, separator)[2]
            else:
                spans[slots[column], row, 0], spans[slots[column], row, 1], at = _cell(text, start, separator)
            if column == last and text[np.uint64(at)] == _RETURN:
                at += 1
            if text[np.uint64(at)] != (_LINE_FEED if column == last else separator):
                return False
            at += 1
    return True


@kernel(forceinline=True, _nrt=False)
def _ends_cell(byte: int, separator: int) -> bool:
    return (byte == separator) | (byte == _LINE_FEED) | (byte == _RETURN)


@kernel(forceinline=True, _nrt=False)
def _cell(text: Ints, start: int, separator: int) -> tuple[int, int, int]:
    """The start and end of a cell's content, and the position after the cell."""
    at = start
    if text[np.uint64(at)] != _QUOTE:
        while not _ends_cell(text[np.uint64(at)], separator):
            at += 1
        return start, at, at
    at += 1
    while text[np.uint64(at)] != _QUOTE:
        if text[np.uint64(at)] == _LINE_FEED or text[np.uint64(at)] == _RETURN:
            # Pointing back at the opening mark, which is no separator, makes the caller give up.
            return start, start, start
        at += 1
    return start + 1, at, at + 1
