"""Single rows to look at: by their place in the table, by an identifier, or as the model's worst mistake."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..data.new_rows import read_new_rows
from ..data.source import Source
from ..data.table import Table
from ..evaluation.typed import readings
from ..training.result import Result
from ..types import Bools, Ints
from ..wording import shorten


@dataclass(frozen=True, eq=False)
class Row:
    """`frame` is one row, typed like the table. `position` is its place in the dataset, if it has one."""

    title: str
    frame: pd.DataFrame
    position: int | None = None

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(repr((self.title, self.frame.to_numpy(dtype=object).tolist())).encode()).hexdigest()[:16]


def table_row(table: Table, dataset: Dataset, number: int) -> Row:
    """`number` counts the table's rows from 0, as scores.csv does."""
    frame, found = table.frame.iloc[[number]], np.flatnonzero(dataset.rows == number)
    return Row(f"Row {number}{_name(frame, _identifier(table, dataset))}", frame, int(found[0]) if len(found) else None)


def file_row(table: Table, dataset: Dataset, columns: Sequence[str], source: Source, number: int) -> Row:
    """A row of a new file that has these `columns`, with its identifier and its outcome if it has those too."""
    identifier = _identifier(table, dataset)
    wanted = [name for name in (identifier, dataset.question.target) if name and name not in columns]
    frame = read_new_rows(source, table, columns, wanted).typed.frame.iloc[[number]]
    return Row(f"Row {number} of {source.name}{_name(frame, identifier)}", frame)


def find_rows(table: Table, dataset: Dataset, text: str) -> Ints:
    """The rows with this value in a column that is no predictor, and the row with this number.

    If there are none, those where such a column holds the text.
    """
    text, names = text.strip().casefold(), _other_columns(table, dataset)
    numbered = [int(text)] if text.isdecimal() and len(text) < 12 and int(text) < len(table.frame) else []
    for is_whole in (True, False):
        matches = [np.flatnonzero(_matches(table.frame[name], text, is_whole)) for name in names]
        if len(found := pd.unique(np.concatenate([*matches, numbered]).astype(int))):
            break
    return found


def worst_mistake(result: Result) -> int:
    """The number of the judged positive with the lowest score, or of the row with the largest error."""
    dataset, rows = result.dataset, result.rows("test")
    scores, actual = result.run.scores[rows], dataset.y[rows]
    badness = abs(scores - actual) if dataset.task == "regression" else np.where(actual == 1, -scores, -np.inf)
    return int(dataset.rows[rows[np.nanargmax(badness)]])


def _name(row: pd.DataFrame, identifier: str | None) -> str:
    if identifier is None or identifier not in row or pd.isna(cell := row[identifier].iloc[0]):
        return ""
    # An identifier is read out digit by digit, so it gets no thousands marks and no rounding.
    return f", {shorten(identifier)} {shorten(f'{cell:.0f}' if isinstance(cell, float) else str(cell), 48)}"


def _other_columns(table: Table, dataset: Dataset) -> list[str]:
    question = dataset.question
    used = {*dataset.columns, question.target, question.weight, *question.scores}
    return [column.name for column in table.columns if column.name not in used and column.kind != "date"]


def _identifier(table: Table, dataset: Dataset) -> str | None:
    """Of the labels and whole numbers that no model uses, the column that best tells the rows apart."""

    def best() -> str | None:
        some = table.frame[_other_columns(table, dataset)[:50]].head(5000)
        labels = [name for name in some if table.column(str(name)).kind != "number" or not (some[name] % 1).any()]
        distinct = some[labels].nunique()
        return str(distinct.idxmax()) if labels and distinct.max() > len(some) / 20 else None

    return dataset.cache.get("identifier", best)


def _matches(cells: pd.Series, text: str, is_whole: bool) -> Bools:
    if pd.api.types.is_numeric_dtype(cells):
        return cells.isin(readings(text)).to_numpy()
    words = cells.str.casefold()
    return (words == text if is_whole else words.str.contains(text, regex=False, na=False)).to_numpy(dtype=bool)
