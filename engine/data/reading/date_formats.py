"""Dates that are spelled out. A cell is cut into its day and its clock, and pandas reads the day by a format."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, digits

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..source import DateOrder
from .numbers import Arrow, matches, normalised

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
_MONTHS = {name: names[:3] for names in _MONTH_NAMES for name in (names[:3], *names.split())}
_MONTH_SPELLINGS = pa.array(_MONTHS.keys())
_FORMATS = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y", "%Y %m", "%m %Y", "%b %Y", "%Y %b")
_MONTH_AND_SHORT_YEAR = "%b %y"
_BY_ORDER = {"dmy": ("%d %m %Y", "%d %m %y"), "mdy": ("%m %d %Y", "%m %d %y"), "ymd": ("%d %m %Y", "%y %m %d")}
_SHAPES = {"%Y": "9999", "%y": "99", "%m": "99?", "%d": "99?", "%b": "aaa"}
_TO_SPACES = bytes.maketrans(b"-/.", b"   ")
_TO_SHAPE = bytes.maketrans((digits + ascii_lowercase).encode(), b"9" * 10 + b"a" * 26)
# Applied in turn, these leave a day's parts with one mark between them.
_TIDYING = (
    # 2024.01 is a number, and Dec 23 is a day without a year.
    (r"^\d+[., ]+\d+$|^[a-z]+\.? ?\d\d$|^\W.*", ""),
    (r"^(\d{4})(\d\d)(\d\d)$|^(\d\d?)([a-z]{3})(\d+)$", r"\1\4 \2\5 \3\6"),
    (r"(\d)(?:st|nd|rd|th|er)\b| (?:of|de) ", r"\1 "),
    (r"[-/.,' 年月日년월일]{2,}|[,'年月日년월일]", " "),
)
_CUT = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?(?P<day>.+?)"
    r"(?:(?:t|,? +(?:at |- )?|:)(?P<clock>\d\d?(?::\d\d|h\d\d|\.\d\d\.\d\d(?:\.\d+)? ?[ap]m).*?)(?P<year> \d{4})?)?$"
)
_CLOCK = (
    r"^(?P<hour>\d{1,3})[:.h](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-6]\d(?:\.\d+)?))? ?(?:(?P<half>[ap])\.?m\.?)?"
    r" ?[a-z]{0,5} ?(?:(?P<sign>[-+])(?P<zone_hour>\d\d?):?(?P<zone_minute>\d\d)?)?(?: [a-z]{3,5}| \(.*\))?$"
)
NO_TIME = np.datetime64("NaT", "us")


def cut(cells: Arrow) -> tuple[Arrow, Arrow]:
    """Each cell's day, and its time of day or ''. In `Mon Jan 09 17:24:00 2023` the day has two pieces."""
    text = pc.utf8_lower(normalised(cells))
    if not matches(text, r"[:h]\d|[ap]m|^[a-z]"):
        return text, pa.repeat("", len(text))
    found = pc.extract_regex(text, _CUT)
    day, clock, year = (pc.struct_field(found, name) for name in ("day", "clock", "year"))
    return pc.binary_join_element_wise(day, year, pa.scalar("", day.type)), clock


