import csv

import pytest

from engine.data.table import summary
from engine.errors import InputError
from tests.data.tables import assert_same, cells, claims, read

CLAIMS = claims()
TEXT = CLAIMS.to_csv(index=False)
HEADER, *ROWS = TEXT.splitlines()
EUROPEAN = CLAIMS.assign(amount=[f"{value:,.2f}".translate(str.maketrans(",.", ".,")) for value in CLAIMS.amount])
TOTALS = f"{CLAIMS.amount.sum():.2f},{CLAIMS.age.sum()},,"


def lines(*rows):
    return "\n".join(rows) + "\n"


SAME_TABLE = {
    "european export": ("Claims;;;\n;;;\n" + EUROPEAN.to_csv(index=False, sep=";") + ";;;\n").encode("cp1252"),
    "unicode text": CLAIMS.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "unicode text without a mark": TEXT.encode("utf-16-le"),
    "old line ends": TEXT.replace("\n", "\r"),
    "trailing commas on rows": lines(HEADER, *(row + "," for row in ROWS)),
    "trailing commas on some rows": lines(HEADER, *(row + "," * (at % 3) for at, row in enumerate(ROWS))),
    "trailing comma on header": lines(HEADER + ",", *ROWS),
    "empty first column": lines(*("," + row for row in (HEADER, *ROWS))),
    "title with commas": "Claims, north, 2024\n\n" + EUROPEAN.to_csv(index=False, sep=";"),
    "export details": lines("Exported by,Ann,,", "Date,2024-01-31,,", "Rows,300,,", "", HEADER, *ROWS),
    "comments": lines("# one, two, three, four, five", "# six", HEADER, *ROWS),
    "declared separator": "sep=|\n" + TEXT.replace(",", "|"),
    "group names above": lines("Money,Person,Person,Result", HEADER, *ROWS),
    "units below": lines(HEADER, "EUR,years,,", *ROWS),
    "an unusual unit": lines(HEADER, "kEUR,,[code],-", *ROWS),
    "database console": lines(HEADER, "------,---,------,-------", *ROWS, "", "(300 rows affected)"),
    "blank rows": lines(HEADER, "", *ROWS[:9], ",,,", "   ", *ROWS[9:]),
    "header on every page": lines(HEADER, *ROWS[:50], HEADER, *ROWS[50:90], HEADER, *ROWS[90:]),
    "labelled totals": lines(HEADER, *ROWS, "12.5,49,Average,", TOTALS.replace(",,", ",Total,")),
    "bare totals": lines(HEADER, *ROWS, TOTALS),
    "padded footnote": lines(HEADER, *ROWS, ",,,", "Source: claims desk,,,"),
    "totals with a longer label": lines(HEADER, *ROWS, f"{CLAIMS.amount.sum():.2f},49,Total for 2025,All"),
    "title between blocks": lines(HEADER, *ROWS[:50], "", "Claims from abroad", *ROWS[50:]),
    "padded title between blocks": lines(HEADER, *ROWS[:50], ",,,", "Abroad,,,", *ROWS[50:]),
    "title and header between blocks": lines(HEADER, *ROWS[:50], "Abroad", HEADER, *ROWS[50:]),
    "codes above the names": lines("X1,X2,X3,Y", HEADER, *ROWS),
    "arff": lines(
        *("% Claims of", "last year", "@RELATION claims", "@attribute amount real", "@attribute 'age' integer"),
        *("@attribute region string", "@attribute outcome {ok,fraud}", "@data", *ROWS),
    ),
    "keel": lines(
        *("@relation claims", "@attribute amount real [1.0, 3000.0]", "@attribute age integer[18,80]"),
        *("@attribute region{Nord, Süd, Côte}", "@attribute outcome {ok, fraud}", "@inputs amount, age, region"),
        *("@outputs outcome", "@data", *(row.replace(",", ", ") for row in ROWS)),
    ),
    "space before quotes": lines(*(", ".join(f'"{cell}"' for cell in row.split(",")) for row in (HEADER, *ROWS))),
    "aligned with spaces": CLAIMS.to_string(index=False),
}


