"""Numbers as people and spreadsheets write them: 1,234.5 or 1.234,5, with signs, currencies and units."""

import string
from collections import Counter
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..spelling import MISSING_MARKERS, SPREADSHEET_ERRORS
from .cells import is_text

Arrow: TypeAlias = pa.Array | pa.ChunkedArray

# Unicode classes such as \pL are avoided: Arrow compiles a pattern on every call, and those take milliseconds.
_CURRENCY = r"[A-Z]{0,2}[$¢-¥₠-₿฿]|EUR|USD|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK|BRL|CNY|kr\.?|zł|Kč|Fr\.|Rs\.?"
_PARTS = (
    rf"^'?(?P<opening>\(?) ?(?P<sign>[-+]?) ?(?P<before>{_CURRENCY}|) ?(?P<inner>\(?[-+]?) ?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?(?:[eE][-+]?\d+)?)(?P<trailing>[-)]?) ?"
    r"(?P<after>[^\d\s.,()+\-/:;*<>=#_!?'\"][^\d\s,()\-]*|) ?(?P<closing>[-)]?)$"
)
_SPELLINGS = {
    mark: rf"^((\d+|[1-9]\d{{0,2}}({group}\d\d)*{group}\d{{3}}|[1-9]\d{{0,2}}({group}\d{{3}})+"
    rf"|[1-9]\d{{0,2}}([ ']\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?$"
    for mark, group in ((".", ","), (",", r"\."))
}
LIMIT = r"^\s*(?:[<>]=?|[≤≥])\s*([-+]?[.,]?\d)"
MAY_BE_A_DATE = r"\d\D+\d|[-/ ]\d{4}|^[A-Za-z]{3,9}\.?[-/']\d\d$"
# A digit after at most a sign or a currency, or a year or two numbers. Most labels have neither.
_MAY_BE_A_VALUE = (
    r"^[^A-Za-z]*(?:[A-Z]{3}|[A-Z]{1,2}\$|kr|zł|Kč|Fr|Rs)?[^A-Za-z]*[0-9\x{ff10}-\x{ff19}]|" + MAY_BE_A_DATE
)
_EITHER_WAY = r"^[1-9]\d{0,2}[.,]\d{3}$"
_MARKERS = pa.array(sorted(MISSING_MARKERS | SPREADSHEET_ERRORS))
_USUAL_MARKERS = pa.array(["", "NA", "N/A", "n/a", "NULL", "null", "None", "?", "#N/A", "\\N", "-", "."])
_MULTIPLIERS = frozenset({"k", "K", "M", "mn", "bn", "B", "thousand", "million", "billion", "Mio", "Mio.", "Tsd."})


class Ambiguity(NamedTuple):
    """A cell such as 1,234, and whether the column also has numbers without any mark, such as 987."""

    example: str
    beside_whole_numbers: bool


class Spelling(NamedTuple):
    """`decimal` is set if some cells can only be read with that mark."""

    decimal: str | None = None
    unit: str | None = None
    ambiguity: Ambiguity | None = None


class Parsed(NamedTuple):
    """`strays` are the cells that were neither values nor known marks for a missing one."""

    values: np.ndarray
    strays: list[str]
    stray_count: int = 0

    @classmethod
    def of(cls, values: np.ndarray, cells: Arrow) -> "Parsed":
        """Find the strays among the cells that gave no value."""
        failed = cells.filter(pa.array(np.isnan(values))).drop_null()
        strays = failed.filter(pc.invert(pc.is_in(pc.utf8_lower(normalised(failed)), _MARKERS)))
        return cls(values, pc.unique(strays)[:100].to_pylist(), len(strays))


def normalised(cells: Arrow) -> Arrow:
    """Plain digits, spaces, minus signs and apostrophes in place of their typographic forms."""
    if pc.all(pc.ascii_is_printable(cells)).as_py() is False:
        cells = pc.utf8_normalize(cells, "NFKC")
        for pattern, plain in (("[−–]", "-"), ("’", "'"), (r"[\x00-\x1f\x{200b}-\x{200f}\x{feff}]", "")):
            cells = pc.replace_substring_regex(cells, pattern, plain)
    return pc.ascii_trim_whitespace(cells)


def _parts(cells: Arrow) -> dict[str, Arrow]:
    found = pc.extract_regex(normalised(cells), _PARTS)
    return {field.name: pc.struct_field(found, field.name) for field in found.type}


def matches(cells: Arrow, pattern: str) -> int:
    return int(pc.sum(pc.match_substring_regex(cells, pattern)).as_py() or 0)


def signs_in(cells: pa.Array, signs: str) -> set[str]:
    """Those that may occur in a sample: a quick test, since every pattern has to be compiled."""
    text = bytes(cells.buffers()[2] or b"") if is_text(cells) else b""
    return {sign for sign in signs if sign.encode() in text}


def may_be_values(cells: pa.Array) -> bool:
    starts_with_digit = len(cells) > 0 and str(cells[0]).lstrip("-")[:1] in list(string.digits)
    return starts_with_digit or matches(cells, _MAY_BE_A_VALUE) > 0


