"""Settles the decimal mark and the date order of columns whose own cells leave them open."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ...notes import Note, Remedy
from ..source import DateOrder, ReadOptions
from ..spelling import quoted
from ..table import Column
from .columns import Look

DECIMAL_MARKS = (
    Remedy("Decimal point (1,234.56)", {"decimal": "."}),
    Remedy("Decimal comma (1.234,56)", {"decimal": ","}),
)
DATE_ORDERS = (
    Remedy("Day first (31/01/24)", {"date_order": "dmy"}),
    Remedy("Month first (01/31/24)", {"date_order": "mdy"}),
)

Choice = TypeVar("Choice")


def settle(
    names: Sequence[str], looks: Sequence[Look], options: ReadOptions, found: ReadOptions
) -> tuple[list[Column], dict[str, Note]]:
    """The columns' spellings, and a doubt for each option that had to be guessed.

    A column that shows its own spelling keeps it. The rest follow the user, or else the other columns.
    """
    separator = found.separator
    decimal = options.decimal or found.decimal or commonest(look.decimal for look in looks)
    order = options.date_order or commonest(look.order.evident for look in looks)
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
    undated = [(name, look.order.example) for name, look in zip(names, looks, strict=True) if look.order.example]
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
    return columns, doubts


def commonest(choices: Iterable[Choice | None]) -> Choice | None:
    counts = Counter(choice for choice in choices if choice is not None)
    return counts.most_common(1)[0][0] if counts else None


def _likely_order(example: str, separator: str | None, decimal: str | None) -> DateOrder:
    return "dmy" if separator == ";" or decimal == "," or "/" not in example else "mdy"


def _column(name: str, look: Look, decimal: str | None, order: DateOrder | None, doubts: dict[str, Note]) -> Column:
    if look.kind == "number":
        guessed = look.ambiguity is not None and "decimal" in doubts
        return Column(name, "number", 0, look.decimal or decimal, look.unit, guessed=guessed)
    if look.kind == "date":
        guessed = look.order.example is not None and "date_order" in doubts
        # Day or month first is plain from the cells, but 24/01/31 also reads as 24 January 2031.
        own = order if order == "ymd" else look.order.evident or order
        return Column(name, "date", 0, date_order=own, guessed=guessed)
    return Column(name, look.kind or "category", 0)
