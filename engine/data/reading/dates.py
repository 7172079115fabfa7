"""Dates and times in their usual spellings. Times with a zone become UTC."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..source import DateOrder
from ..spelling import words
from .cells import as_text, is_text, sample
from .numbers import Arrow, Parsed, normalised

_MONTH_NAMES = (
    "january januar janvier janv enero ene gennaio gen januari janeiro",
    "february februar février févr fév febrero febbraio februari fevereiro fev",
    "march märz mär mrz mars marzo maart mrt março",
    "april avril avr abril abr aprile",
    "may mai mayo maggio mag mei maio",
    "june juni juin junio giugno giu junho",
    "july juli juillet juil julio luglio lug julho",
    "august août agosto ago augustus",
    "september sept septembre septiembre settembre set setembro",
    "october oktober okt octobre octubre ottobre ott outubro out",
    "november novembre noviembre novembro",
    "december dezember dez décembre déc diciembre dic dicembre dezembro",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in (names[:3], *names.split())}
_PART = r"\d{1,2}|\d{4}|[a-zäçéû]{3,10}"
_GAP = r"(?:st|nd|rd|th)?(?:[-/ ]|[.,] ?)"
_DATE = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<first>{_PART})(?P<gap>{_GAP})(?P<second>{_PART})(?:{_GAP}(?P<third>\d{{1,2}}|\d{{4}}))?"
    r"(?:(?:t|,? +|:)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<seconds>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)? ?(?:(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?)?$"
)
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")
_DATE_WORDS = frozenset({"date", "datum", "fecha", "dt", "datetime", "timestamp", "dob"})
_FIRST_YEAR, _LAST_YEAR = 1000, 2999
_NO_TIME = np.datetime64("NaT", "us")


class Order(NamedTuple):
    """The order that a column's cells show, if any. `example` is a cell that reads as two different dates."""

    evident: DateOrder | None = None
    example: str | None = None


class _Fields:
    """The pieces of each cell, as numbers, with NaN where a piece is absent."""

    def __init__(self, cells: pa.Array) -> None:
        text = pc.utf8_lower(normalised(cells))
        # 31JAN2024 and 20240131 gain the gaps that the other spellings have.
        text = pc.replace_substring_regex(text, r"^(\d\d)([a-z]{3})(\d+)|^(\d{4})(\d\d)(\d\d)$", r"\1\4-\2\5-\3\6")
        self.found = pc.extract_regex(text, _DATE)

    def text(self, name: str) -> pa.Array:
        return pc.struct_field(self.found, name)

    def number(self, name: str) -> np.ndarray:
        text = self.text(name)
        is_number = pc.ascii_is_decimal(pc.utf8_slice_codeunits(text, 0, 1))
        return np.asarray(pc.if_else(is_number, text, None).cast(pa.float64()).to_numpy(zero_copy_only=False))

    def month(self, name: str) -> np.ndarray:
        position = pc.index_in(self.text(name), pa.array(_MONTHS.keys())).fill_null(-1).to_numpy()
        return np.array([*_MONTHS.values(), np.nan])[position]

    def has(self, name: str, pattern: str) -> np.ndarray:
        matches = pc.match_substring_regex(self.text(name), pattern)
        return np.asarray(matches.fill_null(False).to_numpy(zero_copy_only=False))

    def days(self, order: DateOrder) -> np.ndarray:
        """`order` only counts where a cell does not show its own by a month name or a leading year."""
        first, second, third = map(self.number, ("first", "second", "third"))
        named_first, named_second = self.month("first"), self.month("second")
        first_is_name, second_is_name = ~np.isnan(named_first), ~np.isnan(named_second)
        first, second = np.fmax(first, named_first), np.fmax(second, named_second)
        year_first = (first > 999) | ((order == "ymd") & ~first_is_name & ~second_is_name)
        month_first = first_is_name | ((order == "mdy") & ~second_is_name)
        year = np.where(year_first, first, third)
        month = np.where(month_first & ~year_first, first, second)
        day = np.where(year_first, third, np.where(month_first, second, first))

        # 2024-01 and Jan 2024 stand for the month's first day, but 2024.01 is a number.
        monthly = np.isnan(third) & (np.maximum(first, second) > 1899) & (np.maximum(first, second) < 2100)
        monthly &= first_is_name | ~self.has("gap", "[., ]")
        year, day = np.where(monthly, np.maximum(first, second), year), np.where(monthly, 1, day)
        month = np.where(monthly, np.minimum(first, second), month)
        # 1.2.3 and 1.2.10 are versions.
        version = (year < 100) & (self.has("third", r"^\d$") | (self.has("gap", r"\.") & self.has("second", r"^\d$")))
        year = np.where(version, np.nan, year + np.where(year < 50, 2000, np.where(year < 100, 1900, 0)))
        return _calendar_days(year, month, day)

    def time_of_day(self) -> np.ndarray:
        hour, minute, seconds, zone_hours, zone_minutes = (
            np.nan_to_num(self.number(name)) for name in ("hour", "minute", "seconds", "zone_hours", "zone_minutes")
        )
        valid = (hour <= 24) & (minute < 60) & (seconds < 61)
        hour = np.where(self.has("half", "m"), hour % 12 + 12 * self.has("half", "p"), hour)
        zone = (60 * zone_hours + zone_minutes) * np.where(self.has("sign", "-"), -1, 1)
        return _microseconds(np.where(valid, 60 * (60 * hour + minute - zone) + seconds, np.nan))


