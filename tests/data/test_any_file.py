"""Properties of the reader over generated files."""

import csv
import gzip
import io
import json
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data.building import build_dataset, suggest_question
from engine.data.reading import arrow_csv
from engine.data.reading.cells import decoded
from engine.data.table import summary
from engine.errors import InputError
from engine.views.data import column_overview
from tests.data.tables import assert_same, claims, read

LABELS = ["Süd", "Côte d'Or", "NA", "None", "a, b", "c; d", 'the "best"', "x|y", "=1+1", "<b>", "007a"]
DATE_SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]

dialects = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "marks": st.sampled_from([("", "."), (",", "."), ("", ","), (".", ","), ("\u00a0", ","), ("'", ".")]),
        "money": st.sampled_from(["{}", "${}", "{} €", "{}%"]),
        "date": st.sampled_from(DATE_SPELLINGS),
        "missing": st.sampled_from(["", "NA", "?", "#N/A"]),
        "title": st.booleans(),
        "padding": st.sampled_from([[], [""]]),
        "gzip": st.booleans(),
    }
)


def generated_table(seed, rows, names):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "amount": (random.normal(size=rows) * 10.0 ** random.integers(0, 7)).round(2),
            "count": random.integers(0, 10 ** random.integers(1, 4), rows).astype(float),
            "opened": pd.Timestamp("2020-01-25") + pd.to_timedelta(random.integers(0, 2000, rows), "D"),
            "région": random.choice(LABELS, rows),
            "code": [f"{code:05}" for code in random.integers(0, 9, rows)],
        }
    )
    # One row shows the date order and has a label that is not a mark for a missing cell.
    frame.loc[0, ["opened", "région"]] = pd.Timestamp("2020-01-25"), "Süd"
    frame.loc[1:, "amount"] = frame.amount[1:].mask(random.random(rows - 1) < 0.2)
    return frame[names]


def written(frame, dialect):
    def cell(name, value):
        if name == "amount":
            digits = f"{value:,.2f}".translate(dict(zip(map(ord, ",."), dialect["marks"], strict=True)))
            return dialect["missing"] if np.isnan(value) else dialect["money"].format(digits)
        return value.strftime(dialect["date"]) if name == "opened" else int(value) if name == "count" else value

    text = io.StringIO()
    options = {"delimiter": dialect["separator"], "lineterminator": dialect["line_end"], "quoting": dialect["quoting"]}
    writer = csv.writer(text, **options)
    if dialect["title"]:
        writer.writerows([["Monthly export"] + [""] * (frame.shape[1] - 1), []])
    writer.writerow(frame.columns)
    writer.writerows([*map(cell, frame.columns, row), *dialect["padding"]] for row in frame.itertuples(index=False))
    data = text.getvalue().encode(dialect["encoding"])
    return gzip.compress(data) if dialect["gzip"] else data


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    seed=st.integers(0, 1000),
    rows=st.integers(1, 60),
    order=st.permutations(["amount", "count", "opened", "région", "code"]),
    width=st.integers(2, 5),
    dialect=dialects,
)
def test_a_table_in_any_dialect_reads_back_equal(seed, rows, order, width, dialect):
    frame = generated_table(seed, rows, order[:width])
    table = read(data := written(frame, dialect))
    # Nothing can be sure of a code page, so there the right one must be among the answers to a question.
    if dialect["encoding"] == "cp1252" and "région" in frame:
        assert {"encoding": "cp1252"} in [answer.changes for answer in table.doubts["encoding"].remedies]
    assert_same(read(data, encoding="cp1252") if "encoding" in table.doubts else table, frame)


PIECES = [*',;\t|"\n\r .-/:$%()#e01279aé\0', "NA", "2024", "Total", "sep=", "1e999", "Jan", "\u0663", "²", "\n", ","]
SMALL = claims(40, 10).assign(day="31/01/2024")
VALID = [SMALL.to_csv(index=False).encode(), SMALL.to_parquet(), gzip.compress(SMALL.to_csv().encode(), mtime=0)]


