import gzip
import io

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from engine.data import limits
from engine.data.reading import xlsx
from engine.errors import InputError
from tests.data.tables import assert_same, claims, read

LONG = "x" * (limits.MOST_CELL_BYTES + 1)


def parquet(column, **options):
    buffer = io.BytesIO()
    pq.write_table(pa.table({"label": column}), buffer, compression="zstd", store_schema=False, **options)
    return buffer.getvalue()


def repeated(label, rows):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [label])


def sheet(rows, **far):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        page = book.add_worksheet()
        for at, row in enumerate(rows):
            page.write_row(at, 0, row)
        for address, text in far.items():
            page.write(address, text)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "wrap",
    [
        lambda cells: cells,
        lambda cells: pa.StructArray.from_arrays([cells], ["inner"]),
        lambda cells: pa.ListArray.from_arrays([0, len(cells)], cells),
    ],
)
def test_one_long_label_in_a_million_rows_is_refused_unexpanded(wrap):
    data = parquet(wrap(repeated("x" * 10_000, 1_000_000)))
    assert len(data) < 20_000
    with pytest.raises(InputError, match="more than the 2 GB"):
        read(data)


@pytest.mark.parametrize(
    "pack",
    [
        lambda cells: parquet(cells, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
        lambda cells: parquet(pa.array(cells, pa.binary(1000))),
        lambda cells: sheet([["label"], *([cell] for cell in cells)]),
    ],
)
def test_other_ways_to_store_a_repeat_once_count_in_full(pack, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 200_000)
    monkeypatch.setattr(xlsx, "MOST_BYTES", 200_000)
    assert len(read(pack(["x" * 1000] * 100)).frame) == 100
    with pytest.raises(InputError, match="holds more than"):
        read(pack(["x" * 1000] * 300))


@pytest.mark.parametrize("before", [0, 1000])
@pytest.mark.parametrize("cell", [LONG, '"' + ("x" * 999 + "\n") * 11_000 + '"'], ids=["one line", "many lines"])
def test_a_huge_cell_is_refused_with_its_line(cell, before):
    text = "a,b\n" + "1,x\n" * before + f"2,{cell}\n3,y\n"
    with pytest.raises(InputError, match=rf"ine {before + 2} .*longer than the 10 MB"):
        read(gzip.compress(text.encode(), 1))


def test_a_huge_cell_is_refused_in_parquet_too():
    with pytest.raises(InputError, match="'label' is longer than the 10 MB"):
        read(parquet(["a", LONG]))


@pytest.mark.parametrize("address", ["CL1048576", "A900000", "XFD7"])
def test_a_cell_far_from_the_table_is_skipped_and_named(address):
    frame = claims(100, 10)
    table = read(sheet([frame.columns, *frame.to_numpy().tolist()], **{address: "checked"}))
    assert_same(table, frame)
    assert address in table.notes[0].text
