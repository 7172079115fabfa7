"""Finds the row of column names among titles, export details, units and data."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from ...errors import InputError
from ...notes import Note, Remedy, choose
from ...wording import count
from ..source import KEEP_ROWS, Source
from ..spelling import key, means_missing, quoted

HEAD_ROWS = 400
_MOST_ROWS_ABOVE = 100
# This many columns are enough to tell names from data.
_COLUMNS_JUDGED = 60

_VALUE = re.compile(r"[-+−–(]?\s*(?:[A-Z]{0,2}[$€£¥₹]|EUR|USD|GBP|CHF)?\s*[-+−]?[.,]?\d[\d\W]*(.*)", re.DOTALL)
_AFTER_VALUE = re.compile(r"|[eE][-+]?\d+|T\d[\d\W]*Z?|[AP]M|UTC|Z|EUR|USD|GBP|CHF|[^\W\d]{3,9}\W+\d{2,4}", re.I)
_NUMBERING = re.compile(r"[A-Z]|(?i:[a-z]|col|column|var|field|unnamed:)[ _.]?\d+")
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-–%$€£¥#]|°.|eur|usd|gbp|chf|[kmµ]?[gl]|[kcm]?m|m?s|min|h|kwh?|mph|mmhg|bpm|[a-zµ]{1,4}/[a-z]{1,3}"
    r"|years?|yrs?|months?|days?|hours?|count|units?|pcs"
)


class TextRow(NamedTuple):
    """The cells of one row, and the line on which it starts, counting from 1."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]

    @property
    def extent(self) -> int:
        """The number of cells up to the last one that is filled."""
        return next((at for at in range(len(self.cells), 0, -1) if self.cells[at - 1].strip()), 0)


class Header(NamedTuple):
    """`line` is 0, and `names` is empty, where the columns have no names."""

    line: int
    names: list[str]
    first_data_line: int
    notes: tuple[Note, ...]


class _Votes(NamedTuple):
    """How many of a row's cells are like and unlike the rest of their column, in columns of values and of labels."""

    like_values: int
    unlike_values: int
    like_labels: int
    unlike_labels: int

    @property
    def is_data(self) -> bool:
        like = self.like_values + self.like_labels
        return like > 0 and like >= self.unlike_values + self.unlike_labels / 2


