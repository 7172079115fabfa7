"""Reads one sheet of an Excel or OpenDocument workbook."""

import datetime
import io
import zlib
from collections.abc import Sequence
from itertools import islice
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from ...errors import InputError
from ...notes import Note, choose
from ...wording import count, listing
from ..limits import check_shape
from ..source import ReadOptions, Source
from ..spelling import quoted, require
from .cells import Cells
from .dropping import Dropped
from .header import HEAD_ROWS, TextRow, find_header
from .xlsx import Package


def read_workbook(source: Source) -> Cells:
    try:
        package = Package(bytes(source.data))
        package.check_text_size(source.name)
        data, strays = package.without_strays()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _choose_sheet(book, source)
        check_shape(sheet.total_height, sheet.total_width, source.name)
        rows = sheet.to_python(skip_empty_area=False)
        percentages = package.percent_columns(sheet.name)
    except PasswordError as error:
        raise InputError(f"{source.name} has a password. Save a copy without one.") from error
    except (CalamineError, BadZipFile, ParseError, EOFError, zlib.error) as error:
        raise InputError(f"{source.name} cannot be read as a workbook ({error}). Save the sheet as CSV.") from error

    wanted = [number for number in source.options.drop_rows if 0 < number <= len(rows)]
    dropped = Dropped({number: " ".join(filter(None, map(_text, rows[number - 1]))) for number in wanted})
    for number in wanted:
        rows[number - 1] = [""] * len(rows[number - 1])
    every_row = (TextRow(number, [_text(cell) or "" for cell in row]) for number, row in enumerate(rows, 1))
    header = find_header(list(islice(filter(lambda row: row.filled, every_row), HEAD_ROWS)), source)
    body = enumerate(zip(*rows[header.first_data_line - 1 :], strict=True))
    columns = [_column(list(map(_percentage, cells)) if at in percentages else cells) for at, cells in body]
    notes = header.notes
    if far := strays.get(sheet.name):
        notes += (Note("far-cells", f"Skipped {count(len(far), 'cell')} far from the table: {listing(far)}."),)
    if len(book.sheet_names) > 1 and not source.options.sheet:
        text = f"Read the sheet {sheet.name!r}, out of {quoted(book.sheet_names)}."
        notes = (Note("several-sheets", text, choose("sheet")), *notes)
    reading = ReadOptions(sheet=sheet.name, header_row=header.line)
    return dropped.noted_in(Cells(header.names, columns, reading, notes, "workbook", tuple(book.sheet_names)))


def _choose_sheet(book: CalamineWorkbook, source: Source) -> CalamineSheet:
    """The named sheet, or else the first that is not much smaller than the largest, as a cover or summary is."""
    if source.options.sheet:
        return book.get_sheet_by_name(require(source.options.sheet, book.sheet_names, "sheet"), load_merged_cells=False)
    shown = [facts.name for facts in book.sheets_metadata if facts.visible == SheetVisibleEnum.Visible]
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
    if not sheets:
        raise InputError(f"{source.name} has no visible sheet.")
    largest = max(sheet.height * sheet.width for sheet in sheets)
    return next(sheet for sheet in sheets if sheet.height * sheet.width >= largest / 2)


def _column(cells: Sequence[object]) -> pa.ChunkedArray:
    """Numbers stay numbers where the whole column holds them, so that no decimal mark has to be guessed."""
    numbers = [None if cell == "" else cell for cell in cells]
    if set(map(type, numbers)) <= {float, int, type(None)}:
        column = pa.chunked_array([numbers], pa.float64())
        try:
            return column.cast(pa.int64())
        except pa.ArrowInvalid:
            return column
    return pa.chunked_array([[_text(cell) for cell in cells]], pa.string())


def _percentage(cell: object) -> object:
    """As the sheet shows it, and as it would be saved in a CSV file: 0.125 is 12.5%."""
    return f"{100 * cell:.14g}%" if isinstance(cell, int | float) and not isinstance(cell, bool) else cell


def _text(cell: object) -> str | None:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell) or None
