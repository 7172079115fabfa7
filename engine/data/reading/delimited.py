"""Reads text whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from ...errors import InputError
from ...notes import Note, choose
from ..limits import MOST_BYTES, check_shape
from ..source import Bytes, ReadOptions, Source
from ..spelling import quoted
from . import arrow_csv, lines, weka
from .cells import Cells, Needs
from .decoding import as_utf8
from .dropping import without_lines
from .header import Header, TextRow, find_header, looks_like_value

_OTHER_FORMATS = {
    "JSON": rb'\s*\[?\s*\{\s*"',
    "HTML or XML": rb"(?i)\s*<(!doctype|html|\?xml|table[ >])",
    "a PDF": rb"%PDF-",
}
# Control characters may pad a cell, but do not come early in a file's first line.
_BINARY = re.compile(rb"[^\r\n]{0,8}[\x00-\x08]|\x89PNG")
_LINE_END = re.compile(rb"\r\n?|\n")
_MOST_FOOTNOTES = 10


def read_text(source: Source, needs: Needs) -> Cells:
    data, encoding, doubts = as_utf8(source, needs.legacy_encoding)
    _refuse_other_formats(data, source)
    data, dropped = without_lines(data, source.options)
    cells = weka.read_arff(data, source) if weka.OPENING.match(data) else _read_delimited(data, source, needs)
    return dropped.noted_in(
        replace(cells, reading=replace(cells.reading, encoding=encoding), notes=doubts + cells.notes)
    )


def _read_delimited(data: Bytes, source: Source, needs: Needs) -> Cells:
    separator = lines.choose_separator(data, source.options.separator)
    head = lines.head(data, separator)
    header = find_header(head, source)
    body = [row for row in head if row.line >= header.first_data_line]
    header = _with_row_names(header, body)
    widths = _allowed_widths(header, body)
    # Counting lines is only worth its time where a file could be over the limits.
    check_shape(data[:].count(b"\n") - header.line if len(data) > MOST_BYTES / 8 else 1, widths[0], source.name)

    start = _line_offset(data, header.first_data_line)
    end, footnotes = _footnotes(data, separator, start) if widths[0] > 1 else (len(data), [])
    width = max(len(head[-1].cells), widths[0])
    columns, decimal = arrow_csv.split_regular(data, start, end, separator, width, needs.text)
    if columns is None or not all(column.null_count == len(column) for column in columns[widths[-1] :]):
        even = lines.evened(data[start:end], separator, widths, header, source)
        columns = arrow_csv.split(even, separator, widths[-1], least_block=256 * 1024**2)
    if columns is None:
        raise InputError(f"{source.name} cannot be split into rows and columns.")
    notes = (Note("footnotes", f"Skipped {quoted(footnotes)} below the table."),) if footnotes else ()
    shown_separator = None if separator == lines.NO_SEPARATOR else separator
    reading = ReadOptions(separator=shown_separator, decimal=decimal, header_row=header.line)
    return Cells(header.names[: len(columns)], columns[: widths[-1]], reading, header.notes + notes)


def _refuse_other_formats(data: Bytes, source: Source) -> None:
    for format_name, opening in _OTHER_FORMATS.items():
        if re.match(opening, data):
            raise InputError(f"{source.name} looks like {format_name}. Save it as CSV, xlsx or Parquet.")
    if not source.options.separator and _BINARY.match(data):
        raise InputError(
            f"{source.name} is not a workbook, Parquet or text; if it is text, name its encoding.",
            "not-text",
            choose("encoding"),
        )


def _with_row_names(header: Header, body: list[TextRow]) -> Header:
    """As R reads it: where every row has one cell more than the header, the first is the row's own name."""
    width = len(header.names) + 1
    is_longer = all(len(row.cells) == width for row in body) and any(row.extent == width for row in body)
    if not header.line or not is_longer or len(body) < 2 or len({row.cells[0] for row in body}) < len(body):
        return header
    note = Note("row-names", "The header is one cell short, so the first column is taken for the names of the rows.")
    return header._replace(names=["", *header.names], notes=(*header.notes, note))


def _allowed_widths(header: Header, body: list[TextRow]) -> range:
    """Every named column needs a cell in every row. Columns without a name may be left off at the end."""
    if header.line:
        return range(TextRow(header.line, header.names).extent, len(header.names) + 1)
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    return range(usual, usual + 1)


def _line_offset(data: Bytes, line: int) -> int:
    return 0 if line == 1 else next(islice(_LINE_END.finditer(data), line - 2, None)).end()


def _footnotes(data: Bytes, separator: str, start: int) -> tuple[int, list[str]]:
    """Where the table ends, and the lines of prose after that, such as '(300 rows affected)'."""
    end, footnotes = len(data), list[str]()
    for line in reversed(data[max(start, end - 4096) :].splitlines(keepends=True)[1:]):
        text = line.decode().strip("\x1a \r\n")
        if separator in text or '"' in text or looks_like_value(text) or len(footnotes) == _MOST_FOOTNOTES:
            break
        footnotes[:0] = [text] if text else []
        end -= len(line)
    return end, footnotes