class Days:
    """Texts that may each name a day, or a month, which stands for its first day."""

    def __init__(self, texts: pa.Array) -> None:
        for pattern, replacement in _TIDYING:
            texts = pc.replace_substring_regex(texts, pattern, replacement) if matches(texts, pattern) else texts
        self._texts = _in_english(pc.ascii_trim_whitespace(_translated(texts, _TO_SPACES)))
        # 09 jan 2023 has the shape 99 aaa 9999. A column has few shapes, and each fits at most one format.
        shapes = _translated(self._texts.fill_null(""), _TO_SHAPE).dictionary_encode()
        self._shapes, self._shape_of = shapes.dictionary.to_pylist(), shapes.indices.to_numpy()

    def read(self, order: DateOrder, last_year: int = 2049) -> np.ndarray:
        """`order` only counts where a text does not show its own, by a month's name or a leading year."""
        days = np.full(len(self._texts), NO_TIME)
        for rows, found, form in self._by_format(order):
            days[rows] = _in_century(found, last_year) if "%y" in form else found
        return days

    def short_years(self, order: DateOrder) -> tuple[int, ...]:
        """The years that are written with two digits, from 0 to 99."""
        short = [found[~np.isnat(found)] for _, found, form in self._by_format(order) if "%y" in form]
        return tuple(sorted({year for found in short for year in (_years(found) % 100).tolist()}))

    def _by_format(self, order: DateOrder) -> Iterator[tuple[np.ndarray, np.ndarray, str]]:
        for form in (*_BY_ORDER[order], *_FORMATS, _MONTH_AND_SHORT_YEAR):
            shape = re.sub("%.", lambda part: _SHAPES[part[0]], form)
            if any(fits := [bool(re.fullmatch(shape, each)) for each in self._shapes]):
                rows = np.flatnonzero(np.array(fits)[self._shape_of])
                texts = self._texts.take(rows).to_numpy(zero_copy_only=False)
                found = pd.to_datetime(texts, format=form, errors="coerce", cache=False).as_unit("us").to_numpy()
                # 1000-10 is a code.
                is_code = ("%d" not in form) & ((_years(found) < 1900) | (_years(found) > 2099))
                yield rows, np.where(is_code, NO_TIME, found), form


def _translated(texts: pa.Array, table: bytes) -> pa.Array:
    """Byte by byte, which is many times as fast as a pattern."""
    valid, offsets, data = texts.buffers()
    data = pa.py_buffer(bytes(data or b"").translate(table))
    return pa.Array.from_buffers(texts.type, len(texts), [valid, offsets, data], offset=texts.offset)


def _in_english(texts: pa.Array) -> pa.Array:
    """With each month's name as its first three letters in English."""
    if not matches(texts, "[a-z]"):
        return texts
    parts = pc.split_pattern(texts, " ")
    month = pa.array(_MONTHS.values(), texts.type).take(pc.index_in(parts.values, _MONTH_SPELLINGS))
    parts = pa.ListArray.from_arrays(parts.offsets, pc.coalesce(month, parts.values))
    return pc.binary_join(parts, pa.scalar(" ", texts.type))


def _years(days: np.ndarray) -> np.ndarray:
    return np.asarray(days.astype("datetime64[Y]").astype(int) + 1970)


def _in_century(days: np.ndarray, last_year: int) -> np.ndarray:
    """The same days in the hundred years that end with `last_year`."""
    months = days.astype("datetime64[M]")
    shift = np.where(np.isnat(days), 0, (last_year - _years(days)) // 100 * 1200).astype("timedelta64[M]")
    return np.asarray(months + shift + (days - months))


def clock_seconds(clocks: Arrow, most_hours: int = 24) -> np.ndarray:
    """Seconds since midnight, less any offset from UTC. A zone's name is passed over, since CST or IST has several."""
    distinct = pc.unique(clocks)
    found = pc.extract_regex(distinct, _CLOCK)

    def number(name: str) -> np.ndarray:
        text = pc.struct_field(found, name)
        return np.asarray(pc.if_else(pc.equal(text, ""), "0", text).cast(pa.float64()).to_numpy(zero_copy_only=False))

    def is_(name: str, text: str) -> np.ndarray:
        return np.asarray(pc.equal(pc.struct_field(found, name), text).fill_null(False))

    hour = np.where((hour := number("hour")) <= most_hours, hour, np.nan)
    hour = np.where(is_("half", ""), hour, hour % 12 + 12 * is_("half", "p"))
    zone = (60 * number("zone_hour") + number("zone_minute")) * np.where(is_("sign", "-"), -1, 1)
    seconds = 60 * (60 * hour + number("minute") - zone) + number("second")
    seconds[np.asarray(pc.equal(distinct, "").fill_null(False))] = 0
    return np.asarray(seconds[pc.index_in(clocks, distinct).to_numpy(zero_copy_only=False)])
