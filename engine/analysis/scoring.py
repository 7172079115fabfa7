"""Scores a file of new rows with a fitted model, at the threshold in force."""

from dataclasses import dataclass

import pandas as pd

from ..data.features import feature_frame
from ..data.new_rows import read_new_rows
from ..data.source import ReadOptions, Source
from ..errors import InputError
from ..notes import Note
from ..training.result import Result
from ..wording import count
from .state import Analysis
from .tables import free_name
from .thresholds import threshold_of


@dataclass(frozen=True, eq=False)
class ScoredFile:
    """`rows` has the file's own cells, then `score`, and for classes `flagged`. `flagged` counts those rows.

    `reading` says how the file was written, so that the answer can be written alike.
    """

    rows: pd.DataFrame
    flagged: int | None
    notes: tuple[Note, ...]
    reading: ReadOptions


def score_file(analysis: Analysis, result: Result, source: Source) -> ScoredFile:
    assert analysis.table is not None
    dataset, column = result.dataset, result.variant.column
    columns = dataset.columns if column is None else (column,)
    table, rows = read_new_rows(source, analysis.table, columns)
    if column is not None and (gaps := int(table.frame[column].isna().sum())):
        raise InputError(f"{source.name} has {count(gaps, 'row')} with no score in {column!r}. Fill or remove them.")
    scores = result.score(feature_frame(table, columns))
    rows[free_name("score", rows.columns)] = scores
    if dataset.task == "regression":
        return ScoredFile(rows, None, table.notes, table.reading)
    flagged = scores > threshold_of(analysis, result).value
    rows[free_name("flagged", rows.columns)] = flagged.astype(int)
    return ScoredFile(rows, int(flagged.sum()), table.notes, table.reading)
