"""Finds columns that name rows, or the customers and patients that rows belong to. Labels play no part."""

import re
from enum import Enum, auto

import numpy as np
import pandas as pd

from ..types import Floats, Ints
from .spelling import means_missing, words
from .table import Table

_ID_WORDS = frozenset({"id", "uuid", "guid", "identifier", "key"})
_NUMBER_WORDS = frozenset({"no", "nr", "nbr", "num", "number", "ref", "reference", "#", "index", "idx"})
_SUFFIX = r"(id|uuid|guid|key|no|nr|nbr|num|number|nummer|ref|code|name|hash|email|#)"
# The first words name someone on their own. The others may be a kind or a count, unless a suffix follows.
_ENTITY = re.compile(
    r"(customer|client|cliente|kunden?|patient(en)?|paciente|subject|participant|respondent|user|member|person"
    rf"|account|cardholder|employee|student|borrower|policyholder|subscriber|donor){_SUFFIX}?"
    rf"|(cust|pat|u?subj|acct|card|cc|household|family|policy|visitor|device|driver|player){_SUFFIX}"
    r"|mrn|pid|uid|ssn|email|iban"
)
_RUN_TOGETHER = re.compile(r"(case|claim|loan|order|record|row|session|visit|stay|event|transaction|application)id")
# What many unrelated rows can share: a place, a kind of thing, or a part of a name.
_SHARED = re.compile(
    r"(city|town|village|county|district|region|state|province|country|zip|post|postal|street|neighbou?rhood|area"
    r"|airport|origin|dest|destination|lat|latitude|lon|long|lng|longitude|geo|geography"
    r"|category|type|kind|class|product|brand|make|model|colou?r|job|title|occupation|industry|sector|species"
    r"|diag|diagnosis|surname|forename|(first|last|given)name)(code|name)?"
)
# What the reader, pandas, R and people call the labels of rows.
_ROW_LABELS = re.compile(
    r"column1|unnamed0|level0|index|idx|(row|obs|record|serial|sr?|sl)(names?|no|nr|num|number)?|no|nr|#"
)
_LEAST_GROUPS = 10
_LEAST_IDS = 20
# An identifier with more rows than this apiece, such as that of a shop, names a category that can be learnt.
_SMALL_GROUP = 20
_SAMPLE_ROWS = 20_000
_MOST_COLUMNS_COMPARED = 50


class Role(Enum):
    ROW = auto()
    """Names a row, or counts rows."""
    ENTITY = auto()
    """Names someone who has several rows."""
    POSSIBLE_GROUP = auto()
    """Serves as a predictor, but may also name what rows belong to."""
    ROUNDED = auto()
    """Named rows or people until a spreadsheet cut it to six digits."""
    UNSURE = auto()
    """Has small groups of rows, but a name that says nothing. `find_roles` settles it by the other columns."""


def find_roles(table: Table, names: list[str]) -> dict[str, Role]:
    """The identifiers among some columns. People come before other entities, and fewer before more."""
    found = {name: role for name in names if (role := _role(table, name))}
    # Rows that are alike in a counter or a place are not thereby one person's.
    traits = [name for name in names if name not in found and not _is_shared(name)]
    for name in [name for name, role in found.items() if role is Role.UNSURE]:
        if _rows_resemble(table, name, traits):
            found[name] = Role.ENTITY
        elif table.column(name).kind == "category" and len(table.frame[name].cat.categories) >= 50:
            found[name] = Role.POSSIBLE_GROUP
        else:
            del found[name]
    entities = [name for name, role in found.items() if role is Role.ENTITY]
    entities.sort(key=lambda name: (not _names_a_person(name), table.frame[name].nunique()))
    return dict.fromkeys(entities, Role.ENTITY) | found


def group_candidates(table: Table, target: str) -> list[str]:
    """The columns that rows could be grouped by, likeliest first."""
    names = [name for name in table.frame.columns if name != target]
    roles = find_roles(table, names)
    repeating = [name for name, role in roles.items() if role in (Role.ENTITY, Role.POSSIBLE_GROUP)]
    by_kind = sorted(names, key=lambda name: ("date", "category", "text", "number").index(table.column(name).kind))
    return list(dict.fromkeys([*repeating, *by_kind]))


def group_codes(values: pd.Series) -> Ints:
    """A number for each row's group. A row without a value, or with one like 'unknown', is a group of its own."""
    codes, levels = pd.factorize(values)
    if not pd.api.types.is_numeric_dtype(values) and len(levels):
        commonest = np.argsort(np.bincount(codes[codes >= 0]))[-5:]
        codes[np.isin(codes, [code for code in commonest if means_missing(str(levels[code]))])] = -1
    return np.where(codes < 0, len(levels) + np.arange(len(codes)), codes)