@pytest.mark.parametrize("kind", SAME_TABLE)
def test_every_layout_gives_the_same_table(kind):
    table = read(SAME_TABLE[kind])
    assert_same(table, CLAIMS)
    assert table.fingerprint == read(TEXT).fingerprint


def test_a_clean_file_needs_no_notes_and_is_summarised():
    columns = [
        {"name": "amount", "kind": "number", "missing": 0, "mean": pytest.approx(CLAIMS.amount.mean())},
        {"name": "age", "kind": "number", "missing": 0, "mean": pytest.approx(CLAIMS.age.mean())},
        {"name": "region", "kind": "category", "missing": 0, "levels": ["Côte", "Nord", "Süd"]},
        {"name": "outcome", "kind": "category", "missing": 0, "levels": ["fraud", "ok"]},
    ]
    assert summary(read(TEXT)) == {"rows": 300, "encoding": "utf-8", "columns": columns, "notes": []}


@pytest.mark.parametrize("kind", ["export details", "units below", "bare totals", "header on every page"])
def test_skipped_rows_are_reported(kind):
    assert "Skipped" in read(SAME_TABLE[kind]).notes[0].text


@pytest.mark.parametrize("names", [CLAIMS.columns, ["amount", "age"], ["region", "outcome"]])
def test_a_file_without_names_keeps_its_first_row(names):
    table = read(CLAIMS[names].to_csv(index=False, header=False))
    assert_same(table, CLAIMS[names].set_axis([f"column {at + 1}" for at in range(len(names))], axis=1))


@pytest.mark.parametrize("names", ["0,1,2,3", "2023,2024,region,outcome", "1st,2nd,3rd,4th"])
def test_names_may_be_numbers(names):
    assert_same(read(lines(names, *ROWS)), CLAIMS.set_axis(names.split(","), axis=1))


@pytest.mark.parametrize(
    "first",
    ["?,?,Nord,ok", "oops,40,Nord,ok", ",,,ok", "-,-,Nord,", "-,-,Here,maybe", "1,2,Elsewhere,maybe", "x,y,Nord,"],
)
def test_an_odd_first_or_last_row_is_data(first):
    for rows in ((first, *ROWS), (*ROWS, first)):
        table = read(lines(HEADER, *rows))
        assert (list(table.frame.columns), len(table.frame)) == (list(CLAIMS.columns), 301)


def test_a_last_row_that_only_has_a_name_or_is_called_total_is_data():
    people = [f"Person {at},{at % 7},{'ab'[at % 2]}" for at in range(30)]
    assert len(read(lines("name,size,kind", *people, "Zoe,,")).frame) == 31
    assert len(read(lines("name,size,kind", *people, "Total,3,a")).frame) == 31
    assert len(read(lines("name,size,kind", *people, "Total Energies,3,")).frame) == 31


@pytest.mark.parametrize("separator", [" ", "\t", ","])
def test_a_header_one_cell_short_means_row_names(separator):
    table = read(CLAIMS.to_csv(sep=separator, index_label=False, quoting=csv.QUOTE_NONNUMERIC))
    assert_same(table, CLAIMS.reset_index(names="column 1"))


