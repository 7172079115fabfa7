"""What is predicted: which rows have a known outcome, and which of them are the positive ones."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, Remedy, choose
from ..types import Bools, Floats
from ..wording import count, exact, listing, short_decimal_between
from .classes import match_label, says, spellings_by_class, unknown_labels
from .dataset import Question
from .spelling import quoted
from .table import Table

LEAST_PER_CLASS = 5
LEAST_ROWS = 10
# Whole numbers with this few values are classes, unless the user says otherwise.
_FEW_VALUES = 10
BLANK = "(blank)"
_BLANK_MEANS_NO = (Remedy("Blank means no", {"blank_means_no": True}),)


@dataclass(frozen=True, eq=False)
class Target:
    """`y` has a value for each row of the table, NaN where it is unknown. `question` has its task and values."""

    question: Question
    y: Floats
    positive: tuple[str, ...] = ()
    positive_name: str = ""
    negative_name: str = ""
    notes: tuple[Note, ...] = ()


def class_counts(table: Table, target: str) -> pd.Series:
    """The number of rows with each value of the target, commonest first, with the values as text."""
    counts = table.frame[target].value_counts(sort=False).sort_index().sort_values(ascending=False, kind="stable")
    return counts[counts > 0].rename(index=label_text)


def has_classes(table: Table, name: str) -> bool:
    """Whether a column is best read as a handful of classes."""
    values = table.frame[name]
    if table.column(name).kind != "number":
        return table.column(name).kind == "category"
    if values.iloc[:1000].nunique() > _FEW_VALUES:
        return False
    distinct = values.dropna().unique()
    return len(distinct) <= 2 or (len(distinct) <= _FEW_VALUES and bool((distinct % 1 == 0).all()))


def suggest_cut(table: Table, name: str, above: bool) -> float:
    """A round limit that about a tenth of the rows lie beyond."""
    sign = 1 if above else -1
    values = sign * table.frame[name].dropna().to_numpy()
    if not len(values):
        return 0.0
    below_top = values[values < values.max()]
    low, high = np.minimum(np.quantile(values, (0.88, 0.92)), below_top.max() if len(below_top) else np.inf)
    return sign * short_decimal_between(low, high) + 0.0


def resolve(table: Table, question: Question) -> Target:
    target = question.target
    column = table.column(target)
    if column.missing == len(table.frame):
        raise InputError(f"Column {target!r} is empty, so there is nothing to predict. Choose another column.")
    if column.kind in ("date", "text"):
        held = "dates" if column.kind == "date" else "a different text in most rows"
        raise InputError(f"Column {target!r} holds {held}. Choose a column of classes or numbers to predict.")
    cut = question.above is not None or question.below is not None
    task = question.task or (
        "classification" if cut or question.positive or has_classes(table, target) else "regression"
    )
    if column.kind != "number" and (cut or task == "regression"):
        labels = quoted(class_counts(table, target).index[:4], most=3)
        raise InputError(f"Column {target!r} holds labels such as {labels}, so it cannot be treated as a number.")
    question = replace(question, task=task)
    if task == "regression":
        return Target(replace(question, positive=(), above=None, below=None), table.frame[target].to_numpy())
    return _event(table, question) if cut else _classes(table, question)


def _event(table: Table, question: Question) -> Target:
    """With both limits, the event lies between them, or outside them if 'above' is the greater."""
    name, above, below = question.target, question.above, question.below
    if not all(math.isfinite(limit) for limit in (above, below) if limit is not None):
        raise InputError(f"The limit on {name!r} must be a number.")
    values = table.frame[name].to_numpy()
    sides: list[tuple[Bools, str, str]] = []
    if above is not None:
        sides.append((values > above, f"above {exact(above)}", f"at most {exact(above)}"))
    if below is not None:
        sides.append((values < below, f"below {exact(below)}", f"at least {exact(below)}"))
    flags, inside, outside = zip(*sides, strict=True)
    between = above is not None and below is not None and above < below
    event = np.all(flags, axis=0) if between else np.any(flags, axis=0)
    phrase, opposite = listing(inside, "and" if between else "or"), listing(outside, "or" if between else "and")
    y = np.where(np.isnan(values) & (not question.blank_means_no), np.nan, event)
    return Target(replace(question, positive=()), y, (phrase,), f"{name} {phrase}", f"{name} {opposite}")


def _classes(table: Table, question: Question) -> Target:
    name, counts = question.target, class_counts(table, question.target)
    chosen = [match_label(wanted, counts, name) for wanted in question.positive]
    unknown = [label for label in unknown_labels(counts) if label not in chosen]
    counts = counts.drop(unknown)
    classes = spellings_by_class(counts)
    blanks = table.column(name).missing if question.blank_means_no else 0
    if len(classes) < 2 and not blanks:
        raise _one_class(table, name, str(counts.index[0]))
    sizes = pd.Series({usual: counts[labels].sum() for usual, labels in classes.items()})
    if chosen:
        caught = [usual for label in chosen for usual in classes if label in classes[usual]]
    elif blanks:
        caught = [usual for usual in classes if says(usual) is not False]
    elif len(sizes) > 2 and sizes.min() < LEAST_PER_CLASS:
        raise InputError(
            f"Only {_rows_have(sizes.min())} {name} = {_rarest(sizes)!r}, the rarest value, and at least "
            f"{LEAST_PER_CLASS} are needed. Choose what to catch from {quoted(sizes.index[:1000], 'or')}.",
            "too-few-positives",
            choose("positive"),
        )
    else:
        caught = [_rarest(sizes)]
    if not (caught := list(dict.fromkeys(caught))):
        raise _one_class(table, name, str(counts.index[0]))
    positive = tuple(label for usual in caught for label in classes[usual])
    negative = [*counts.index.difference(positive, sort=False), *[BLANK] * bool(blanks)]
    if not negative:
        raise InputError(f"Every value of {name!r} counts as positive. Leave at least one as negative.")

    is_unknown = (table.frame[name].isna() & (not blanks)) | rows_with(table, name, unknown)
    y = np.where(is_unknown, np.nan, rows_with(table, name, list(positive)))
    rest = [usual for usual in classes if usual not in caught] or [BLANK]
    others = f"= {rest[0]}" if len(rest) == 1 else f"≠ {listing(caught, 'or', 3)}"
    names = f"{name} = {listing(caught, 'or', 3)}", f"{name} {others}"
    notes = []
    if len(positive) + len(negative) > 2:
        sides = (quoted(labels[:1000], most=8) for labels in (positive, negative))
        notes.append(Note("classes", "In {!r}, positive: {}. Negative: {}.".format(name, *sides)))
    if not blanks and table.column(name).missing > counts.sum() and not any(says(usual) is False for usual in classes):
        text = f"Most rows have no {name!r}. If that means that nothing happened, they should count as negative."
        notes.append(Note("mostly-blank", text, _BLANK_MEANS_NO, is_doubt=True))
    return Target(replace(question, positive=positive), y, positive, *names, tuple(notes))


def _one_class(table: Table, name: str, label: str) -> InputError:
    if table.column(name).missing and says(label) is not False:
        text = f"Every row has {name} = {label!r} or nothing, and an empty cell counts as unknown. Say if it means no."
        return InputError(text, "marked-or-blank", _BLANK_MEANS_NO)
    rows = "row with a known outcome" if table.column(name).missing else "row"
    return InputError(f"Every {rows} has {name} = {label!r}. Choose another column to predict.")


def rows_with(table: Table, name: str, labels: list[str]) -> Bools:
    is_number = table.column(name).kind == "number"
    return np.asarray(table.frame[name].isin(list(map(float, labels)) if is_number else labels))


def _rarest(counts: pd.Series) -> str:
    tied = counts.index[counts == counts.min()]
    return str(next((label for label in tied if says(label)), tied[-1]))


def label_text(value: object) -> str:
    return exact(value) if isinstance(value, float) else str(value)


def check_enough(outcome: Target, y: Floats) -> None:
    """Refuse outcomes `y` that are too few, or too alike, to both fit and test."""
    target = outcome.question.target
    if outcome.question.task == "regression":
        if len(y) < LEAST_ROWS:
            raise InputError(f"Only {_rows_have(len(y))} a value of {target!r}; at least {LEAST_ROWS} are needed.")
        if y.min() == y.max():
            raise InputError(f"Every row has {target} = {exact(y[0])}. Choose another column to predict.")
        return
    positives = int(y.sum())
    for rows, name in ((positives, outcome.positive_name), (len(y) - positives, outcome.negative_name)):
        if rows < LEAST_PER_CLASS:
            raise InputError(
                f"{f'Only {_rows_have(rows)}' if rows else 'No row has'} {name}, but at least {LEAST_PER_CLASS} "
                "positive rows and as many negative ones are needed to both fit and test."
            )


def _rows_have(rows: int) -> str:
    return count(rows, "row has", "rows have")
