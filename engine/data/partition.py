"""Divides a dataset's rows into training, reserved and test rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, choose
from ..types import Floats, Ints
from ..wording import count, percent
from .dataset import SPLIT_AT_RANDOM, Question
from .reading.conventions import DATE_ORDERS
from .splitter import Splitter
from .table import Table
from .target import Target

_LEAST_TO_TRAIN = 2
_ENOUGH_TO_TEST = 10


class Parts(NamedTuple):
    train: Ints
    reserved: Ints
    test: Ints


def check_settings(question: Question) -> None:
    if not 0 < question.test_share < 1:
        raise InputError(f"The test share must lie between 0 and 1, not {question.test_share}.")
    if not 0 <= question.reserved_share < 1:
        raise InputError(f"The reserved share must be at least 0 and below 1, not {question.reserved_share}.")
    if not 0 <= question.seed < 2**32:
        raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1:,}, not {question.seed}.")
    if question.split in ("group", "time") and question.split_column is None:
        raise InputError(
            f"Choose the column that gives each row's {question.split}.", "no-split-column", choose("split_column")
        )
    if question.split in ("group", "time") and question.split_column == question.target:
        raise InputError(f"Rows cannot be split by {question.target!r}, since that is what is predicted.")


def times_of(table: Table, name: str) -> Floats:
    """Each row's place in time, NaN where it is unknown."""
    column, values = table.column(name), table.frame[name]
    if column.kind not in ("date", "number"):
        raise InputError(f"Column {name!r} holds neither dates nor numbers, so it cannot put rows in order of time.")
    if column.kind == "number":
        return np.asarray(values)
    if column.guessed:
        raise InputError(
            f"The dates in {name!r} could have the day or the month first, which changes their order in time. "
            "Say which comes first.",
            "unclear-date-order",
            DATE_ORDERS,
        )
    return np.asarray((values - pd.Timestamp(0)) / pd.Timedelta(days=1))


def divide(splitter: Splitter, outcome: Target, y: Floats) -> Parts:
    """The reserved rows come out of the training rows, so the test rows do not depend on their share."""
    question = outcome.question
    fold = splitter.holdout(question.test_share)
    if fold is None or (problem := _shortage(outcome, y[fold.fit], y[fold.held])):
        raise _unfit_split(question, problem if fold else "no rows to fit on, or none to test")
    if not question.reserved_share:
        return Parts(fold.fit, fold.fit[:0], fold.held)
    inner = splitter.take(fold.fit).holdout(question.reserved_share)
    if inner is None or _shortage(outcome, y[fold.fit[inner.fit]], y[fold.held]):
        raise InputError(f"Reserving {percent(question.reserved_share)} of the training rows leaves too few to fit on.")
    return Parts(fold.fit[inner.fit], fold.fit[inner.held], fold.held)


def note_test_rows(outcome: Target, y: Floats, groups: Ints | None, test: Ints) -> list[Note]:
    """What to know before trusting figures on these rows."""
    notes = []
    if abs((share := len(test) / len(y)) - outcome.question.test_share) > max(0.1, 2 / len(y)):
        text = f"Rows that belong together are not parted, so {percent(share)} of the rows are test rows."
        notes.append(Note("other-test-share", text))
    kinds = {"": test}
    if outcome.question.task == "classification":
        kinds = {
            f" with {outcome.positive_name}": test[y[test] == 1],
            f" with {outcome.negative_name}": test[y[test] == 0],
        }
    sizes = {kind: len(rows if groups is None else np.unique(groups[rows])) for kind, rows in kinds.items()}
    kind, units = min(sizes.items(), key=lambda item: item[1])
    if units < _ENOUGH_TO_TEST:
        few = count(units, "row" if groups is None else "group")
        notes.append(Note("small-test", f"The test has only {few}{kind}, so its figures are rough."))
    return notes


def _shortage(outcome: Target, train: Floats, test: Floats) -> str:
    if outcome.question.task == "regression":
        return "" if len(train) > _LEAST_TO_TRAIN and len(test) > 1 else "too few rows to both fit and test"
    for label, name in ((1, outcome.positive_name), (0, outcome.negative_name)):
        if not (test == label).any():
            return f"no test row with {name}"
        if (rows := int(np.count_nonzero(train == label))) < _LEAST_TO_TRAIN:
            return f"only {count(rows, 'training row')} with {name}, where at least {_LEAST_TO_TRAIN} are needed"
    return ""


def _unfit_split(question: Question, problem: str) -> InputError:
    if question.split == "stratified":
        return InputError(f"Testing on {percent(question.test_share)} of the rows leaves {problem}. Change that share.")
    return InputError(
        f"Splitting by {question.split_column!r} leaves {problem}. Change the test share, or split another way.",
        "unfit-split",
        SPLIT_AT_RANDOM,
    )
