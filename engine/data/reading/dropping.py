"""Leaves out the rows that the user names. They are blanked, so that the others keep their numbers."""

import csv
import io
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from ...notes import Note
from ...wording import listing
from ..source import Bytes, ReadOptions
from ..spelling import quoted
from . import lines
from .cells import Cells

_MOST_LINES_IN_A_ROW = 100


class Dropped(NamedTuple):
    """What each dropped row held, by its number."""

    rows: Mapping[int, str]

    def noted_in(self, cells: Cells) -> Cells:
        if not (numbers := sorted(number for number, text in self.rows.items() if text.strip())):
            return cells
        which = f"row{'s' * (len(numbers) > 1)} {listing(list(map(str, numbers)))}"
        note = Note(
            "dropped-rows", f"Dropped {which}, as asked: {quoted(map(self.rows.__getitem__, numbers), most=3)}."
        )
        return replace(cells, reading=replace(cells.reading, drop_rows=tuple(numbers)), notes=(*cells.notes, note))


def without_lines(data: Bytes, options: ReadOptions) -> tuple[Bytes, Dropped]:
    if not options.drop_rows:
        return data, Dropped({})
    text, separator = data[:].splitlines(keepends=True), lines.choose_separator(data, options.separator)
    widths = [len(row.cells) for row in lines.head(data, separator)]
    dropped: dict[int, str] = {}
    for number in options.drop_rows:
        if 0 < number <= len(text):
            span = _lines_of_row(text[number - 1 : number + _MOST_LINES_IN_A_ROW], separator, widths)
            dropped[number] = dropped.get(number) or text[number - 1].decode()
            text[number - 1 : number - 1 + span] = [b"\n" if text[0].endswith(b"\n") else b"\r"] * span
    return b"".join(text), Dropped(dropped)


def _lines_of_row(following: list[bytes], separator: str, widths: list[int]) -> int:
    """A quoted cell may run over several lines. A quotation mark that is never closed takes no others with it."""
    reader = csv.reader(io.StringIO(b"".join(following).decode(), newline=""), delimiter=separator, strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return 1
    return reader.line_num if widths and len(cells) == max(widths, key=widths.count) else 1
