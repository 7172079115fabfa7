"""Settles the decimal mark and the date order of columns whose own cells leave them open."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import TypeVar

from ...notes import Note, Remedy
from ..source import DateOrder, ReadOptions
from ..spelling import quoted, words
from ..table import Column
from .looks import Look

DECIMAL_MARKS = (
    Remedy("Decimal point (1,234.56)", {"decimal": "."}),
    Remedy("Decimal comma (1.234,56)", {"decimal": ","}),
)
DATE_ORDERS = (
    Remedy("Day first (31/01/24)", {"date_order": "dmy"}),
    Remedy("Month first (01/31/24)", {"date_order": "mdy"}),
)
_BIRTH = ("birth", "born", "geb", "naissance", "nacimiento", "nascita", "nascimento")

Choice = TypeVar("Choice")


def settle(
    names: Sequence[str], looks: Sequence[Look], options: ReadOptions, found: ReadOptions
) -> tuple[list[Column], list[Note]]:
    """The columns' spellings, and a doubt for each option that had to be guessed.

    A column that shows its own spelling keeps it. The rest follow the user, or else the other columns.
    """
    separator = found.separator
    decimal = options.decimal or found.decimal or commonest(look.decimal for look in looks)
    order = options.date_order or commonest(look.writing.order for look in looks)
    doubts: dict[str, Note] = {}
    unsure = [(name, look.ambiguity) for name, look in zip(names, looks, strict=True) if look.ambiguity]
    if decimal is None and unsure:
        example, beside_whole_numbers = unsure[0][1]
        mark = "," if "," in example else "."
        if mark == "." and separator in (",", None):
            decimal = "."
        else:
            thousands = beside_whole_numbers or (mark == "," and separator != ";")
            decimal = ".,".replace(mark, "") if thousands else mark
            reading = f"the whole number {example.replace(mark, '')}" if thousands else "a decimal"
            doubts["decimal"] = Note(
                "unclear-decimal",
                f"In {quoted([name for name, _ in unsure])}, {example} could be a whole number or a decimal; "
                f"it is read as {reading}.",
                DECIMAL_MARKS,
                is_doubt=True,
            )
    undated = [(name, look.writing.example) for name, look in zip(names, looks, strict=True) if look.writing.example]
    if order is None and undated:
        order = _likely_order(undated[0][1], separator, decimal)
        doubts["date_order"] = Note(
            "unclear-date-order",
            f"In {quoted([name for name, _ in undated])}, {undated[0][1]} could have the day or the month first; "
            f"it is read with the {'day' if order == 'dmy' else 'month'} first.",
            DATE_ORDERS,
            is_doubt=True,
        )
    columns = [_column(name, look, decimal, order, doubts) for name, look in zip(names, looks, strict=True)]
    for at, look in enumerate(looks):
        last_year = options.last_year or look.last_year
        if last_year is None and (century := _century(names[at], look.writing.short_years)):
            last_year, doubts["last_year"] = century
        if last_year and look.kind == "date":
            columns[at] = replace(columns[at], last_year=last_year)
    return columns, list(doubts.values())


def _century(name: str, years: tuple[int, ...]) -> tuple[int, Note] | None:
    """Two digits mean 1950 to 2049, unless that puts births in the future or tears a run of years apart."""
    today, early, late = (
        date.today().year,
        [year for year in years if year < 50],
        [year for year in years if year >= 50],
    )
    is_birth = any(word == "dob" or word.startswith(_BIRTH) for word in words(name))
    is_torn = bool(early and late) and late[0] - early[-1] <= 5
    if not early or 2000 + early[-1] <= today or not (is_birth or is_torn):
        return None
    year = next(year for year in early if 2000 + year > today)
    text = f"In {name!r}, the year {year:02} could be {1900 + year} or {2000 + year}; it is read as {1900 + year}."
    answers = ((f"In the past ({1900 + year})", today), (f"In the future ({2000 + year})", today + 70))
    remedies = tuple(Remedy(label, {"last_year": last}) for label, last in answers)
    return today, Note("unclear-century", text, remedies, is_doubt=True)


def commonest(choices: Iterable[Choice | None]) -> Choice | None:
    counts = Counter(choice for choice in choices if choice is not None)
    return counts.most_common(1)[0][0] if counts else None


def _likely_order(example: str, separator: str | None, decimal: str | None) -> DateOrder:
    return "dmy" if separator == ";" or decimal == "," or "/" not in example else "mdy"


def _column(name: str, look: Look, decimal: str | None, order: DateOrder | None, doubts: dict[str, Note]) -> Column:
    if look.kind == "number":
        guessed = look.ambiguity is not None and "decimal" in doubts
        column = Column(name, "number", 0, look.decimal or decimal, look.unit, guessed=guessed)
        return replace(column, has_limits=look.has_limits, is_clock=look.is_clock, lost_digits=look.lost_digits)
    if look.kind == "date":
        guessed = look.writing.example is not None and "date_order" in doubts
        # Day or month first is plain from the cells, but 24/01/31 also reads as 24 January 2031.
        own = order if order == "ymd" and "long year" not in look.writing.style else look.writing.order or order
        return Column(name, "date", 0, date_order=own, guessed=guessed, date_style=look.writing.style)
    return Column(name, look.kind or "category", 0, lost_digits=look.lost_digits)