@pytest.mark.parametrize("row", ["1.5,40,Nord,ok,7,8", '1.5,40,Nord,"ok', '1.5,40,"Nord\nWest",ok', "1.5,40,Nord,ok"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_row_can_be_dropped_by_its_line(row, end):
    table = read(lines(HEADER, *ROWS[:39], row, *ROWS[39:]).replace("\n", end), drop_rows=(41,))
    assert_same(table, CLAIMS)
    assert "row 41, as asked: '1.5,40," in table.notes[0].text


def test_a_row_that_is_not_there_cannot_be_dropped():
    with pytest.raises(InputError, match="nothing in row 302"):
        read(TEXT, drop_rows=(2, 302))


def test_arff_keeps_declared_categories_and_names_a_broken_line():
    top = (
        "@relation r",
        "@attribute grade {1,2,3}",
        "@attribute day date 'yyyy-MM-dd'",
        "@data",
        "1,2024-01-31",
        "?,?",
    )
    assert [(column.kind, column.missing) for column in read(lines(*top)).columns] == [("category", 1), ("date", 1)]
    with pytest.raises(InputError, match="Line 7 ") as refusal:
        read(lines(*top, "4,2024-01-31"))
    assert len(read(lines(*top, "4,2024-01-31"), **refusal.value.note.remedies[0].changes).frame) == 2


def test_the_header_row_and_separator_can_be_named():
    assert list(read(TEXT, header_row=0).frame.iloc[0, 2:]) == ["region", "outcome"]
    assert list(read(TEXT, header_row=3).frame.columns) == ROWS[1].split(",")
    assert_same(read(TEXT.replace(",", "!"), separator="!"), CLAIMS)


@pytest.mark.parametrize("kind", ["units below", "bare totals", "padded footnote"])
def test_skipped_rows_can_be_kept(kind):
    assert len(read(SAME_TABLE[kind], keep_rows=True).frame) == 301


@pytest.mark.parametrize("top", ["Model,vendor\namount,outcome", "amount,outcome\nEUR,-"])
def test_two_columns_find_their_names_among_rows_that_are_just_as_full(top):
    pair = CLAIMS[["amount", "outcome"]]
    assert_same(read(f"{top}\n{pair.to_csv(index=False, header=False)}"), pair)


def test_one_named_column_beside_row_numbers_keeps_its_name():
    assert_same(read(CLAIMS[["amount"]].to_csv()), CLAIMS[["amount"]].reset_index(names="column 1"))


def test_a_control_character_in_plain_text_raises_no_doubt():
    assert not read("a,b\n" + "1,x\n" * 500 + "2,\x7fy\x1a\n").doubts


def test_blank_and_repeated_names_become_distinct():
    table = read(lines(", a ,a,a (2)", *ROWS))
    assert_same(table, CLAIMS.set_axis(["column 1", "a", "a (3)", "a (2)"], axis=1))


def test_one_column_is_not_split_on_spaces_or_decimal_commas():
    assert cells(read("amount\n1,5\n2,25\n3\n").frame.amount) == [1.5, 2.25, 3]
    assert cells(read("home town\nNew York\nLe Havre\n").frame["home town"]) == ["New York", "Le Havre"]


def test_cells_may_hold_separators_and_line_ends():
    frame = CLAIMS.assign(region='a;b|c\nd, e, f, g, "h"')
    assert_same(read(frame), frame.assign(region='a;b|c d, e, f, g, "h"'))


@pytest.mark.parametrize("fault", ["1.5,40,Nord,ok,7,8", "1.5,40,ok", '1.5,40,Nord,"ok', '1.5,40,"Nord,ok', "stray"])
@pytest.mark.parametrize("line", [2, 41, 299])
def test_a_broken_line_is_named_and_never_dropped(fault, line):
    with pytest.raises(InputError, match=f"Line {line} "):
        read(lines(HEADER, *ROWS[: line - 2], fault, *ROWS[line - 2 :]))


@pytest.mark.parametrize("end", ["1261.6", "1261.61,28"])
def test_a_file_that_was_cut_short_is_refused(end):
    with pytest.raises(InputError, match="Line 302 "):
        read(TEXT + end)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "empty"), (" \n\n", "empty"), (HEADER, "no rows"), ('[{"a": 1}]', "JSON"), ("<html><table>", "HTML")],
)
def test_what_is_no_table_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_another_encoding_can_be_named():
    frame = CLAIMS.assign(region="Север")
    assert_same(read(frame.to_csv(index=False).encode("cp1251"), encoding="cp1251"), frame)
    with pytest.raises(InputError, match="not an encoding"):
        read(TEXT, encoding="martian")
    with pytest.raises(InputError, match="not valid ascii"):
        read(TEXT, encoding="ascii")
