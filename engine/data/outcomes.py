"""What happened to new rows, in the terms of the question that was asked of the training table."""

import numpy as np
import pandas as pd

from ..notes import Note
from ..types import Floats
from ..wording import count
from .dataset import Question
from .new_rows import NewRows
from .spelling import find, quoted
from .table import Table
from .target import class_counts, resolve, rows_with, unknown_labels


def written_cells(new: NewRows, name: str) -> pd.Series:
    """Of a column that was found in the file, under whatever spelling."""
    return new.written[name if name in new.written else find(name, new.written.columns)].str.strip()


def read_outcomes(new: NewRows, training: Table, question: Question) -> tuple[Floats, list[Note]]:
    """NaN where the outcome is not known: a blank, or a value that training never had, such as 'pending'.

    `question` is a dataset's, with its blanks filled in.
    """
    name, table = question.target, new.typed
    if name not in table.frame or table.column(name).missing == len(table.frame):
        y = np.full(len(table.frame), np.nan)
    elif question.task == "regression":
        y = table.frame[name].to_numpy(dtype=float)
    elif not question.positive:
        y = np.where(table.frame[name].isna(), np.nan, resolve(table, question).y)
    else:
        counts = class_counts(training, name)
        classes = counts.index.difference(unknown_labels(counts)).tolist()
        y = np.where(rows_with(table, name, list(question.positive)), 1.0, np.nan)
        y[np.isnan(y) & rows_with(table, name, classes)] = 0
    if name not in table.frame or not (unknown := np.isnan(y)).any():
        return y, []
    cells = written_cells(new, name)
    is_blank = np.asarray(cells == "")
    # A column that is blank throughout has not been filled in yet, whatever a blank meant in training.
    if question.blank_means_no and not unknown.all():
        y = np.where(is_blank, 0.0, y)
    if not len(others := cells[unknown & ~is_blank]):
        return y, []
    labels = quoted(pd.unique(others)[:1000].tolist(), "or", most=4)
    text = f"In {name!r}, {labels} is no outcome of training, so it counts as not known ({count(len(others), 'row')})."
    return y, [Note("unknown-outcomes", text)]