def _role(table: Table, name: str) -> Role | None:
    column, values = table.column(name), table.frame[name]
    filled = len(values) - column.missing
    if column.kind == "date" or not filled or (column.kind == "number" and not _are_whole(values.to_numpy())):
        return None
    parts = words(name) or [""]
    person, named_id = _names_a_person(name), parts[-1] in _ID_WORDS or parts[0] == "id"
    named_id = named_id or bool(_RUN_TOGETHER.fullmatch(parts[-1]))
    is_number = column.kind == "number"
    if is_number:
        numbers = values.dropna().to_numpy() if column.missing else values.to_numpy()
        if _labels_rows(table, name, numbers):
            return Role.ROW
        if (person or named_id or parts[-1] in _NUMBER_WORDS) and column.lost_digits:
            return Role.ROUNDED
        if not (person or named_id) and (parts[-1] not in _NUMBER_WORDS or not _are_long_and_even(numbers)):
            return _counter_role(numbers)

    distinct = len(values.cat.categories) if column.kind == "category" else values.nunique()
    small_groups = filled <= _SMALL_GROUP * distinct
    if distinct == filled and distinct >= _LEAST_GROUPS:
        return Role.ROW if person or named_id or is_number else None
    if person and distinct >= _LEAST_GROUPS and (named_id or distinct >= 100 or _could_be_people(values, small_groups)):
        return Role.ENTITY
    if distinct < _LEAST_IDS:
        return None
    if not small_groups:
        return Role.POSSIBLE_GROUP if named_id or person else None
    if named_id or (is_number and filled < 2 * distinct):
        return Role.ENTITY
    return Role.UNSURE if not _is_shared(name) else None


def _is_shared(name: str) -> bool:
    parts = words(name)
    return any(_SHARED.fullmatch(text) for text in (*parts, "".join(parts)))


def _labels_rows(table: Table, name: str, numbers: Floats) -> bool:
    """A first column of whole numbers that hardly repeat is the rows' labels if it has no name, or one that says so.

    Those of a subset have gaps, and those of two tables that were joined repeat.
    """
    others, joined = table.frame.columns[1:], "".join(words(name))
    if name != table.frame.columns[0] or len(numbers) < _LEAST_IDS or "column 2" in others:
        return False
    is_from_r = name in ("X", "...1") and not {"Y", "X1", "X2"} & set(others)
    is_named = _ROW_LABELS.fullmatch(joined) and joined not in ("column1", "unnamed0")
    distinct = len(pd.unique(numbers[:_SAMPLE_ROWS])) / len(numbers[:_SAMPLE_ROWS])
    return distinct == 1 if is_from_r or is_named else distinct > 0.2 and bool(_ROW_LABELS.fullmatch(joined))


def _are_long_and_even(numbers: Floats) -> bool:
    """Whether most have the same number of digits, five or more, as claim numbers do and counts do not."""
    widths = np.bincount(np.log10(np.maximum(numbers[:_SAMPLE_ROWS], 1)).astype(int))
    return bool(widths.argmax() >= 4 and widths.max() > 0.7 * widths.sum())


def _could_be_people(values: pd.Series, small_groups: bool) -> bool:
    """Tells a few dozen subjects of a study from school subjects, and from counts of the word 'subject'."""
    shares = values.value_counts(normalize=True)
    return bool(shares.iloc[0] < 0.3) and (small_groups or any(map(str.isdigit, str(shares.index[0]))))


def _names_a_person(name: str) -> bool:
    """'Patient', 'customer_id' and 'ID client' do; 'customer_type' and 'calls per customer' do not."""
    parts = words(name)
    if len(parts) > 1 and parts[0] in _ID_WORDS:
        parts = parts[1:] + parts[:1]
    return any(_ENTITY.fullmatch("".join(ending)) for ending in (parts, parts[-2:]))


def _are_whole(values: Floats) -> bool:
    return not any((np.modf(part)[0] > 0).any() for part in (np.abs(values[:1000]), np.abs(values[::97])))


def _counter_role(values: Floats) -> Role | None:
    """Whole numbers count rows if a measurement as crowded as they are would have had ties."""
    if len(values) < _LEAST_IDS or np.abs(values).max() > 2**53:
        return None
    head = values[:_SAMPLE_ROWS]
    distinct = len(np.unique(head))
    if distinct < 0.98 * len(head):
        # A sorted file can number its customers 1, 1, 1, 2, 2, 3.
        steps = np.diff(head)
        numbered = distinct >= max(100, len(head) / _SMALL_GROUP) and bool(((steps == 0) | (steps == 1)).all())
        return Role.ENTITY if numbered else None
    gaps = np.diff(np.sort(values))
    ties = np.count_nonzero(gaps == 0)
    step = np.gcd.reduce(gaps.astype(np.int64)) or 1
    expected_ties = np.sum(step / (np.maximum(gaps, step) + step))
    return Role.ROW if expected_ties >= 8 + 20 * ties and np.median(gaps) <= 30 * step else None


def _rows_resemble(table: Table, name: str, others: list[str]) -> bool:
    """Whether rows that share a value are nearly equal in some measurement, as a patient's visits are in age.

    Values that are plain words are more often kinds than people, so their rows must be alike in half of them.
    """
    codes = group_codes(table.frame[name])
    rows = np.flatnonzero(codes % max(len(codes) // _SAMPLE_ROWS, 1) == 0)
    # At random, since neighbours in the file are alike in whatever it is sorted by.
    rows = rows[np.lexsort((np.random.default_rng(0).random(len(rows)), codes[rows]))]
    paired = codes[rows[1:]] == codes[rows[:-1]]
    if np.count_nonzero(paired) < _LEAST_IDS:
        return False
    measured = [other for other in others if other != name and table.column(other).kind == "number"]
    ranked = (table.frame[other].iloc[rows].rank() for other in measured[:_MOST_COLUMNS_COMPARED])
    # Two rows drawn at random differ by twice the variance.
    alike = [
        ranks.diff().iloc[1:][paired].pow(2).mean() < 0.2 * 2 * ranks.var()
        for ranks in ranked
        if ranks.nunique() >= _LEAST_GROUPS
    ]
    is_code = any(map(str.isdigit, str(table.frame[name].iloc[rows[1:][paired][0]])))
    return any(alike) and (is_code or "name" in words(name) or 2 * sum(alike) >= len(alike))
