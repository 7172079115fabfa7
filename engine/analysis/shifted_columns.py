"""The columns whose values have shifted in new rows, and how much each shift moves the model's scores."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..evaluation.shift import Shift, Values, measure_shift
from ..types import Floats, Ints
from .batches import Batch
from .scoring import Scorer

# Of a false alarm about any column.
RISK = 0.01
_TRIED_ROWS = 1000
_MOST_TRIED = 40


@dataclass(frozen=True, eq=False)
class ColumnShift:
    """`effect` is how far a row's score moves, on average, when this column alone is put back as it was spread.

    It is measured for the most shifted of those that have `is_shifted`, unless the scores came without their model.
    """

    name: str
    shift: Shift
    is_shifted: bool
    effect: float | None = None


def column_shifts(scorer: Scorer, dataset: Dataset, batch: Batch) -> list[ColumnShift]:
    """Shifted columns first, by their effect. Dates are left out, since later rows are bound to have later ones."""
    is_imported = scorer.run.model is None and scorer.run.external is None
    used = [name for name in (dataset.columns if is_imported else scorer.columns) if name in batch.table.frame]
    names = [name for name in used if scorer.table.column(name).kind in ("number", "category")]
    old, new = scorer.table.frame[names], batch.table.frame[names]
    old = old if len(dataset.rows) == len(old) else old.iloc[dataset.rows]
    new = new if len(batch.rows) == len(new) else new.iloc[batch.rows]
    columns = []
    for name in names:
        sides = Values(old[name], dataset.weights, dataset.groups), Values(new[name], batch.weights, batch.groups)
        shift = measure_shift(*sides)
        columns.append(ColumnShift(name, shift, shift.is_real(RISK / len(names))))
    columns.sort(key=lambda column: (not column.is_shifted, -column.shift.psi))
    if tried := [column for column in columns[:_MOST_TRIED] if column.is_shifted and not is_imported]:
        before = old.iloc[_drawn(len(old), dataset.weights)]
        rows = batch.table.frame.iloc[batch.rows[_drawn(len(new), batch.weights)]].reset_index(drop=True)
        scores = scorer.score(replace(batch.table, frame=rows))
        for at, column in enumerate(tried):
            altered = rows.copy()
            altered[column.name] = _put_back(rows[column.name], before[column.name])
            moves = scorer.score(replace(batch.table, frame=altered)) - scores
            columns[at] = replace(column, effect=float(np.abs(moves).mean()))
    return sorted(columns, key=lambda column: (not column.is_shifted, -(column.effect or 0)))


def _drawn(size: int, weights: Floats | None) -> Ints:
    chances = None if weights is None else weights / weights.sum()
    return np.random.default_rng(0).choice(
        size, _TRIED_ROWS, replace=weights is not None or size < _TRIED_ROWS, p=chances
    )


def _put_back(new: pd.Series, old: pd.Series) -> pd.api.extensions.ExtensionArray:
    """The old values, dealt to the new rows so as to change as little as can be: equal to equal, the rest in order."""
    codes = pd.factorize(np.concatenate([new.to_numpy(), old.to_numpy()]), sort=True, use_na_sentinel=False)[0]
    mine, theirs = (pd.Series(side) for side in np.split(codes, 2))
    keys = [side * len(side) + side.groupby(side).cumcount() for side in (mine, theirs)]
    order, dealt = (np.lexsort((own, own.isin(other))) for own, other in (keys, keys[::-1]))
    return old.array[dealt[np.argsort(order)]]
