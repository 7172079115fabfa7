"""The table's rows that fall in one cell of the confusion matrix."""

import numpy as np
import pandas as pd

from ..evaluation.counts import CELLS, Cell, cell_of
from ..training.result import Result
from ..types import Part
from .tables import free_name


def rows_in_cell(
    frame: pd.DataFrame, result: Result, part: Part, threshold: float, cell: Cell, most: int
) -> tuple[pd.DataFrame, int]:
    """Up to `most` rows, highest score first, and how many there are. `row` counts the data rows from 0."""
    scored = result.scored(part)
    inside = np.flatnonzero(cell_of(scored.actual, scored.scores, threshold) == CELLS.index(cell))
    shown = inside[np.argsort(-scored.scores[inside], kind="stable")[:most]]
    positions = result.dataset.rows[result.rows(part)[shown]]
    rows = frame.iloc[positions].reset_index(drop=True)
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].cat.remove_unused_categories()
    for name, values in (("score", scored.scores[shown]), ("row", positions)):
        rows.insert(0, free_name(name, rows.columns), values)
    return rows, len(inside)