def without_limits(cells: Arrow) -> Arrow:
    return pc.replace_substring_regex(cells, LIMIT, r"\1", max_replacements=1)


def spelling_of(drawn: pa.Array, are_numbers: bool = False) -> Spelling:
    """How a sample of cells writes its numbers. Unless they surely `are_numbers`, a unit takes many cells."""
    if not is_text(drawn):
        return Spelling()
    digits, unit = drawn, None
    if _plain_numbers(drawn, ".") is None:
        parts = _parts(drawn)
        digits, unit = parts["digits"], _usual_unit(parts, 0 if are_numbers else 10)
    elif not signs_in(drawn, "."):
        return Spelling()
    elif matches(drawn, r"\.(\d\d?|\d{4,})$"):
        return Spelling(".")
    else:
        digits = pc.ascii_trim(drawn, "+- ")
    point, comma = (matches(digits, _SPELLINGS[mark]) for mark in ".,")
    return Spelling(None, unit, _ambiguity(digits)) if point == comma else Spelling(".,"[comma > point], unit)


def _ambiguity(digits: pa.Array) -> Ambiguity | None:
    either = digits.filter(pc.match_substring_regex(digits, _EITHER_WAY))
    return Ambiguity(either[0].as_py(), matches(digits, r"^[1-9]\d*$") > 0) if len(either) else None


def _usual_unit(parts: dict[str, Arrow], many: int) -> str | None:
    """A currency or percent sign beside some of the numbers, or a word beside nearly all of many."""
    units = _units(parts).drop_null().to_pylist()
    for unit, times in Counter(filter(None, units)).most_common(1):
        if unit == "%" or is_currency(unit):
            return str(unit)
        alike = sum(other.removesuffix("s") == unit.removesuffix("s") for other in units)
        needed = len(units) if unit in _MULTIPLIERS else 0.9 * len(units)
        if max(times, alike) >= needed and len(pc.unique(parts["digits"])) > many:
            return str(unit)
    return None


def is_currency(unit: str) -> bool:
    return matches(pa.array([unit]), f"^({_CURRENCY})$") > 0


def _units(parts: dict[str, Arrow]) -> Arrow:
    return pc.if_else(pc.equal(parts["before"], ""), parts["after"], _joined(parts["before"], parts["after"]))


def _joined(*pieces: Arrow) -> Arrow:
    return pc.binary_join_element_wise(*pieces, pa.scalar("", pieces[0].type))


def parse(cells: Arrow, decimal: str, unit: str | None) -> Parsed:
    """Infinity counts as missing, since no model can use it."""
    if not is_text(cells):
        return Parsed(_floats(cells), [])
    if unit is None and (plain := _plain_numbers(cells, decimal)) is not None:
        return Parsed(plain, [])
    parsed = Parsed.of(_spelled_numbers(cells, decimal, unit), cells)
    # The sample that chose the mark may have missed the only cells that show it.
    if parsed.strays and (other := spelling_of(pa.array(parsed.strays)).decimal) not in (None, decimal):
        retried = Parsed.of(_spelled_numbers(cells, str(other), unit), cells)
        return retried if retried.stray_count < parsed.stray_count else parsed
    return parsed


def _floats(cells: Arrow) -> np.ndarray:
    values: np.ndarray = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    infinite = np.isinf(values)
    return np.where(infinite, np.nan, values) if infinite.any() else values


def _plain_numbers(cells: Arrow, decimal: str) -> np.ndarray | None:
    """The quick way, for cells as a program writes them."""
    if decimal == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    try:
        return _floats(cells)
    except pa.ArrowInvalid:
        cells = pc.ascii_trim_whitespace(cells)
    try:
        return _floats(pc.if_else(pc.is_in(cells, _USUAL_MARKERS), None, cells))
    except pa.ArrowInvalid:
        return None


def _spelled_numbers(cells: Arrow, decimal: str, unit: str | None) -> np.ndarray:
    parts = _parts(cells)
    digits = parts["digits"]
    # 12,- is a price without cents.
    parts["trailing"] = pc.if_else(pc.ends_with(digits, decimal), "", parts["trailing"])
    singular = (unit or "").removesuffix("s")
    units = pa.array(["", unit or "", *((singular, singular + "s") if len(singular) > 2 else ())])
    signs = _joined(*(parts[name] for name in ("opening", "sign", "inner", "trailing", "closing")))
    valid = pc.and_(pc.is_in(_units(parts), units), pc.is_in(signs, pa.array(["", "+", "-", "()"])))
    valid = pc.and_(valid, pc.match_substring_regex(digits, _SPELLINGS[decimal]))
    for mark in ".,' ".replace(decimal, ""):
        digits = pc.replace_substring(digits, mark, "")
    values = _floats(pc.if_else(valid, pc.replace_substring(digits, ",", "."), None))
    negative = pc.is_in(signs, pa.array(["-", "()"])).to_numpy(zero_copy_only=False)
    return np.where(negative, -values, values)
