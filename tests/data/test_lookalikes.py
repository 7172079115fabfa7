"""Values that are not what they seem, beside those that are."""

import numpy as np
import pandas as pd
import pytest

from tests.data.tables import cells, read, read_column

MEASURED = [f"{at / 4}" for at in range(8, 100)]
RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(("limit", "number"), [("<1.5", 1.5), ("> 60", 60), ("≤0.5", 0.5), (">=90", 90)])
@pytest.mark.parametrize("times", [1, 400])
def test_a_detection_limit_is_a_number_at_that_limit(limit, number, times):
    table = read_column([*MEASURED, *[limit] * times])
    assert cells(table.frame.value) == [*map(float, MEASURED), *[number] * times]
    assert table.columns[0].has_limits


@pytest.mark.parametrize("marks", [["-9999"], ["999"], ["-99"], ["9999.9"], ["7777", "9999"], ["-999", "99999"]])
def test_nines_far_from_the_other_numbers_are_missing_unless_kept(marks):
    table = read_column(MEASURED + marks)
    assert (table.columns[0].placeholders, table.columns[0].missing) == (tuple(map(float, marks)), len(marks))
    assert read_column(MEASURED + marks, **table.notes[0].remedies[0].changes).columns[0].missing == 0


@pytest.mark.parametrize(
    "numbers",
    [range(1000), [0, 999] * 20, [*range(0, 45_000, 900), 99_999], [10, 20, 99] * 9, [*range(-80, 500, 9), -99]],
)
def test_nines_among_their_like_are_numbers(numbers):
    assert read_column(list(numbers)).columns[0].missing == 0


@pytest.mark.parametrize(
    "written",
    [
        [f"{at}xx" for at in range(100, 130)] * 2,
        [f"{at}E{at % 8 + 1}" for at in range(10, 40)] * 2,
        [f"{at}.1" for at in range(400, 420)] * 5 + ["V57", "E885"],
        ["038", "250.1", "250.10", "428"] * 9,
        ["<25", "25", "30", ">35"] * 9,
        ["1.2.10", "1.3.11", "2.1.10"],
        ["Dec 23", "Jan 15"],
    ],
)
def test_codes_stay_as_typed(written):
    assert cells(read_column(written).frame.value) == written


@pytest.mark.parametrize("written", [["1E3", "2.5E4"], [*MEASURED, "E01"], [f"{at}x" for at in range(20)]])
def test_numbers_that_resemble_codes_are_numbers(written):
    assert read_column(written).columns[0].kind == "number"


def test_identifiers_that_a_spreadsheet_rounded_are_marked_and_amounts_are_not():
    accounts = RANDOM.integers(4_100_000_000_000_000, 4_100_300_000_000_000, 50)
    table = read_column([f"{account:.5E}" for account in accounts])
    assert (table.columns[0].lost_digits, table.notes[0].code) == (True, "lost-digits")
    for numbers in (accounts, [f"{amount:.5E}" for amount in RANDOM.lognormal(26, 2, 50)]):
        assert not read_column(numbers).columns[0].lost_digits


def test_a_time_of_day_is_a_number_of_hours():
    table = read_column(["22:30:00", "6:15", "12:45 AM", "1:00 pm", ""])
    assert cells(table.frame.value) == [22.5, 6.25, 0.75, 13, None]


MOMENTS = pd.Series(pd.to_datetime(["2023-01-09 17:24:00", "2023-09-21 09:04:00", "2024-12-30 00:05:00"]))


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d %H:%M:%S EDT", "%a %b %d %H:%M:%S %Y", "%a %b %d %H:%M:%S CET %Y", "%d-%b-%y %I.%M.%S %p"),
        *("%b-%y", "%A, %B %d, %Y at %I:%M %p", "%d/%b/%Y:%H:%M:%S +0000", "%Y年%m月%d日", "%d/%m/%Y %Hh%M"),
    ],
)
def test_wordy_dates(spelling):
    written = [moment.to_pydatetime().strftime(spelling) for moment in MOMENTS]
    expected = pd.to_datetime(written, format=spelling)
    assert cells(read_column(written).frame.value) == list(expected)


@pytest.mark.parametrize("written", ["21.3.25", "21st of March 2025", "21 de marzo de 2025", "21. März 2025"])
def test_short_and_foreign_dates(written):
    assert read_column([written]).frame.value[0] == pd.Timestamp("2025-03-21")


@pytest.mark.parametrize(
    ("name", "years", "asks"),
    [("dob", range(1935, 1949), True), ("hired", range(1940, 1965), True), ("due", range(2024, 2046), False)],
)
def test_two_digit_years_keep_births_in_the_past_and_runs_together(name, years, asks):
    written = [f"22/04/{year % 100}" for year in years]
    table = read_column(written, name=name)
    assert (list(table.frame[name].dt.year), "last_year" in table.doubts) == (list(years), asks)
    assert read_column(written, name=name, last_year=2099).frame[name].dt.year.min() > 2000


WORDS = {
    "cp1252": "Crédit Hélène Besançon",
    "cp1250": "Łódź Kraków Gdańsk",
    "cp1251": "Москва Тверь Омск",
    "cp1254": "İstanbul Muğla Eskişehir",
    "cp1256": "القاهرة دبي الرياض",
    "cp1257": "Rīga Liepāja Jūrmala",
    "cp932": "東京 大阪 さいたま",
    "gbk": "北京 上海 广州",
    "big5": "台北 高雄 新竹",
    "cp949": "서울 부산 대구",
}


@pytest.mark.parametrize("encoding", WORDS)
def test_a_code_page_gives_the_right_letters_and_is_asked_about(encoding):
    towns = WORDS[encoding].split()
    data = ("amount,town\n" + "".join(f"{at},{towns[at % 3]}\n" for at in range(60))).encode(encoding)
    table = read(data)
    doubt = table.doubts["encoding"]
    assert cells(table.frame.town[:3]) == towns
    assert all(town in doubt.text for town in towns)
    settled = read(data, **doubt.remedies[0].changes)
    assert (settled.fingerprint, settled.doubts) == (table.fingerprint, {})


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_letters_that_first_appear_far_down_a_file_count(encoding):
    table = read(("amount,town\n" + "1,Rome\n" * 50_000 + "2,Москва\n3,Тверь\n" * 50).encode(encoding))
    assert (table.frame.town.iloc[-1], table.reading.encoding) == ("Тверь", encoding)
