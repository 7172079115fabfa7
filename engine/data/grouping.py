"""Which rows belong together, and so must stay on one side of every split."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..notes import Note, Remedy
from ..types import Floats, Ints
from ..wording import count
from .dataset import SPLIT_AT_RANDOM, Question
from .duplicates import find_copies
from .identifiers import Role, group_codes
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
        return replace(question, split="group", split_column=entities[0]), [note]
    if question.split not in ("auto", "stratified"):
        return question, []
    notes = []
    if repeating := entities or _having(roles, Role.POSSIBLE_GROUP):
        notes.append(
            Note(
                "possible-groups",
                f"Values of {quoted(repeating)} repeat. If rows that share one belong to the same person or case, "
                "split by group, or the test will flatter the models.",
                _split_by("group", repeating[0]),
            )
        )
    return replace(question, split="stratified", split_column=None), notes


def find_groups(table: Table, question: Question, rows: Ints, telling: list[str]) -> tuple[Ints | None, list[Note]]:
    """A group for each of the table's `rows`, or None if all stand alone, and a note on any copies among them.

    Copies are judged on all the `telling` columns, so that choosing predictors never changes the split.
    """

    def cells(name: str) -> pd.Series:
        return table.frame[name] if len(rows) == len(table.frame) else table.frame[name].iloc[rows]

    split_column = str(question.split_column)
    compared = list(dict.fromkeys([*telling, split_column])) if question.split == "time" else telling
    copies = find_copies([cells(name) for name in compared])
    undated = [name for name in compared if table.column(name).kind != "date" or name == question.split_column]
    if undated != compared:
        copies = _joined(copies, _restamped([cells(name) for name in undated]))
    named = group_codes(cells(split_column)) if question.split == "group" else None
    groups = _joined(named, copies)
    if copies is None or groups is None or (named is not None and groups.max() + 1 == len(pd.unique(named))):
        return groups, []
    repeats = count(len(rows) - len(pd.unique(copies)), "row is a copy", "rows are copies")
    return groups, [Note("duplicates", f"{repeats} of another row. Copies stay on one side of every split.")]


def _restamped(undated: list[pd.Series]) -> Ints | None:
    """A row that was loaded twice carries two time stamps. Rows that recur again and again are events, not copies."""
    copies = find_copies(undated)
    return copies if copies is not None and len(copies) <= _MOST_LOADS * len(pd.unique(copies)) else None


def note_known_entities(
    table: Table, question: Question, roles: dict[str, Role], train: Ints, test: Ints
) -> list[Note]:
    """A split by time or by another column can put one person on both sides. `train` and `test` are table rows."""
    for name in _having(roles, Role.ENTITY) if question.split != "stratified" else ():
        codes = group_codes(table.frame[name])
        if known := int(np.isin(codes[test], codes[train]).sum()):
            return [
                Note(
                    "known-entities",
                    f"{known:,} of the {len(test):,} test rows share a {name!r} with a training row, so the test can "
                    "flatter what a model does on new ones. To test on those, split by it.",
                    _split_by("group", name),
                )
            ]
    return []


def note_telling_days(table: Table, question: Question, dates: list[str], train: Ints, y: Floats) -> list[Note]:
    """Storms and fraud rings come by the day, and a random split shows a model the very days that it is tested on."""
    for name in dates if question.split == "stratified" else ():
        days = pd.Series(y).groupby(table.frame[name].iloc[train].dt.floor("D").to_numpy()).agg(["mean", "size"])
        days = days[days["size"] > 1]
        # If the day did not matter, each would add about the variance of one row.
        spread = float(days["size"] @ (days["mean"] - y.mean()) ** 2)
        if spread > y.var() * (1.5 * len(days) + 6 * np.sqrt(2 * len(days))):
            return [
                Note(
                    "streaks",
                    f"{question.target!r} runs in streaks by {name!r}, and a random split tests on days that a model "
                    "has seen. To learn how it does on new days, split by time.",
                    _split_by("time", name),
                )
            ]
    return []


def _split_by(split: str, column: str) -> tuple[Remedy, ...]:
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
