"""Which rows belong together, and so must stay on one side of every split."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..notes import Note, Remedy
from ..types import Bools, Floats, Ints
from ..wording import count
from .dataset import SPLIT_AT_RANDOM, Question
from .duplicates import find_copies
from .identifiers import Role, group_codes
from .partition import Parts
from .spelling import quoted
from .table import Table

# How often a row may occur, on average, and still be taken for one row that was loaded again.
_MOST_LOADS = 3


def decide_split(table: Table, question: Question, roles: dict[str, Role]) -> tuple[Question, list[Note]]:
    """The question with its kind of split decided, and what the user should know about that."""
    entities = _having(roles, Role.ENTITY)
    if question.split == "auto" and question.split_column:
        by_time = table.column(question.split_column).kind == "date"
        return replace(question, split="time" if by_time else "group"), []
    if question.split == "auto" and entities:
        note = Note(
            "split-by-entity",
            f"Several rows share each {entities[0]!r}, so they stay on one side of every split, and the test shows "
            "how a model does on ones it never saw.",
            SPLIT_AT_RANDOM,
        )
        return replace(question, split="group", split_column=entities[0]), [] if question.has_own_test_rows else [note]
    if question.split not in ("auto", "stratified"):
        return question, []
    notes = []
    if not question.has_own_test_rows and (repeating := entities or _having(roles, Role.POSSIBLE_GROUP)):
        notes.append(
            Note(
                "possible-groups",
                f"Values of {quoted(repeating)} repeat. If rows that share one belong to the same person or case, "
                "split by group, or the test will flatter the models.",
                split_by("group", repeating[0]),
            )
        )
    return replace(question, split="stratified", split_column=None), notes


def find_groups(
    table: Table, question: Question, rows: Ints, y: Floats, telling: list[str], own: Bools | None
) -> tuple[Ints | None, list[Note]]:
    """A group for each of the table's `rows`, or None if all stand alone, and a note on any copies among them.

    Copies are judged on all the `telling` columns, so that choosing predictors never changes the split.
    `own` marks those of the rows that the user made test rows.
    """

    def cells(name: str) -> pd.Series:
        return table.frame[name] if len(rows) == len(table.frame) else table.frame[name].iloc[rows]

    split_column = str(question.split_column)
    compared = list(dict.fromkeys([*telling, split_column])) if question.split == "time" else telling
    copies = find_copies([cells(name) for name in compared], y)
    undated = [name for name in compared if table.column(name).kind != "date" or name == question.split_column]
    if undated != compared:
        copies = _joined(copies, _restamped([cells(name) for name in undated], y))
    named = None
    if question.split == "group":
        named = group_codes(cells(split_column).dt.floor("D") if question.whole_days else cells(split_column))
    groups = _joined(named, copies)
    if named is not None and groups is not None and np.bincount(groups).max() > len(rows) / 2:
        # Equal rows that would chain most groups into one are what many share, such as a day's prices.
        groups, copies = _joined(named, None), None
    if own is not None:
        return groups, _note_copied_test_rows(copies, own)
    if copies is None or groups is None:
        return groups, []
    if len(pd.unique(copies)) > 0.99 * len(rows) and worth_allowing_for(groups, y, question) is None:
        return groups, []
    if named is not None and groups.max() + 1 == len(pd.unique(named)):
        return groups, []
    repeats = count(len(rows) - len(pd.unique(copies)), "row is a copy", "rows are copies")
    return groups, [Note("duplicates", f"{repeats} of another row. Copies stay on one side of every split.")]


def _note_copied_test_rows(copies: Ints | None, own: Bools) -> list[Note]:
    if copies is None or not (shared := int(np.isin(copies[own], copies[~own]).sum())):
        return []
    are = "is a copy of a training row" if shared == 1 else "are copies of training rows"
    text = f"{shared:,} of the {own.sum():,} test rows {are}, so the test can flatter the models."
    return [Note("copied-test-rows", text)]


def _restamped(undated: list[pd.Series], y: Floats) -> Ints | None:
    """A row that was loaded twice carries two time stamps. Rows that recur again and again are events, not copies."""
    copies = find_copies(undated, y)
    return copies if copies is not None and len(copies) <= _MOST_LOADS * len(pd.unique(copies)) else None


def worth_allowing_for(groups: Ints | None, y: Floats, question: Question) -> Ints | None:
    """The groups, unless they are copies so few that allowing for them would widen no interval by a twentieth."""
    if groups is None or question.split == "group":
        return groups
    kinds = [groups] if question.task == "regression" else [groups[y == label] for label in (0, 1)]
    # Kish's design effect, by which the variance of a mean grows when all rows of a group are alike.
    effect = max(np.square(np.bincount(kind)).sum() / len(kind) for kind in kinds)
    return groups if effect > 1.1 else None


def note_known_entities(
    table: Table, question: Question, roles: dict[str, Role], rows: Ints, parts: Parts
) -> list[Note]:
    """A split by time or by another column can put one person on both sides. `parts` divide the `rows`."""
    is_own = question.has_own_test_rows
    for name in _having(roles, Role.ENTITY) if is_own or question.split != "stratified" else ():
        codes, test = group_codes(table.frame[name])[rows], parts.test
        if parts.folds is None:
            known = int(np.isin(codes[test], codes[parts.train]).sum())
        else:
            known = int((pd.Series(parts.folds[test]).groupby(codes[test]).transform("nunique") > 1).sum())
        if known:
            text = (
                f"{known:,} of the {len(test):,} test rows share a {name!r} with a training row, so the test can "
                "flatter what a model does on new ones."
            )
            advice, remedies = ("", ()) if is_own else (" To test on those, split by it.", split_by("group", name))
            return [Note("known-entities", text + advice, remedies)]
    return []


def split_by(split: str, column: str) -> tuple[Remedy, ...]:
    return (Remedy(f"Split by {column}", {"split": split, "split_column": column}),)


def _having(roles: dict[str, Role], role: Role) -> list[str]:
    return [name for name, found in roles.items() if found is role]


def _joined(first: Ints | None, second: Ints | None) -> Ints | None:
    """Rows are together if either grouping links them, even by way of others. None if all rows stand alone."""
    if first is not None and second is not None:
        offset = first.max() + 1
        nodes = offset + second.max() + 1
        links = coo_array((np.ones(len(first), dtype=bool), (first, offset + second)), shape=(nodes, nodes))
        first = connected_components(links, directed=False)[1][first]
    groups = second if first is None else first
    if groups is None:
        return None
    codes, distinct = pd.factorize(groups)
    return codes if len(distinct) < len(codes) else None
