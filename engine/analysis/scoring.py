"""Scores a file of new rows with a fitted model, at the threshold in force."""

from dataclasses import dataclass

import pandas as pd

from ..data.features import feature_frame
from ..data.new_rows import read_new_rows
from ..data.source import ReadOptions, Source
from ..errors import InputError
from ..notes import Note
from ..training.result import Result
from ..wording import count, free_name
from .state import AnalysisState


@dataclass(frozen=True, eq=False)
class ScoredFile:
    """`rows` has the file's own cells, then `score`, and for classes `flagged`. `flagged` counts those rows.

    `reading` says how the file was written, so that the answer can be written alike.
    """

    rows: pd.DataFrame
    flagged: int | None
    notes: tuple[Note, ...]
    reading: ReadOptions


def score_file(state: AnalysisState, result: Result, source: Source) -> ScoredFile:
    dataset, column = result.dataset, result.variant.column
    columns = dataset.columns if column is None else (column,)
    table, rows = read_new_rows(source, state.basis.table, columns)
    if column is not None and (gaps := int(table.frame[column].isna().sum())):
        raise InputError(f"{source.name} has {count(gaps, 'row')} with no score in {column!r}. Fill or remove them.")
    scores = result.score(feature_frame(table, columns))
    rows[free_name("score", rows.columns)] = scores
    if (threshold := state.threshold(result)) is None:
        return ScoredFile(rows, None, table.notes, table.reading)
    flagged = scores > threshold
    rows[free_name("flagged", rows.columns)] = flagged.astype(int)
    return ScoredFile(rows, int(flagged.sum()), table.notes, table.reading)
