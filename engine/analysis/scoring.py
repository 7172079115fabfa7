"""Scores a file of new rows with a fitted model, at the threshold in force."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.features import feature_frame
from ..data.new_rows import NewRows, read_new_rows
from ..data.source import ReadOptions, Source
from ..data.table import Table
from ..errors import InputError
from ..notes import Note
from ..training.result import Result
from ..training.run import Run
from ..types import Floats
from ..wording import count, free_name
from .state import AnalysisState

SPREAD = 2000


@dataclass(frozen=True, eq=False)
class ScoredFile:
    """`rows` has the file's own cells, then `score`, and for classes `flagged`, and any reasons.

    `flagged` counts the flagged rows. `reading` says how the file was written, so that the answer can be written alike.
    """

    rows: pd.DataFrame
    flagged: int | None
    notes: tuple[Note, ...]
    reading: ReadOptions


@dataclass(frozen=True, eq=False)
class Scorer:
    """All that scoring new rows takes. They are read like the training `table`, and need its `columns`."""

    name: str
    table: Table
    columns: tuple[str, ...]
    run: Run
    threshold: float | None

    @classmethod
    def of(cls, state: AnalysisState, result: Result) -> "Scorer":
        if result.variant.is_external and result.run.external is None:
            text = f"Only the scores of {result.name} were saved, not its estimator, so it cannot score new rows."
            raise InputError(text, "not-saved")
        columns = result.dataset.columns if result.variant.column is None else (result.variant.column,)
        return cls(result.name, state.basis.table, columns, result.run, state.threshold(result))

    def read(self, source: Source) -> NewRows:
        return read_new_rows(source, self.table, self.columns)

    def score(self, new: Table) -> Floats:
        if (external := self.run.external) is not None:
            return self.run.calibrated(external.score_table(new.frame, feature_frame(new, self.columns)))
        if self.run.model is None and (gaps := int(new.frame[self.columns[0]].isna().sum())):
            text = f"{new.name} has {count(gaps, 'row')} with no score in {self.columns[0]!r}. Fill or remove them."
            raise InputError(text)
        return self.run.score(feature_frame(new, self.columns))

    def without_rows(self) -> "Scorer":
        """Small enough to pass on. Each column keeps a spread of its values, sorted on its own, to compare with."""
        frame = self.table.frame
        places = np.linspace(0, len(frame) - 1, min(len(frame), SPREAD)).astype(int)
        spread = pd.DataFrame({name: frame[name].sort_values().iloc[places].array for name in self.columns})
        columns = [replace(self.table.column(name), missing=int(spread[name].isna().sum())) for name in self.columns]
        table = replace(self.table, frame=spread, columns=tuple(columns), notes=())
        external = self.run.external and self.run.external.without_rows()
        run = replace(self.run, raw=self.run.raw[:0], fitted_rows=self.run.fitted_rows[:0], nested=None)
        return replace(self, table=table, run=replace(run, external=external))


def score_file(state: AnalysisState, result: Result, source: Source, reasons: int = 0) -> ScoredFile:
    scorer = Scorer.of(state, result)
    table, rows = scorer.read(source)
    rows[free_name("score", rows.columns)] = scores = scorer.score(table)
    flagged = None
    if scorer.threshold is not None:
        rows[free_name("flagged", rows.columns)] = (scores > scorer.threshold).astype(int)
        flagged = int((scores > scorer.threshold).sum())
    if reasons:
        # Imported here because it brings in the compiler, which scoring alone may not need.
        from ..inspection.explainer import Explainer
        from ..inspection.reasons import reason_columns

        texts = reason_columns(Explainer(result, scorer.table), table.frame, scorer.threshold, reasons)
        for name in texts:
            rows[free_name(str(name), rows.columns)] = texts[name].to_numpy()
    return ScoredFile(rows, flagged, table.notes, table.reading)
