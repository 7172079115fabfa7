"""Splits text line by line: slow, but it knows line numbers. Also finds the separator."""

import csv
import io
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import groupby, islice

import pyarrow as pa

from ...errors import InputError
from ...notes import Remedy
from ...wording import count
from ..limits import MOST_BYTES, MOST_CELL_BYTES, check_cell
from ..source import Bytes, Source
from .header import HEAD_ROWS, Header, TextRow, looks_like_value

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
# Stands in for the separator of a file with one column.
NO_SEPARATOR = "\x1f"
_HEAD_SIZE = 64 * 1024
_ONE_COLUMN_OF_DECIMALS = re.compile(rb"[^\n,]*(\n-?[\d.]+(,\d*)?\r?)+[-\s]*$")

_counting = threading.Lock()
_found_limits: list[int] = []


@contextmanager
def cells_of_any_length() -> Iterator[None]:
    """The csv module's limit is the whole process's, so the last reader to finish puts back what the first found."""
    with _counting:
        _found_limits.append(csv.field_size_limit(MOST_BYTES - 1))
    try:
        yield
    finally:
        with _counting:
            csv.field_size_limit(_found_limits.pop())


def choose_separator(data: Bytes, option: str | None) -> str:
    if not option:
        return _guess_separator(data)
    separator = {**SEPARATORS, "\\t": "\t", "pipe": "|"}.get(option.lower(), option)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"{option!r} cannot separate cells; name one character, such as ; or | or tab.")
    return separator


def _guess_separator(data: Bytes) -> str:
    """The one that splits the longest run of lines, most evenly. Commas lose ties, being common inside cells."""
    if declared := re.match(rb'"?sep=([\t;|,:~^])"?[\r\n]', data):
        return declared[1].decode()
    if _ONE_COLUMN_OF_DECIMALS.match(data[:1000]) and not re.search(rb"[\t;|]", data[:1000]):
        return NO_SEPARATOR
    fits = {separator: _fit(data, separator) for separator in "\t;|,"}
    if any(run for run, _ in fits.values()):
        return max(fits, key=fits.__getitem__)
    return next((separator for separator in " ~^:" if _splits_evenly(data, separator)), NO_SEPARATOR)


def _fit(data: Bytes, separator: str) -> tuple[int, int]:
    """The longest run of lines that are split, and how many are split into the usual number of cells."""
    widths = [len(row.cells) for row, _ in islice(_rows(memoryview(data)[: 16 * _HEAD_SIZE], separator), 100)]
    split = Counter(width for width in widths if width > 1)
    if not split or split.total() < min(len(widths) / 2, 2) or split.total() < len(widths) / 4:
        return 0, 0
    runs = (len(list(run)) for is_split, run in groupby(widths, lambda width: width > 1) if is_split)
    return max(runs), max(split.values())


def _splits_evenly(data: Bytes, separator: str) -> bool:
    rows = head(data, separator)
    widths = {row.extent for row in rows[1:] or rows}
    # R leaves the column of row names out of the header.
    is_even = len(widths) == 1 and min(widths) > 1 and rows[0].extent in (min(widths), max(min(widths) - 1, 2))
    return is_even and any(map(looks_like_value, rows[-1].cells))


def head(data: Bytes, separator: str) -> list[TextRow]:
    """The first rows that are not blank; fewer where they are long."""
    rows, size = [], 0
    for row, _ in islice(_rows(data, separator), HEAD_ROWS):
        rows.append(row)
        size += sum(map(len, row.cells)) + len(row.cells)
        if size > _HEAD_SIZE and len(rows) >= 40:
            break
    return rows


def _rows(data: Bytes | memoryview, separator: str, first_line: int = 1) -> Iterator[tuple[TextRow, list[str]]]:
    """Each row that is not blank, with the lines that it was read from."""
    used: list[str] = []

    def lines() -> Iterator[str]:
        text, size = io.TextIOWrapper(pa.BufferReader(data), "utf-8", errors="replace", newline=""), 0
        for line in iter(partial(text.readline, MOST_CELL_BYTES + 1), ""):
            size = size + len(line) if used else len(line)
            if size > MOST_CELL_BYTES:
                check_cell(size, f"The quotation that line {first_line} opens" if used else f"Line {first_line}")
            used.append(line)
            yield line

    for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
        if any(map(str.strip, cells)):
            yield TextRow(first_line, cells), used
        first_line += len(used)
        used.clear()


def evened(data: bytes, separator: str, widths: range, header: Header, source: Source) -> bytes:
    """The rows written again with the greatest of the allowed `widths`, or a refusal that names the line at fault."""
    even = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    writer = csv.writer(even, delimiter=separator)
    width, next_line, unexplained = widths[-1], header.first_data_line, None
    for row, lines in _rows(data, separator, header.first_data_line):
        if unexplained and row.cells != header.names:
            break
        if len(lines) > 1 and not _quotes_close(lines, separator):
            raise _broken(row, source, "opens a quotation mark that is not closed")
        unexplained = None
        if len(row.cells) < widths[0] or (len(row.cells) > width and row.extent > width):
            # A title stands after a blank line or before a repeated header. Trimming finds it by the same signs.
            is_title = len(row.filled) == 1 and not looks_like_value(row.filled[0])
            if is_title and row.line > next_line and width > 2:
                writer.writerow([""] * width)
            else:
                unexplained = row
            if not is_title:
                break
        writer.writerow(row.cells[:width] + [""] * (width - len(row.cells)))
        next_line = row.line + len(lines)
    if unexplained:
        fault = f"has {count(len(unexplained.cells), 'cell')}, but the table has {count(width, 'column')}"
        raise _broken(unexplained, source, fault)
    return even.detach().getvalue()


def _broken(row: TextRow, source: Source, fault: str) -> InputError:
    drop = Remedy(f"Drop line {row.line}", {"drop_rows": (*source.options.drop_rows, row.line)})
    return InputError(f"Line {row.line} of {source.name} {fault}; mend or drop that line.", "broken-line", (drop,))


def _quotes_close(lines: list[str], separator: str) -> bool:
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
