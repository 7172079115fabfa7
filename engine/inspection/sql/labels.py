"""A category's level out of a cell, however the file spelled it and whatever an import made of that."""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

import pandas as pd

from ...data.spelling import SPREADSHEET_ERRORS, key
from ...models.rules import sql_text
from ...models.schema import OTHER
from .cells import SqlColumn, Step, among, case, lowered, without

# What an import can make of a label. The empty text stands for NULL.
_IMPORTED = (
    dict.fromkeys(("true", "t", "yes", "y"), ("true", "1", "1.0"))
    | dict.fromkeys(("false", "f", "no", "n"), ("false", "0", "0.0"))
    | dict.fromkeys(("na", "n/a", "nan", "-nan", "null", "none", "<na>", "#na", "\\n"), ("",))
)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII)
_IGNORED = " .0"
_LATIN = string.printable.strip() + " " + "".join(map(chr, range(0xC0, 0x100)))


def label_steps(column: SqlColumn, cells: pd.Series, fate: Callable[[str | None], Hashable]) -> list[Step]:
    """`cells` holds the reader's level for each distinct text. Levels of one `fate` meet the same conditions.

    A label that the file never had counts as new, as it does in Skewlens, unless it may be an old one respelled.
    """
    text = f"COALESCE({column.text}, '')"
    written: dict[str, str | None] = dict.fromkeys(("", *SPREADSHEET_ERRORS))
    for cell, level in cells.items():
        spellings = [str(cell)] if pd.isna(level) else [str(cell), level]
        written |= dict.fromkeys(set().union(*map(lowered, spellings)), None if pd.isna(level) else level)
    levels, doubts = _with_imported(written, fate)
    # A text that an import may have made of another label is trusted only where that label has survived.
    unclear = column.failure("may have lost a label in the import; load it as text, with '' for a blank", "TEXT")
    branches = [
        (f"{text} = {sql_text(made)} AND NOT {column.any_row(among(labels))}", unclear)
        for made, labels in sorted(doubts.items())
    ]
    telling = {cell for cell, level in levels.items() if fate(level) != fate(OTHER)}
    letters, lookalikes = _plain_letters(telling), set(map(_squeezed, telling | doubts.keys())) | {""}
    by_level: dict[str, list[str]] = defaultdict(list)
    for cell, level in levels.items():
        is_plainly_other = not cell.strip(letters) and _squeezed(cell) not in lookalikes and not _is_moment(cell)
        if cell in telling or not is_plainly_other:
            by_level["NULL" if level is None else sql_text(level if cell in telling else OTHER)].append(cell)
    branches += [(f"{text} {among(spellings)}", level) for level, spellings in sorted(by_level.items())]
    is_new = (
        f"LTRIM({text}, {sql_text(letters)}) = ''\n        AND {without(text, _IGNORED)} NOT {among(lookalikes)}"
        f"\n        AND {text} NOT LIKE '____-__-__%' AND {text} NOT LIKE '__:__:__%'"
    )
    failure = column.failure("has a new spelling; write it as the training file does", "TEXT")
    return [{column.alias("value"): case([*branches, (is_new, sql_text(OTHER))], failure)}]


def _with_imported(
    written: dict[str, str | None], fate: Callable[[str | None], Hashable]
) -> tuple[dict[str, str | None], dict[str, set[str]]]:
    """The level of each text that a table may hold, and for the ambiguous texts, the labels that they may have been."""
    levels, doubts = dict(written), defaultdict(set)
    for cell, level in written.items():
        for made in _imported(cell):
            if fate(levels.setdefault(made, level)) != fate(level):
                doubts[made].add(cell)
    return levels, doubts


def _imported(cell: str) -> Iterable[str]:
    if not _NUMBER.fullmatch(cell):
        return _IMPORTED.get(cell, ())
    value = float(cell)
    # Python's, PostgreSQL's and SQLite's ways to write it.
    forms = [repr(value), repr(value).removesuffix(".0"), re.sub(r"^(-?\d+)(e|$)", r"\1.0\2", f"{value:.15g}")]
    return [*forms, str(int(cell))] if cell.lstrip("+-").isdecimal() else forms


def _squeezed(cell: str) -> str:
    """Equal for any two texts of plain letters that the reader takes for one label, and for a few more."""
    return cell.translate(dict.fromkeys(map(ord, _IGNORED)))


def _is_moment(cell: str) -> bool:
    """Whether it looks like what a database makes of a label that it takes for a date or a time."""
    return bool(re.match(r"....-..-..|..:..:..", cell, re.DOTALL))


def _plain_letters(labels: Iterable[str]) -> str:
    """Characters that cannot be another way to write one of those in the labels."""
    used = set("".join(map(key, labels)))
    return "".join(
        letter
        for letter in sorted(used | set(_LATIN) - set(string.ascii_uppercase))
        if letter == " " or (not unicodedata.combining(letter) and (key(letter) == letter or set(key(letter)) - used))
    )
