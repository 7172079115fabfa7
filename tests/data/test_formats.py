import bz2
import datetime
import decimal
import gzip
import io
import zipfile
from dataclasses import replace

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from engine.data import limits
from engine.data.reading import formats, read_table
from engine.data.source import Source
from engine.errors import InputError
from tests.data.tables import assert_same, cells, claims, read

CLAIMS = claims()
CSV = CLAIMS.to_csv(index=False).encode()


def zipped(**files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


SHEET = [["Claims"], [], list(CLAIMS.columns), *CLAIMS.to_numpy().tolist(), [1.5, 2, "Total"]]
PACKED = {
    "gzip": gzip.compress(CSV),
    "bzip2": bz2.compress(CSV),
    "zip": zipped(**{"out/claims.csv": CSV, "__MACOSX/._claims.csv": "x", "README.txt": "Claims of 2024"}),
    "parquet": CLAIMS.set_axis(CLAIMS.index * 7 % 301).astype({"region": "category"}).to_parquet(),
    "xlsx": workbook(Cover=[["Made by Ann"]], Data=SHEET),
}


@pytest.mark.parametrize("kind", PACKED)
def test_every_format_gives_the_same_table_whatever_its_name(kind):
    assert_same(read(PACKED[kind]), CLAIMS)


@pytest.mark.parametrize("kind", PACKED)
def test_a_file_that_is_cut_short_is_refused(kind):
    with pytest.raises(InputError, match=r"claims\.csv"):
        read(PACKED[kind][:-40])


@pytest.mark.parametrize(("kind", "row"), [("gzip", 3), ("xlsx", 5), ("parquet", 2)])
def test_a_row_is_dropped_by_the_number_that_its_format_shows(kind, row):
    assert_same(read(PACKED[kind], drop_rows=(row,)), CLAIMS.drop(index=1))


def test_a_sheet_or_a_file_of_an_archive_can_be_chosen():
    book = workbook(Data=SHEET, Small=[["x"], [1], [2]])
    assert read(book).sheets == ("Data", "Small")
    assert cells(read(book, sheet="small").frame.x) == [1, 2]
    assert cells(read(zipped(**{"a.csv": CSV, "b.csv": "x\n1\n2"}), sheet="b.csv").frame.x) == [1, 2]
    with pytest.raises(InputError, match="no sheet named 'Other'"):
        read(book, sheet="Other")


def test_a_workbook_keeps_the_types_of_its_cells():
    day = datetime.datetime(2024, 2, 1)
    rows = [[1.234, "1,5", day, True, "007"], [2.345, "2,5", day.replace(hour=9), False, "012"]]
    table = read(workbook(Data=[list("abcde"), *rows]))
    assert list(table.frame.iloc[0]) == [1.234, 1.5, day, "TRUE", "007"]
    assert table.frame.c[1].hour == 9


def test_parquet_types_become_the_four_kinds():
    columns = {
        "money": [decimal.Decimal("1.234"), None],
        "long id": [2**60, 2**60 + 1],
        "flag": [True, None],
        "zoned": pd.to_datetime(["2024-01-01 01:00+01:00", None]),
        "day": [datetime.date(2024, 1, 2), None],
        "list": [[1], None],
        "nothing": [None, None],
    }
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer)
    first = cells(read(buffer.getvalue()).frame.iloc[0])
    assert first == [1.234, str(2**60), "true", pd.Timestamp("2024-01-01"), pd.Timestamp("2024-01-02"), "[1]", None]


def test_a_table_survives_the_parquet_that_it_is_saved_in():
    frame = claims().assign(day="2024-01-31", note=[f"n{at}" for at in range(300)], empty=None, blank=None)
    table = read(frame, kinds=(("blank", "category"),))
    saved = pd.read_parquet(io.BytesIO(table.frame.to_parquet()))
    pd.testing.assert_frame_equal(saved.drop(columns="blank"), table.frame.drop(columns="blank"))
    assert (saved.blank.dtype, replace(table, frame=saved).fingerprint) == ("category", table.fingerprint)


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped(big=data), bytes])
def test_too_many_bytes_are_refused_however_small_they_pack(pack, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 100_000)
    monkeypatch.setattr(formats, "MOST_BYTES", 100_000)
    monkeypatch.setattr(formats, "_UNPACKED_AT_ONCE", 1000)
    assert_same(read(pack(CSV)), CLAIMS)
    with pytest.raises(InputError, match="holds more than"):
        read(pack(CSV * 20))


@pytest.mark.parametrize("kind", PACKED)
@pytest.mark.parametrize(("limit", "most"), [("ROWS", 299), ("COLUMNS", 2), ("CELLS", 1000)])
def test_too_large_a_table_is_refused_in_any_format(kind, limit, most, monkeypatch):
    monkeypatch.setattr(limits, f"MOST_{limit}", most)
    with pytest.raises(InputError, match=f"{limit.lower()}, and at most {most:,}"):
        read(PACKED[kind])


def test_a_missing_or_oversized_path_is_refused_unread(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="Cannot open"):
            Source.from_path(path)
    with (tmp_path / "sparse.csv").open("wb") as file:
        file.truncate(limits.MOST_BYTES + 1)
    with pytest.raises(InputError, match="more than the 2 GB"):
        Source.from_path(tmp_path / "sparse.csv")


@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "zip", "parquet", "xlsx"])
def test_a_mapped_file_reads_as_its_copy_does_and_outlives_the_file(suffix, tmp_path):
    path, frame = tmp_path / f"claims.{suffix}", claims().assign(town="Köln")
    {"parquet": frame.to_parquet, "xlsx": frame.to_excel}.get(suffix, frame.to_csv)(path, index=False)
    copied, mapped = read_table(Source.from_path(path)), read_table(Source.mapped(path))
    path.write_bytes(b"")
    pd.testing.assert_frame_equal(mapped.frame, copied.frame)
    with pytest.raises(InputError, match="is empty"):
        read_table(Source.mapped(path))
