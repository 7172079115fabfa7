"""A category's level out of a cell, however the file spelled it and whatever an import made of that."""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, replace

import pandas as pd

from ...data.matching import in_training_terms
from ...data.reading.columns import Converted
from ...data.spelling import MISSING_MARKERS, SPREADSHEET_ERRORS, TRUTHS, key, letters_key, means_missing
from ...data.table import Column, Table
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
_IGNORED = " ._/'-"
_ASCII = string.ascii_lowercase + string.digits + string.punctuation + " "
_ACCENTED = "àáâãäåçèéêëìíîïñòóôõöùúûüýæø" + "àáâãäåçèéêëìíîïñòóôõöùúûüýæø".upper()
# What a database makes of a label that it takes for a date or a time.
_MOMENT = "....-..-..|..:..:.."


def label_steps(
    column: SqlColumn, table: Table, cells: pd.Series, fate: Callable[[str | None], Hashable]
) -> list[Step]:
    """`cells` holds the reader's level for each distinct text. Levels of one `fate` meet the same conditions.

    A label that the file never had counts as new, as it does in Skewlens, unless it may be an old one respelled.
    """
    text = f"COALESCE({column.text}, '')"
    spec, known = table.column(column.name), table.frame[column.name].cat.categories.tolist()
    written: dict[str, str | None] = dict.fromkeys(("", *SPREADSHEET_ERRORS))
    for cell, level in (*_usual_words(table, spec), *zip(known, known, strict=True), *spec.spellings, *cells.items()):
        spellings = [str(cell)] if pd.isna(level) else [str(cell), str(level)]
        written |= dict.fromkeys(set().union(*map(lowered, spellings)), None if pd.isna(level) else level)
    levels, doubts = _with_imported(written, fate)
    # A text that an import may have made of another label is trusted only where that label has survived.
    unclear = column.failure("may have lost a label in the import; load it as text, with '' for a blank", "TEXT")
    # Where training had no gaps, the reader takes a blank for a label such as NA that the new rows lack.
    stand_ins = [level for level in known if means_missing(level) and not spec.missing]
    branches = [
        (
            f"{text} = '' AND NOT {column.any_row(among(cell for cell in written if written[cell] == level))}",
            sql_text(level) if len(stand_ins) == 1 else unclear,
        )
        for level in stand_ins
    ]
    branches += [
        (f"{text} = {sql_text(made)} AND NOT {column.any_row(among(labels))}", unclear)
        for made, labels in sorted(doubts.items())
    ]
    telling = {cell for cell, level in levels.items() if fate(level) != fate(OTHER)}
    newness = _Newness.of(telling | doubts.keys())
    by_level: dict[str, list[str]] = defaultdict(list)
    for cell, level in levels.items():
        if cell in telling or not newness.is_plainly_new(cell):
            by_level["NULL" if level is None else sql_text(level if cell in telling else OTHER)].append(cell)
    branches += [(f"{text} {among(spellings)}", level) for level, spellings in sorted(by_level.items())]
    failure = column.failure("has a new spelling; write it as the training file does", "TEXT")
    bare = column.alias("bare")
    return [
        {bare: f"LTRIM(RTRIM({without(text, _IGNORED)}, '0'), '0')"},
        {column.alias("value"): case([*branches, (newness.sql(text, bare), sql_text(OTHER))], failure)},
    ]


def _usual_words(table: Table, spec: Column) -> list[tuple[str, str | None]]:
    """The words for yes, no and a gap that the reader would take for a level or for a gap."""
    words = sorted((TRUTHS.keys() | MISSING_MARKERS) - {""})
    read = in_training_terms(Converted(replace(spec, missing=0), pd.Categorical(words)), table, None).values
    return [(word, level) for word, level in zip(words, read, strict=True) if level != word]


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


@dataclass(frozen=True)
class _Newness:
    """Tells the texts that cannot be one of some labels in another case, spacing, punctuation or accents."""

    letters: str
    lookalikes: frozenset[str]

    @classmethod
    def of(cls, labels: Collection[str]) -> "_Newness":
        used = {letter for letter in "".join(map(key, labels)) if not unicodedata.combining(letter)} - {"–"}
        forms = (_bare(form) for label in labels for form in (label, letters_key(label)))
        return cls("".join(sorted(used | set(_ASCII + _ACCENTED))), frozenset({"", *forms}))

    def is_plainly_new(self, cell: str) -> bool:
        """True only for texts that pass `sql`."""
        return not cell.strip(_ASCII) and _bare(cell) not in self.lookalikes and not re.match(_MOMENT, cell)

    def sql(self, text: str, bare: str) -> str:
        patterns = {"".join("_" if _may_vary(letter) else letter for letter in form) for form in self.lookalikes}
        unlike = " AND ".join(f"{bare} NOT LIKE {sql_text(pattern)}" for pattern in sorted(patterns))
        return (
            f"{bare} NOT {among(self.lookalikes)} AND {text} NOT LIKE '____-__-__%' AND {text} NOT LIKE '__:__:__%'"
            f"\n        AND (LTRIM({text}, {sql_text(_ASCII)}) = ''"
            f"\n        OR LTRIM({text}, {sql_text(self.letters)}) = '' AND {unlike})"
        )


def _bare(cell: str) -> str:
    return cell.translate(dict.fromkeys(map(ord, _IGNORED))).strip("0")


def _may_vary(letter: str) -> bool:
    """Whether it has accented or capital forms that SQL would not match with it. A backslash would be an escape."""
    return letter in "aceinouy\\" or (not letter.isascii() and letter.upper() != letter)