class _Profile:
    """What the columns hold, judged by the later rows: values (numbers or dates), repeating labels, or neither."""

    def __init__(self, rows: list[TextRow]) -> None:
        later = rows[len(rows) // 2 :][:40]
        self.usual_filled = median(len(row.filled) for row in later)
        self.values: list[int] = []
        self.labels: dict[int, Counter[str]] = {}
        self.width = width = max(len(row.cells) for row in later)
        half = _COLUMNS_JUDGED // 2
        for at in sorted({*range(width)[:half], *range(width)[-half:]}):
            present = [text for row in later if not means_missing(text := _cell(row, at))]
            if present and 2 * sum(map(looks_like_value, present)) >= len(present):
                self.values.append(at)
                continue
            counts = Counter(text.casefold() for row in rows if (text := _cell(row, at)))
            if counts and len(counts) <= max(counts.total() / 10, min(counts.total() / 2, 8)):
                self.labels[at] = counts
        self._lines = Counter(tuple(row.cells) for row in rows)

    def votes(self, row: TextRow) -> _Votes:
        values = [looks_like_value(text) for at in self.values if not means_missing(text := _cell(row, at))]
        # A header that is repeated on every page does not make its names into labels.
        copies = self._lines[tuple(row.cells)] if values else 1
        labels = [seen[text.casefold()] > copies for at, seen in self.labels.items() if (text := _cell(row, at))]
        return _Votes(sum(values), len(values) - sum(values), sum(labels), len(labels) - sum(labels))

    def is_wide(self, row: TextRow) -> bool:
        return len(row.filled) > self.usual_filled / 2


def looks_like_value(text: str) -> bool:
    """Whether a cell is a number or a date, in any spelling."""
    match = _VALUE.fullmatch(text.strip())
    return bool(match and _AFTER_VALUE.fullmatch(match[1]))


def find_header(rows: list[TextRow], source: Source) -> Header:
    """`rows` are the first rows of the file that are not blank."""
    if not rows:
        raise InputError(f"{source.name} is empty.")
    profile, wanted = _Profile(rows), source.options.header_row
    if wanted is None:
        first, named = _first_row(rows, profile)
        first += named and len(rows) > first + 2 and _are_codes_for(rows[first], rows[first + 1], profile)
    elif wanted == 0:
        first, named = next(at for at, row in enumerate(rows) if profile.is_wide(row)), False
    elif wanted in (numbers := [row.line for row in rows]):
        first, named = numbers.index(wanted), True
    else:
        raise InputError(
            f"Row {wanted} of {source.name} is not a row of names near its top.", "no-such-header", choose("header_row")
        )

    notes = []
    if above := [row.filled[0] for row in rows[:first] if not row.filled[0].startswith("sep=")]:
        notes.append(
            Note("title-rows", f"Skipped {count(len(above), 'row')} above the table: {quoted(above, most=3)}.")
        )
    if not named:
        if wanted is None:
            text = "The first row looks like data, so the columns are numbered, not named."
            notes.append(Note("no-header", text, choose("header_row")))
        return Header(0, [], rows[first].line, tuple(notes))
    body = rows[first + 1 :]
    if len(body) > 1 and not source.options.keep_rows and _is_subheading(body[0], profile):
        shown = quoted(list(dict.fromkeys(body[0].filled)), most=3)
        remedies = (Remedy("Use it for the names", {"header_row": body[0].line}), *KEEP_ROWS)
        notes.append(Note("units-row", f"Skipped row {body[0].line}, which describes the columns: {shown}.", remedies))
        body = body[1:]
    if not body:
        raise InputError(f"{source.name} has column names, but no rows of data.")
    return Header(rows[first].line, rows[first].cells, body[0].line, tuple(notes))


def _first_row(rows: list[TextRow], profile: _Profile) -> tuple[int, bool]:
    """The position of the table's first row, and whether that row holds names."""
    top = rows[:_MOST_ROWS_ABOVE]
    votes = cache(lambda at: profile.votes(top[at]))

    def is_data(at: int) -> bool:
        return votes(at).is_data and profile.is_wide(top[at])

    rows_at = range(len(top))
    start = next((at for at in rows_at if all(map(is_data, rows_at[at : at + 3]))), len(top))
    candidates = [at for at in range(start) if not votes(at).is_data and _may_be_names(top[at], profile)]
    if candidates:
        return max(candidates, key=lambda at: _merit(top, at, profile)), True
    first = next(filter(is_data, rows_at), 0)
    # A sparse row of data is no title.
    while first and votes(first - 1).is_data and top[first - 1].line == top[first].line - 1:
        first -= 1
    return first, not votes(first).is_data or _names_are_numbers(top[first], votes(first), len(rows))


def _may_be_names(row: TextRow, profile: _Profile) -> bool:
    is_comment = row.filled[0].startswith(("#", "sep=")) and len(row.filled) < profile.usual_filled
    # R and pandas leave the name of a first column of row numbers blank.
    fills_the_rest = (
        len(row.cells) == profile.width and not row.cells[0].strip() and len(row.filled) == profile.width - 1
    )
    return (profile.is_wide(row) or fills_the_rest) and not is_comment


def _merit(rows: list[TextRow], at: int, profile: _Profile) -> tuple[bool, int, bool]:
    """Names fill more cells than the rows around them, and do not read like 'Exported by:'. Ties go to the first."""
    row, votes = rows[at], profile.votes(rows[at])
    # Programs often leave the name of a first column of row numbers blank.
    names = len(set(row.filled)) + (not row.cells[0].strip() and len(row.filled) == len(row.cells) - 1)
    after_gap = at > 0 and row.line > rows[at - 1].line + 1
    # Above a table of two columns, a title or an export detail fills a whole row too.
    displaces = at > 0 and votes.unlike_values + votes.unlike_labels == profile.width == 2 and not _units(row)
    return row.extent <= profile.width and not row.filled[0].endswith(":"), names, after_gap or displaces


def _are_codes_for(upper: TextRow, lower: TextRow, profile: _Profile) -> bool:
    """Whether a row only numbers the columns, as X1, X2, Y does, and the next gives each a short name of its own."""
    numbered = sum(bool(_NUMBERING.fullmatch(text)) for text in upper.filled)
    names = lower.filled
    are_names = len(set(names)) == len(names) >= len(upper.filled) and median(len(name.split()) for name in names) <= 3
    are_names = are_names and 2 * len(_units(lower)) < len(names) and any(map(str.isalpha, "".join(names)))
    return numbered >= 0.8 * len(upper.filled) and are_names and _is_subheading(lower, profile)


def _units(row: TextRow) -> list[str]:
    return [text for text in row.filled if _UNIT.fullmatch(key(text))]


def _names_are_numbers(row: TextRow, votes: _Votes, rows: int) -> bool:
    """Whether a first row that is mostly numbers holds names all the same, such as years or 0, 1, 2."""
    if votes.like_labels:
        return False
    whole = [int(text) for text in row.filled if text.isdecimal() and len(text) < 10]
    counts_up = len(whole) > 2 and all(later - earlier == 1 for earlier, later in pairwise(whole))
    return counts_up or votes.unlike_values > 0 or (votes.unlike_labels > 0 and rows >= 30)


def _is_subheading(row: TextRow, profile: _Profile) -> bool:
    """Whether the row under the names holds units, descriptions or a ruled line."""
    votes = profile.votes(row)
    if votes.like_values or votes.like_labels:
        return False
    if all(re.fullmatch(r"[-=+: ]{3,}", text) for text in row.filled):
        return True
    units = _units(row)
    # No list of units is complete, but dashes alone may be the gaps in a real row.
    enough = len(row.filled) if all(map(means_missing, units)) else len(row.filled) / 2
    are_units = len(units) >= enough and bool(profile.values)
    return are_units or (votes.unlike_values > 1 and votes.unlike_values == len(profile.values))


def _cell(row: TextRow, at: int) -> str:
    return row.cells[at].strip() if at < len(row.cells) else ""