@st.composite
def damaged(draw):
    data = bytearray(draw(st.sampled_from(VALID)))
    for _ in range(draw(st.integers(1, 4))):
        at, piece = draw(st.integers(0, len(data))), draw(st.sampled_from(PIECES)).encode()
        data[at : at + draw(st.sampled_from([0, len(piece), 20]))] = piece
    return bytes(data)


anything = st.one_of(
    st.binary(),
    st.lists(st.sampled_from(PIECES), max_size=80).map(lambda pieces: "".join(pieces).encode()),
    st.builds(bytes.__add__, st.sampled_from([b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0", b"\xff\xfe"]), st.binary()),
    damaged(),
)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(anything)
def test_any_bytes_give_a_table_or_a_refusal(data):
    refusal = None
    try:
        table = read(data)
        assert json.loads(json.dumps(summary(table), allow_nan=False))["rows"] > 0
        assert len(column_overview(table)) == table.frame.shape[1]
        build_dataset(table, suggest_question(table))
    except InputError as error:
        refusal = str(error)
    assert refusal is None or (refusal.endswith((".", "?")) and len(refusal.splitlines()) == 1)


CELLS = ["", "NA", "0", "-0", "7", "-12.50", "1e3", "2.5E-7", "1e-30", "0.1234567890123456789", "007", "1.", ".5", "-"]
CELLS += ["1e", "NAN", "N", "x", '"1.5"', '"a,b"', '"a""b"', '"a\nb"', '"open', "12345678901234567", " 3", "é", "1,2"]
CELLS += ["OK ", " ", "2024-02-30", "2024-03-01T10:00+01:00", "9999-12-31", "3 Jan 2024"]
ROWS = [None, None, list("abcde"), [""] * 5, ["", "", "", " ", ""], ["", "", "15", "Total", ""]]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    seed=st.integers(0, 1000),
    odd=st.lists(st.tuples(st.integers(0, 59), st.integers(0, 4), st.sampled_from(CELLS)), max_size=3),
    last=st.sampled_from(ROWS),
    line_end=st.sampled_from(["\n", "\r\n"]),
)
def test_large_files_read_as_small_ones_do(seed, odd, last, line_end):
    random = np.random.default_rng(seed)
    rows = [
        [
            f"{random.normal() * 10.0 ** random.integers(-6, 9):.{random.integers(1, 12)}g}",
            str(at % 9),
            "0.25",
            "ok",
            f"2024-01-{at % 28 + 1:02}" + f" {at % 24:02}:30:00" * (seed % 3 > 0),
        ]
        for at in range(60)
    ]
    for row, column, cell in odd:
        rows[row][column] = cell
    text = line_end.join(map(",".join, [list("abcde"), *rows, *filter(None, [last])])) + line_end * (seed % 2)

    def outcome():
        try:
            table = read(text)
        except InputError as error:
            return str(error)
        return table.fingerprint, table.notes, [column.missing for column in table.columns]

    general = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arrow_csv, "_LARGE", 0)
        # Strays may lie outside the sample, but codes are only ever recognised from one.
        has_codes = any(cell.isdigit() and len(cell) > 2 for *_, cell in odd)
        patch.setattr(arrow_csv, "_SAMPLE_RUNS", 50 if has_codes else 2)
        patch.setattr(arrow_csv, "_RUN_BYTES", 100)
        assert outcome() == general


def test_a_large_file_converts_its_plain_cells_while_splitting_and_nothing_else(monkeypatch):
    monkeypatch.setattr(arrow_csv, "_LARGE", 0)
    data = b"1.5,NA,NA,007,,2024-01-31\nNA,2,DE,012,x,NA\n" * 20
    columns, decimal = arrow_csv.split_regular(data, 0, len(data), ",", 6, as_text=False)
    first_rows = [[1.5, None], [None, 2], ["NA", "DE"], ["007", "012"], [None, "x"], [datetime(2024, 1, 31), None]]
    assert ([decoded(column)[:2].to_pylist() for column in columns], decimal) == (first_rows, ".")
