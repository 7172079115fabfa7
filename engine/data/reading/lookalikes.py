"""Cells that look like measurements and are not: codes, marks for a missing value, and rounded identifiers."""

import re

import numpy as np
import pyarrow as pa

from ..spelling import words
from .cells import as_text
from .numbers import Parsed, matches, signs_in

_LETTER_AND_DIGITS = re.compile(r"[A-Z]{1,2}-?\d{2,}(\.\d+)?")
_NINES = [10**digits - 1 for digits in range(3, 13)]
# Surveys put 'refused' and 'not asked' just below the nines, or write them with sevens and eights.
_HIGH_MARKS = {mark for nines in _NINES for mark in (nines, nines - 1, nines - 2, nines // 9 * 7, nines // 9 * 8)}
_FRACTIONS = {nines + part for nines in _NINES for part in (0.9, 0.99)}
_MARKS = frozenset({*(sign * mark for mark in _HIGH_MARKS | _FRACTIONS for sign in (1, -1)), -99, -99.9, -99.99})
_NAMES_OF_IDENTIFIERS = frozenset({"id", "no", "nr", "num", "number", "account", "card", "code", "key", "ref"})


def are_codes(cells: pa.Array) -> bool:
    """Whether these digits name something: they are written as no program or person writes a quantity."""
    if pa.types.is_floating(cells.type):
        return False
    cells = as_text(cells)
    # 860xx is masked, and a power of ten has one digit before its point, unlike 12E3.
    if signs_in(cells, "eExX*") and matches(cells, r"^\s*(\d\d+[eE]\d+|\d+[xX*]{2,})\s*$") > len(cells) / 10:
        return True
    if not matches(cells, r"^\s*(0\d+|\d{16,})\s*$"):
        return False
    digits = [text for cell in cells.to_pylist() if (text := cell.strip()).isdecimal()]
    # Padded quantities all have decimals or none, unlike the diagnoses 038 and 250.01.
    if len(digits) + matches(cells, r"^\d{3}\.\d\d?$") < 0.9 * len(cells):
        return False
    padded = sum(len(text) > 1 and text[0] == "0" for text in digits)
    widths = set(map(len, digits))
    fixed_width = len(widths) == 1 and max(widths) > 2
    return padded > (0 if fixed_width else 0.05 * len(digits)) or any(len(text) > 15 for text in digits)


def include_codes(parsed: Parsed) -> bool:
    """Whether the cells that are no numbers are codes such as V57, of too many kinds to be slips or error marks."""
    codes = sum(bool(_LETTER_AND_DIGITS.fullmatch(stray.strip())) for stray in parsed.strays)
    return codes >= 5 or (codes >= 2 and 20 * codes >= len(np.unique(parsed.values)))


def placeholders(values: np.ndarray, usual: np.ndarray | None = None) -> tuple[float, ...]:
    """Marks such as -9999: nines that lie further from the `usual` values than twice their whole range.

    A negative one needs no such distance where nothing else is negative. By default, the other values are the usual.
    """
    if not len(values) or _MARKS.isdisjoint((np.fmin.reduce(values), np.fmax.reduce(values))):
        return ()
    is_mark = np.isin(values, list(_MARKS))
    usual = values[~is_mark] if usual is None else usual
    if np.count_nonzero(~np.isnan(usual)) < 10 or (low := np.nanmin(usual)) == (high := np.nanmax(usual)):
        return ()
    reach = 2 * (float(high) - float(low))
    marks = np.unique(values[is_mark]).tolist()
    return tuple(mark for mark in marks if mark > high + reach or mark < low - reach or mark < 0 <= low)


def have_lost_digits(name: str, values: np.ndarray) -> bool:
    """A spreadsheet saves a number of 12 digits or more as 4.10015E+15: all but its first six digits are gone."""
    long = values[values >= 1e11]
    if len(long) < max(len(values) / 10, 5):
        return False
    powers = np.floor(np.log10(long))
    kept = long / 10 ** (powers - 5)
    # Amounts differ in length, where identifiers do not.
    same_length = np.all(powers == powers[0]) and len(long) > 0.9 * np.count_nonzero(~np.isnan(values))
    is_identifier = same_length or not _NAMES_OF_IDENTIFIERS.isdisjoint(words(name))
    return bool(is_identifier and np.allclose(kept, np.round(kept), rtol=0, atol=1e-8))
