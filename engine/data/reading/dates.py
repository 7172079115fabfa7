"""Dates and times, spelled out or kept as numbers. Times with an offset from UTC become UTC."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..source import DateOrder
from ..spelling import words
from .cells import as_text, is_text, sample
from .date_formats import NO_TIME, Days, clock_seconds, cut
from .numbers import Arrow, Parsed, matches, normalised

ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")
_DATE_WORDS = frozenset({"date", "datum", "fecha", "dt", "datetime", "timestamp", "dob"})
_FIRST_YEAR, _LAST_YEAR = 1000, 2999
_FEW = 200
_DAY_IN_NUMBERS = r"^\s*(?:[A-Za-z]{3},? )?(?P<date>\d\d?[-/. ] ?\d\d?[-/. ] ?\d+)"
_TIME_OF_DAY = r"^\d{1,3}:[0-5]\d(:[0-5]\d(\.\d+)?)?( ?[ap]\.?m\.?)?$"
# The habits of the program that wrote a column. Another program may put the day and the month the other way round.
_STYLES = {
    "year first": r"^\d{4}",
    "words": r"^[^:]*[a-z]{3}",
    "slashes": r"^\d\d?/",
    "hyphens": r"^\d\d?-",
    "dots": r"^\d\d?\.",
    "long year": r"^\d\d?\D+\d\d?\D+\d{4}",
    "short year": r"^\d\d?\D+\d\d?\D+\d\d\b",
    "padded": r"^(\d\d?\D)?0\d\D",
    "unpadded": r"^(\d\d?\D)?\d\D",
    "no clock": r"^[^:]*[^:m]$",
    "12 hours": r"\d ?[ap]\.?m",
    "utc": r":\d\d(\.\d+)? ?(z|utc|gmt|\+00:?0?0?)$",
    "offset": r":\d\d(\.\d+)? ?(gmt|utc)?[-+](0?[1-9]|1\d)",
}


class Writing(NamedTuple):
    """How a column writes its dates. `order` is set if its cells show it; `example` reads as two different dates."""

    order: DateOrder | None = None
    example: str | None = None
    style: tuple[str, ...] = ()
    short_years: tuple[int, ...] = ()


def writing_of(cells: pa.ChunkedArray) -> Writing:
    if not is_text(cells):
        return Writing(style=("typed",))
    drawn = sample(cells)
    lowered = pc.utf8_lower(normalised(drawn))
    style = tuple(name for name, pattern in _STYLES.items() if matches(lowered, pattern)) or ("typed",)
    if _iso(drawn) is not None:
        return Writing(style=style)
    order, example = _order_of(cells) if matches(lowered, _DAY_IN_NUMBERS) else (None, None)
    has_short_years = matches(lowered, r"\d{4}") < len(drawn)
    return Writing(order, example, style, Days(cut(drawn)[0]).short_years(order or "dmy") if has_short_years else ())


def _order_of(cells: pa.ChunkedArray) -> tuple[DateOrder | None, str | None]:
    """Every distinct cell counts, since one date such as 31/01/2024 settles the order for all."""
    distinct = pc.unique(pc.utf8_slice_codeunits(cells.drop_null(), 0, len("Wed, 31.01.2024")))
    distinct = pc.unique(pc.extract_regex(distinct, _DAY_IN_NUMBERS).drop_null().field(0))
    # The rest are only worth reading if the first few leave the order open.
    for days_of in map(Days, (distinct[:_FEW], distinct) if len(distinct) > _FEW else (distinct,)):
        days = {order: days_of.read(order) for order in ORDERS}
        read = {order: np.count_nonzero(~np.isnat(days[order])) for order in ORDERS}
        if read["dmy"] != read["mdy"] or read["ymd"] > read["dmy"]:
            return max(ORDERS, key=read.__getitem__), None
    differing = np.flatnonzero((days["dmy"] != days["mdy"]) & ~np.isnat(days["dmy"]))
    if not len(differing):
        return None, None
    example = distinct[differing[0]].as_py()
    # No country writes the month first with dots.
    return ("dmy", None) if "." in example else (None, example)


def _iso(cells: Arrow) -> np.ndarray | None:
    """The quick way, for cells as a program writes them."""
    for zone in (None, "UTC"):
        try:
            cells[:100].cast(pa.timestamp("us", zone))
            return np.asarray(cells.cast(pa.timestamp("us", zone)).to_numpy(zero_copy_only=False))
        except pa.ArrowInvalid:
            continue
    return None


def parse(cells: Arrow, order: DateOrder | None, last_year: int = 2049) -> Parsed:
    """Placeholders such as 0001-01-01 and 9999-12-31 count as missing."""
    if pa.types.is_timestamp(cells.type):
        return Parsed(_plausible(cells.to_numpy(zero_copy_only=False)), [])
    cells = as_text(cells)
    if (values := _iso(cells)) is not None:
        return Parsed(_plausible(values), [])
    distinct = pc.unique(cells)
    day, clock = cut(distinct)
    days = pc.unique(day)
    values = Days(days).read(order or "dmy", last_year)[_positions(day, days)] + _microseconds(clock_seconds(clock))
    return Parsed.of(_plausible(values)[_positions(cells, distinct)], cells)


def _positions(cells: Arrow, distinct: pa.Array) -> np.ndarray:
    return np.asarray(pc.index_in(cells, distinct).to_numpy(zero_copy_only=False))


def in_any_order(drawn: pa.Array) -> Iterator[Parsed]:
    """A sample as each order would read it."""
    day, clock = cut(drawn)
    days, times = Days(day), _microseconds(clock_seconds(clock))
    return (Parsed.of(_plausible(days.read(order) + times), drawn) for order in ORDERS)


def parse_hours(cells: Arrow) -> Parsed:
    """Times of day or durations, without a date: 22:30 is 22.5."""
    cells = as_text(cells)
    distinct = pc.unique(cells)
    text = pc.utf8_lower(normalised(distinct))
    seconds = clock_seconds(pc.if_else(pc.match_substring_regex(text, _TIME_OF_DAY), text, None), most_hours=999)
    return Parsed.of(seconds[_positions(cells, distinct)] / 3600, cells)


def are_versions(name: str, drawn: pa.Array) -> bool:
    """1.2.10 could be a day, but days take many values where a version's first number takes few."""
    found = pc.extract_regex(drawn, r"^(?P<first>\d+)\.\d+\.\d\d?$").drop_null()
    firsts = pc.unique(found.field(0)).cast(pa.float64()).to_pylist()
    is_short = matches(drawn, r"^\d+\.\d\.") > 0 and 2 * len(found) > len(drawn)
    return is_short and len(firsts) <= 5 and max(firsts) <= 12 and _DATE_WORDS.isdisjoint(words(name))


def _microseconds(seconds: np.ndarray) -> np.ndarray:
    return np.asarray(np.round(seconds * 1e6).astype("timedelta64[us]"))


def _plausible(values: np.ndarray) -> np.ndarray:
    inside = (values >= np.datetime64(str(_FIRST_YEAR))) & (values < np.datetime64(str(_LAST_YEAR + 1)))
    return np.where(inside, values, NO_TIME)


def from_numbers(numbers: np.ndarray) -> np.ndarray:
    """Dates kept as numbers: a spreadsheet's day count, 20240131, or seconds or milliseconds since 1970."""
    numbers = np.where((numbers > 0) & (numbers < 1e13), numbers, np.nan)
    serial = _SPREADSHEET_EPOCH + _microseconds(np.round(np.minimum(numbers, 1e6) * 86400))
    codes, digits = pd.factorize(np.where((numbers >= 1e7) & (numbers < 1e8), numbers, 0).astype(int))
    compact = pd.to_datetime(digits.astype(str), format="%Y%m%d", errors="coerce").as_unit("us").to_numpy()[codes]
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