def _calendar_days(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    valid = (year >= _FIRST_YEAR) & (year <= _LAST_YEAR) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, 12 * (year - 1970) + month - 1, 0).astype(int).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + np.where(valid, day - 1, 0).astype(int).astype("timedelta64[D]")
    return np.where(valid & (days.astype("datetime64[M]") == months), days, _NO_TIME)


def _microseconds(seconds: np.ndarray) -> np.ndarray:
    return np.asarray(np.round(seconds * 1e6).astype("timedelta64[us]"))


def order_of(cells: pa.ChunkedArray) -> Order:
    """Every distinct cell counts, since one date such as 31/01/2024 settles the order for all."""
    if not is_text(cells) or _iso(sample(cells)) is not None:
        return Order()
    distinct = pc.unique(pc.utf8_slice_codeunits(pc.ascii_ltrim_whitespace(cells.drop_null()), 0, len("31. 01. 2024")))
    distinct = pc.extract_regex(distinct, r"^(?P<date>\d+\D ?\d+\D ?\d+)").drop_null().field(0)
    fields = _Fields(distinct)
    orders: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
    days = {order: fields.days(order) for order in orders}
    read = {order: np.count_nonzero(~np.isnat(days[order])) for order in orders}
    if read["dmy"] != read["mdy"] or read["ymd"] > read["dmy"]:
        return Order(max(orders, key=read.__getitem__))
    differing = np.flatnonzero((days["dmy"] != days["mdy"]) & ~np.isnat(days["dmy"]))
    if not len(differing):
        return Order()
    # No country writes the month first with dots.
    return Order("dmy") if fields.has("gap", r"\.")[differing[0]] else Order(None, distinct[differing[0]].as_py())


def _iso(cells: Arrow) -> np.ndarray | None:
    """The quick way, for cells as a program writes them."""
    for zone in (None, "UTC"):
        try:
            cells[:100].cast(pa.timestamp("us", zone))
            return np.asarray(cells.cast(pa.timestamp("us", zone)).to_numpy(zero_copy_only=False))
        except pa.ArrowInvalid:
            continue
    return None


def parse(cells: Arrow, order: DateOrder | None) -> Parsed:
    """Placeholders such as 0001-01-01 and 9999-12-31 count as missing."""
    if pa.types.is_timestamp(cells.type):
        return Parsed(_plausible(cells.to_numpy(zero_copy_only=False)), [])
    cells = as_text(cells)
    if (values := _iso(cells)) is not None:
        return Parsed(_plausible(values), [])
    distinct = pc.unique(cells)
    fields = _Fields(distinct)
    values = fields.days(order or "dmy") + fields.time_of_day()
    return Parsed.of(values[pc.index_in(cells, distinct).to_numpy(zero_copy_only=False)], cells)


def _plausible(values: np.ndarray) -> np.ndarray:
    inside = (values >= np.datetime64(str(_FIRST_YEAR))) & (values < np.datetime64(str(_LAST_YEAR + 1)))
    return np.where(inside, values, _NO_TIME)


def from_numbers(numbers: np.ndarray) -> np.ndarray:
    """Dates kept as numbers: a spreadsheet's day count, 20240131, or seconds or milliseconds since 1970."""
    numbers = np.where((numbers > 0) & (numbers < 1e13), numbers, np.nan)
    serial = _SPREADSHEET_EPOCH + _microseconds(np.round(np.minimum(numbers, 1e6) * 86400))
    compact = _calendar_days(numbers // 10000, numbers // 100 % 100, numbers % 100)
    unix = np.datetime64(0, "us") + _microseconds(np.where(numbers > 1e11, numbers / 1000, numbers))
    return _plausible(np.where(numbers < 1e6, serial, np.where(numbers < 1e8, compact, unix)))


def are_dates(name: str, numbers: np.ndarray) -> bool:
    """Whether numbers are dates: by the column's name and their range, or by all reading like 20240131."""
    present = numbers[~np.isnan(numbers)]
    if not len(present):
        return False
    low, high = present.min(), present.max()
    named = not _DATE_WORDS.isdisjoint(words(name))
    if low >= 19000101 and high <= 21001231:
        return not np.isnat(from_numbers(present)).any() and (named or len(np.unique(present // 100)) > 3)
    return named and any(low >= first and high < last for first, last in ((1e4, 6e4), (6e8, 3e9), (6e11, 3e12)))
