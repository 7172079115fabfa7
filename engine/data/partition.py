"""Divides a dataset's rows into training, reserved and test rows, or into folds."""

from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Remedy, choose
from ..types import Bools, Floats, Ints
from ..wording import count, percent
from .dataset import NO_FOLD, SPLIT_AT_RANDOM, TEST_SHARE, Evaluate, Question
from .reading.conventions import DATE_ORDERS
from .spelling import quoted
from .splitter import Splitter
from .table import Table
from .target import Target

_LEAST_TO_TRAIN = 2
_ENOUGH_TO_TEST = 10
# A test with fewer rare cases than this says too little, and cross-validation takes its place.
_SMALL_TEST = 30
OUTER_FOLDS = 10
# With fewer, what a fold's model is fitted on could not be divided again for tuning and calibration.
_LEAST_FOLDS = 3
_HOLD_OUT = (Remedy("Hold out test rows", {"evaluate": "holdout"}),)


class Parts(NamedTuple):
    train: Ints
    reserved: Ints
    test: Ints
    folds: Ints | None = None


def check_settings(question: Question) -> None:
    if question.evaluate not in get_args(Evaluate):
        raise InputError(f"Models are evaluated by {quoted(get_args(Evaluate), 'or')}, not {question.evaluate!r}.")
    if question.evaluate == "cv" and (question.split == "time" or question.has_own_test_rows):
        why = "your own test rows" if question.has_own_test_rows else "a split by time"
        raise InputError(f"Cross-validation tests on every row, so it cannot go with {why}.", "no-folds", _HOLD_OUT)
    if question.test_share is not None and not 0 < question.test_share < 1:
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


def divide(splitter: Splitter, outcome: Target, y: Floats, own: Bools | None) -> Parts:
    """`own` marks the user's test rows. Reserved rows come out of the training rows, so no test row is lost to them."""
    question = outcome.question
    if own is not None:
        train, test = np.flatnonzero(~own), np.flatnonzero(own)
        if problem := _shortage(outcome, y[train], y[test]):
            raise InputError(f"Your own test rows leave {problem}. Choose other test rows.", "unfit-test-rows")
        return Parts(*_reserve(splitter, outcome, y, train), test)
    if question.evaluate == "cv" or _is_small_study(question, y):
        if parts := _fold(splitter, outcome, y):
            return parts
        if question.evaluate == "cv":
            text = f"Cross-validation needs each outcome in at least {_LEAST_FOLDS} groups of rows."
            raise InputError(text, "no-folds", _HOLD_OUT)
    fold = splitter.holdout(_test_share(question))
    if fold is None or (problem := _shortage(outcome, y[fold.fit], y[fold.held])):
        raise _unfit_split(question, problem if fold else "no rows to fit on, or none to test")
    return Parts(*_reserve(splitter, outcome, y, fold.fit), fold.held)


def _test_share(question: Question) -> float:
    return question.test_share or TEST_SHARE


def _is_small_study(question: Question, y: Floats) -> bool:
    if question.evaluate != "auto" or question.test_share is not None or question.split == "time":
        return False
    cases = len(y) if question.task == "regression" else min(y.sum(), len(y) - y.sum())
    return bool(cases * TEST_SHARE < _SMALL_TEST)


def _reserve(splitter: Splitter, outcome: Target, y: Floats, rows: Ints) -> tuple[Ints, Ints]:
    """Of these rows, the ones to train on and the reserved ones."""
    if not (share := outcome.question.reserved_share):
        return rows, rows[:0]
    inner = splitter.take(rows).holdout(share)
    if inner is None or _shortage(outcome, y[rows[inner.fit]], y):
        raise InputError(f"Reserving {percent(share)} of the training rows leaves too few to fit on.")
    return rows[inner.fit], rows[inner.held]


def _fold(splitter: Splitter, outcome: Target, y: Floats) -> Parts | None:
    """None unless every row can be scored by a model that had enough others to fit on."""
    rows, reserved = _reserve(splitter, outcome, y, np.arange(len(y)))
    splitter = splitter.take(rows)
    folds = splitter.folds(OUTER_FOLDS)
    if len(folds) < _LEAST_FOLDS or sum(len(fold.held) for fold in folds) < len(rows):
        return None
    numbers = np.full(len(y), NO_FOLD)
    for number, fold in enumerate(folds):
        if _shortage(outcome, y[rows[fold.fit]], y):
            return None
        numbers[rows[fold.held]] = number
    return Parts(rows, reserved, rows, numbers)


def as_divided(question: Question, parts: Parts) -> Question:
    """The question with the blanks filled in that the division has settled."""
    is_drawn = parts.folds is None and not question.has_own_test_rows
    evaluate: Evaluate = "holdout" if parts.folds is None else "cv"
    return replace(question, evaluate=evaluate, test_share=_test_share(question) if is_drawn else None)


def note_test_rows(outcome: Target, y: Floats, groups: Ints | None, parts: Parts) -> list[Note]:
    """What to know before trusting figures on the test rows."""
    question, test, notes = outcome.question, parts.test, []
    if parts.folds is not None and question.evaluate == "auto":
        text = (
            f"A quarter of the rows would be too few to judge by, so each row is scored by a model that never saw it "
            f"({parts.folds.max() + 1}-fold cross-validation), and the final model learns from them all."
        )
        notes.append(Note("cross-validated", text, _HOLD_OUT))
    asked = as_divided(question, parts).test_share
    if asked and abs((share := len(test) / len(y)) - asked) > max(0.1, 2 / len(y)):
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
        share = percent(_test_share(question))
        return InputError(f"Testing on {share} of the rows leaves {problem}. Change that share.")
    return InputError(
        f"Splitting by {question.split_column!r} leaves {problem}. Change the test share, or split another way.",
        "unfit-split",
        SPLIT_AT_RANDOM,
    )
