import pandas as pd
import pytest

from engine.errors import InputError
from tests.data.tables import cells, claims, read, read_column

MANY = [f"{at}.5" for at in range(100)]


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["$1,234.56", "-$5.00", "($7.25)", "$-3", "8"], [1234.56, -5, -7.25, -3, 8]),
        (["1.234,56 €", "0,5 €", "12,- €"], [1234.56, 0.5, 12]),
        (["1\u00a0234,5", "1 000 000", "−2,5", "3,5-"], [1234.5, 1e6, -2.5, -3.5]),
        (["CHF 1'234.50", "CHF 12’000"], [1234.5, 12000]),
        (["12,34,567.5", "1,234,567"], [1234567.5, 1234567]),
        (["12.5%", "7 %", "100"], [12.5, 7, 100]),
        (["1e3", "+2.5E-1", ".5", " 7 ", "\uff11\uff12"], [1000, 0.25, 0.5, 7, 12]),
        (["1", "NA", "?", "#N/A", "inf", "null", "-", "2"], [1, None, None, None, None, None, None, 2]),
        ([f"{at} kg" for at in range(20)], list(range(20))),
        (["0", "0.5", "0"], [0, 0.5, 0]),
    ],
)
def test_numbers_in_every_spelling(written, numbers):
    table = read_column(written)
    assert cells(table.frame.value) == numbers
    assert not table.notes


@pytest.mark.parametrize(
    "written",
    [
        ["00123", "04501", "98765"],
        ["12345678901234567", "12345678901234568"],
        ["NA", "None", "DE"],
        ["1", "2", "3", "4+"] * 5,
        ["0"] * 98 + ["fraud"] * 2,
        ["1st", "2nd", "3rd"],
        ["$5", "€5", "£5", "¥5"],
        ["1.2.3", "1.2.10", "2.0.1"],
        ["10-19", "20-29", "1-9"],
        ["jan", "feb", "mar"],
    ],
)
def test_labels_that_resemble_numbers_or_dates_stay_as_typed(written):
    table = read_column(written)
    assert (table.columns[0].kind, cells(table.frame.value)) == ("category", written)


@pytest.mark.parametrize("strays", [["about 7"], ["5k", "1.2.3", "see note"], ["pending"] * 30])
def test_stray_cells_are_named_and_the_column_stays_numeric(strays):
    table = read_column(MANY + strays)
    assert cells(table.frame.value) == [*map(float, MANY), *[None] * len(strays)]
    assert all(stray in table.notes[0].text for stray in strays)


def test_a_cell_far_down_a_long_file_is_not_missed():
    table = read_column(["5", "6", "7"] * 4000 + ["1,5", "oops"] + ["5"] * 100, ";")
    assert cells(table.frame.value[12000:12002]) == [1.5, None]


@pytest.mark.parametrize(("separator", "guess"), [(",", 1234), (";", 1.234)])
def test_an_ambiguous_number_is_pointed_out_and_can_be_settled(separator, guess):
    written = ["1,234", "5,678"]
    table = read_column(written, separator)
    assert table.frame.value[0] == guess
    assert "1,234" in table.doubts["decimal"].text
    for decimal, number in ((".", 1234), (",", 1.234)):
        settled = read_column(written, separator, decimal=decimal)
        assert (settled.frame.value[0], settled.doubts) == (number, {})


def test_other_columns_settle_an_ambiguous_one():
    table = read("count;rate;first;second\n1.234;0,5;01/02/2024;31/01/2024\n2.500;1,5;03/04/2024;01/01/2024\n")
    assert (table.frame["count"][0], table.frame["first"][0], table.doubts) == (1234, pd.Timestamp("2024-02-01"), {})


MOMENTS = pd.to_datetime(["2024-01-31 14:05:09", "2023-12-02 00:30:00", "1999-05-13 12:00:00"])


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%Y/%m/%d", "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%Y%m%d"),
        *("%a, %d %b %Y", "%d%b%Y", "%Y-%m", "%b %Y", "%Y-%m-%dT%H:%M:%S", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M:%S"),
    ],
)
def test_dates_in_every_spelling(spelling):
    written = MOMENTS.strftime(spelling)
    table = read_column(written, name="date")
    assert cells(table.frame.date) == list(pd.to_datetime(written, format=spelling))
    assert not table.notes


def test_zones_become_utc_and_spreadsheet_days_become_dates():
    for zoned in (["2024-01-31T23:30:00-05:00"], ["31/01/2024 23:30 -0500"]):
        assert read_column(zoned).frame.value[0] == pd.Timestamp("2024-02-01 04:30")
    assert read_column(["45322", "45323.5"], name="Order Date").frame.iloc[1, 0] == pd.Timestamp("2024-02-01 12:00")
    assert read_column(["45322", "45323.5"], name="salary").columns[0].kind == "number"


def test_an_impossible_date_is_a_stray():
    table = read_column([f"2024-02-{day:02}" for day in range(1, 31)])
    assert table.columns[0].missing == 1
    assert "2024-02-30" in table.notes[0].text


def test_an_ambiguous_date_is_pointed_out_and_can_be_settled():
    written = ["01/02/2024", "03/04/2024"]
    assert "01/02/2024" in read_column(written).doubts["date_order"].text
    for order, date in (("dmy", "2024-02-01"), ("mdy", "2024-01-02")):
        settled = read_column(written, date_order=order)
        assert (settled.frame.value[0], settled.doubts) == (pd.Timestamp(date), {})
    assert not read_column(written * 3000 + ["13/04/2024"] + written * 50).doubts


def test_labels_that_differ_in_case_spaces_or_form_are_one():
    table = read_column(["fraud", "FRAUD", "Fraud ", "Süd", "Süd", "Süd", "su\u0308d", "  ", "#N/A"])
    assert cells(table.frame.value) == ["fraud"] * 3 + ["Süd"] * 4 + [None, None]
    respelled = {"FRAUD": "fraud", "Fraud ": "fraud", "su\u0308d": "Süd", "#N/A": None}
    assert respelled.items() <= dict(table.columns[0].spellings).items()


def test_any_kind_can_be_overruled():
    frame = claims().assign(zip="01234", when=1706709909, note=[f"Called about claim {at}" for at in range(300)])
    assert [column.kind for column in read(frame).columns[-3:]] == ["category", "number", "text"]
    table = read(frame, kinds=(("AGE", "category"), ("zip", "number"), ("when", "date"), ("note", "category")))
    assert list(table.frame.iloc[0, [1, 4, 5]]) == [str(frame.age[0]), 1234, MOMENTS[0]]
    assert len(table.frame.note.cat.categories) == 300
    with pytest.raises(InputError, match="'region' holds no numbers"):
        read(frame, kinds=(("region", "number"),))
