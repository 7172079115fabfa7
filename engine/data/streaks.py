"""Storms and fraud rings come by the day, and a random split shows a model the very days that it is tested on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..notes import Note, choose
from ..types import Floats, Ints
from .dataset import SPLIT_AT_RANDOM, Question
from .grouping import split_by
from .table import Table

# Each outcome must occur on this many days for a split of the days to have some of it on every side.
_LEAST_DAYS = 5


def keep_days_together(
    table: Table, question: Question, names: list[str], rows: Ints, y: Floats, is_free: bool
) -> tuple[Question, list[Note]]:
    """Turns a random split into one by days where the outcome `y` of the table's `rows` runs in streaks.

    Where the split is not `is_free` to be changed, or the days are too few, there is only a note.
    """
    if question.whole_days:
        if question.split != "group" or table.column(str(question.split_column)).kind != "date":
            text = "To keep whole days together, split by group on a column of dates."
            raise InputError(text, "no-split-column", choose("split_column"))
        return question, []
    is_by_date = question.split_column and table.column(question.split_column).kind == "date"
    for name in () if is_by_date or question.split == "time" else names:
        if table.column(name).kind != "date":
            continue
        days = pd.Series(y).groupby(table.frame[name].iloc[rows].dt.floor("D").to_numpy()).agg(["mean", "size"])
        if not _runs_in_streaks(days, y[table.frame[name].iloc[rows].notna()]):
            continue
        streaks, is_own = f"{question.target!r} runs in streaks by {name!r}", question.has_own_test_rows
        usable = len(days) if question.task == "regression" else min((days["mean"] > 0).sum(), (days["mean"] < 1).sum())
        if is_free and question.split == "stratified" and question.whole_days is None and usable >= _LEAST_DAYS:
            text = f"{streaks}, so each day stays on one side of every split, and the test is on days no model saw."
            notes = [] if is_own else [Note("split-by-day", text, SPLIT_AT_RANDOM)]
            return replace(question, split="group", split_column=name, whole_days=True), notes
        text = f"{streaks}, and this split tests on days that a model has seen. To test on new days, split by time."
        return question, [] if is_own else [Note("streaks", text, split_by("time", name))]
    return question, []


def _runs_in_streaks(days: pd.DataFrame, y: Floats) -> bool:
    """Whether days differ half as much again as they would if the day did not matter, and beyond all chance."""
    days = days[days["size"] > 1]
    if days.empty:
        return False
    # If the day did not matter, each would add about the variance of one row.
    spread = float(days["size"] @ (days["mean"] - y.mean()) ** 2)
    return bool(spread > y.var() * (1.5 * len(days) + 6 * np.sqrt(2 * len(days))))
