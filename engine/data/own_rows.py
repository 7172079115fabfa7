"""The user's own test rows: those of a second file, those with some value, or all from a date on."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Remedy, choose
from ..types import Bools, Floats
from ..wording import exact
from .classes import match_label
from .dataset import Question
from .identifiers import Role, find_roles
from .partition import times_of
from .second_file import FILE_COLUMN, TEST_FILE, take_rows
from .spelling import find, key, quoted, require
from .table import Table
from .target import class_counts, rows_with


@dataclass(frozen=True, eq=False)
class OwnRows:
    """`is_test` marks rows of the table, going by `column` or its `times`. All are None if the user chose no rows."""

    column: str | None = None
    is_test: Bools | None = None
    times: Floats | None = None

    def reasons(self, table: Table, names: list[str]) -> dict[str, str]:
        """Why the marking column is no predictor, nor any of `names` that the test rows lack."""
        if self.column is None or self.is_test is None:
            return {}
        reasons = {self.column: "It tells which rows are the test rows."}
        tested = int(self.is_test.sum())
        for name in names:
            blanks = table.column(name).missing
            # A column that is seldom filled in can be blank in a small test by chance.
            is_no_chance = blanks >= tested and ((blanks - tested) / (len(self.is_test) - tested)) ** tested < 0.001
            if is_no_chance and table.frame[name][self.is_test].isna().all():
                reasons[name] = "The test rows have no value for it."
        return reasons


def resolve(table: Table, question: Question) -> tuple[Question, OwnRows]:
    """The rows, and the question with what they imply: a test from a date on makes every split one by time."""
    if sum(map(bool, (question.test_file, question.test_where, question.test_from))) > 1:
        raise InputError("Choose the test rows in one way only: by a second file, by a value, or from a date on.")
    if question.test_file:
        if FILE_COLUMN not in table.frame.columns:
            text = f"The test rows come from a second file, {question.test_file}, which is not there."
            raise InputError(text, "no-test-file", choose("test_file"))
        return question, OwnRows(FILE_COLUMN, np.asarray(table.frame[FILE_COLUMN] == TEST_FILE))
    if question.test_where:
        column, value = where_of(table, question.test_where)
        _refuse_target(column, question)
        if table.column(column).kind == "date":
            raise InputError(
                f"Column {column!r} holds dates. Test from a date on instead.", remedies=choose("test_from")
            )
        label = match_label(value, class_counts(table, column), column)
        return replace(question, test_where=f"{column}={label}"), OwnRows(column, rows_with(table, column, [label]))
    if not question.test_from:
        return question, OwnRows()
    follows_time = question.split in ("auto", "time")
    column = (question.split_column if follows_time else None) or _only_date(table, question)
    _refuse_target(column, question)
    times = times_of(table, column)
    is_test = times >= _moment(table, column, question.test_from)
    if not is_test.any() or is_test.sum() == np.isfinite(times).sum():
        values = table.frame[column]
        first, last = (
            exact(end) if isinstance(end, float) else f"{end:%Y-%m-%d}" for end in values.agg(["min", "max"])
        )
        raise InputError(
            f"{column!r} runs from {first} to {last}, so testing from {question.test_from} on leaves no rows to "
            f"{'train' if is_test.any() else 'test'} on."
        )
    if follows_time:
        question = replace(question, split="time", split_column=column)
    return question, OwnRows(column, is_test, times)


def where_of(table: Table, where: str) -> tuple[str, str]:
    """The column and the value of 'COLUMN=VALUE', either of which may hold an equals sign itself."""
    cuts = [(where[:at].strip(), where[at + 1 :].strip()) for at, letter in enumerate(where) if letter == "="]
    if not cuts:
        raise InputError(f"Name the test rows as COLUMN=VALUE, such as part=test, not {where!r}.")
    name, value = next((cut for cut in reversed(cuts) if find(cut[0], table.frame.columns)), cuts[0])
    return require(name, table.frame.columns), value


def marking_columns(table: Table, target: str) -> list[str]:
    """The columns whose values could mark test rows, with any that has the value 'test' first."""
    names = [column.name for column in table.columns if column.kind in ("category", "number")]
    names = [name for name in names if name not in (target, FILE_COLUMN)]
    return sorted(names, key=lambda name: (_test_label(table, name) is None, table.column(name).kind))


def note_marked_rows(table: Table, question: Question) -> list[Note]:
    """A table that comes with its own split is usually meant to be judged by it."""
    for name in () if question.has_own_test_rows else table.frame.columns:
        if name != question.target and (label := _test_label(table, name)):
            remedy = Remedy("Test on those rows", {"test_where": f"{name}={label}"})
            return [Note("marked-test-rows", f"{name!r} marks rows as {label!r}, but others are tested.", (remedy,))]
    return []


def _test_label(table: Table, name: str) -> str | None:
    if table.column(name).kind != "category" or len(labels := table.frame[name].cat.categories) > 4:
        return None
    if not any(key(label).startswith("train") for label in labels):
        return None
    return next((label for label in labels if key(label).startswith(("test", "hold"))), None)


def _refuse_target(column: str, question: Question) -> None:
    if column == question.target:
        raise InputError(f"The test rows cannot be chosen by {column!r}, since that is what is predicted.")


def _only_date(table: Table, question: Question) -> str:
    dates = [column.name for column in table.columns if column.kind == "date" and column.missing < len(table.frame)]
    if len(dates) == 1:
        return dates[0]
    remedies = tuple(Remedy(f"By {name}", {"split": "time", "split_column": name}) for name in dates[:4])
    found = f"The table has dates in {quoted(dates)}" if dates else "The table has no column of dates"
    raise InputError(
        f"{found}. Choose the column that tells which rows are from {question.test_from} on.",
        "no-split-column",
        remedies or choose("split_column"),
    )


def _moment(table: Table, column: str, text: str) -> float:
    """On the scale of `times_of`. Only the year may come first, since 01/02/2024 could be either of two days."""
    if table.column(column).kind == "number":
        moment, example = pd.to_numeric(text, errors="coerce"), "a number"
    else:
        date = pd.to_datetime(text, format="ISO8601", errors="coerce").tz_localize(None)
        moment, example = (date - pd.Timestamp(0)) / pd.Timedelta(days=1), "a date like 2024-01-31"
    if not np.isfinite(moment):
        raise InputError(f"The start of the test rows in {column!r} must be {example}, not {text!r}.")
    return float(moment)


def roles_beside(table: Table, names: list[str], is_test: Bools) -> dict[str, Role]:
    """The identifiers. Two files often both count their rows from 1, which makes no row the same case as another."""
    roles, training = find_roles(table, names), take_rows(table, ~is_test)
    for name, role in find_roles(training, names).items():
        values = table.frame[name]
        counts_anew = table.column(name).kind == "number" and values[is_test].min() == training.frame[name].min() <= 1
        if role is Role.ROW and (counts_anew or name not in roles):
            roles[name] = role
    return roles
