"""Tables for spreadsheets, in which the user's text never becomes a formula."""

import codecs
import io
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..data.source import ReadOptions
from ..errors import InputError

EXCEL_ROWS = 1_048_575
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A signed amount such as -1.234,56 or +5% is what it seems, and a lone dash is a blank.
_HARMLESS = r"^\s*[+\-][\d\s.,'%$€£¥]*([eE][+\-]?\d+)?\s*$"


def to_csv(frame: pd.DataFrame, *, for_excel: bool = True, like: ReadOptions | None = None) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs. Text that could be a formula gets a leading apostrophe.

    `like` is how the user's own file was read. An Excel that writes semicolons or decimal commas opens nothing else.
    """
    separator, decimal = _dialect(like or ReadOptions())
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        columns = list(pool.map(partial(_cells, decimal=decimal), (column for _, column in frame.items())))
    names = _defused(pa.array(list(map(str, frame.columns)))).to_pylist()
    header = pd.DataFrame(columns=names).to_csv(index=False, sep=separator, lineterminator="\n")

    def written(quoting: str) -> bytes:
        buffer = io.BytesIO()
        buffer.write(codecs.BOM_UTF8 * for_excel + header.encode())
        options = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator, quoting_style=quoting)
        pyarrow.csv.write_csv(pa.table(columns, names=names), buffer, options)
        return buffer.getvalue()

    # Arrow quotes either all text or none, and refuses none where a cell needs it.
    try:
        return written("none")
    except pa.ArrowInvalid:
        return written("needed")


def to_xlsx(sheets: dict[str, pd.DataFrame]) -> bytes:
    """Text cells are stored as text, exactly as they were typed."""
    if any(len(frame) > EXCEL_ROWS for frame in sheets.values()):
        raise InputError(f"An Excel sheet holds at most {EXCEL_ROWS:,} rows. Download the CSV instead.")
    buffer = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        for name, frame in sheets.items():
            sheet = writer.book.add_worksheet(name)
            # Without this, text of the form {=...} would still be written as an array formula.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
            frame.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.set_column(0, frame.shape[1], 16)
    return buffer.getvalue()


def _dialect(reading: ReadOptions) -> tuple[str, str]:
    """The separator and the decimal mark."""
    if reading.separator == ";" or (reading.decimal == "," and reading.separator != ","):
        return ";", reading.decimal or ","
    return ",", "."


def _cells(column: pd.Series, decimal: str) -> pa.Array:
    cells = pa.array(column, from_pandas=True)
    if pa.types.is_floating(cells.type) and decimal != ".":
        return pc.replace_substring(cells.cast(pa.string()), ".", decimal)
    return cells if pa.types.is_primitive(cells.type) else _defused(cells)


def _defused(column: pa.Array) -> pa.Array:
    text = column.cast(pa.string())
    # Without their closing digits most columns have few distinct cells, which spares matching them all.
    if not pc.any(_is_risky(pc.unique(pc.ascii_rtrim(text, "0123456789.,")))).as_py():
        return text
    return pc.if_else(_is_risky(text), pc.binary_join_element_wise("'", text, ""), text)


def _is_risky(text: pa.Array) -> pa.Array:
    return pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS))
