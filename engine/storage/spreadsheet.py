"""Tables for spreadsheets, in which the user's text never becomes a formula."""

import codecs
import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..errors import InputError

EXCEL_ROWS = 1_048_575
_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
# A signed amount such as -1.234,56 or +5% is what it seems, and a lone dash is a blank.
_HARMLESS = r"^\s*[+\-][\d\s.,'%$€£¥]*([eE][+\-]?\d+)?\s*$"


def to_csv(frame: pd.DataFrame, *, for_excel: bool = True) -> bytes:
    """UTF-8, with the byte-order mark that Excel needs. Text that could be a formula gets a leading apostrophe."""
    columns = [pa.array(column, from_pandas=True) for _, column in frame.items()]
    columns = [column if pa.types.is_primitive(column.type) else _defused(column) for column in columns]
    names = _defused(pa.array(list(map(str, frame.columns)))).to_pylist()
    buffer = io.BytesIO()
    buffer.write(
        codecs.BOM_UTF8 * for_excel + pd.DataFrame(columns=names).to_csv(index=False, lineterminator="\n").encode()
    )
    # Arrow quotes either all text or none, so none is tried first.
    texts = [column for column in columns if not pa.types.is_primitive(column.type)]
    needs_quotes = any(pc.any(pc.match_substring_regex(text, '[,"\r\n]')).as_py() for text in texts)
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="needed" if needs_quotes else "none")
    pyarrow.csv.write_csv(pa.table(columns, names=names), buffer, options)
    return buffer.getvalue()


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


def _defused(column: pa.Array) -> pa.Array:
    text = column.cast(pa.string())
    risky = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text) if pc.any(risky).as_py() else text
