"""Scores a file of new rows with a fitted model, at the threshold in force."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from ..data.features import feature_frame
from ..data.new_rows import NewRows, read_new_rows
from ..data.source import ReadOptions, Source
from ..data.table import Table
from ..errors import InputError
from ..evaluation import calibration
from ..evaluation.business import zone_of
from ..evaluation.thresholds import decision_of
from ..evaluation.zones import ZONES
from ..notes import Note
from ..training.result import Result
from ..training.run import Run
from ..types import Floats
from ..wording import count, free_name
from .state import AnalysisState

SPREAD = 2000


@dataclass(frozen=True, eq=False)
class ScoredFile:
    """`rows` has the file's own cells, then `score`, and for classes `flagged`, any `decision` and any reasons.

    `flagged` counts the flagged rows. `reading` says how the file was written, so that the answer can be written alike.
    `added` names the columns that are not the file's, the score first.
    """

    rows: pd.DataFrame
    flagged: int | None
    notes: tuple[Note, ...]
    reading: ReadOptions
    added: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Scorer:
    """All that scoring new rows takes. They are read like the training `table`, and need its `columns`."""

    name: str
    table: Table
    columns: tuple[str, ...]
    run: Run
    threshold: float | None
    review: float | None = None

    @classmethod
    def of(cls, state: AnalysisState, result: Result) -> "Scorer":
        if result.variant.is_external and result.run.external is None:
            text = f"Only the scores of {result.name} were saved, not its estimator, so it cannot score new rows."
            raise InputError(text, "not-saved")
        columns = result.dataset.columns if result.variant.column is None else (result.variant.column,)
        return cls(
            result.name, state.basis.table, columns, result.run, state.threshold(result), review_in_force(state, result)
        )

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


def review_in_force(state: AnalysisState, result: Result) -> float | None:
    review = decision_of(state.own_evaluation, state.own_evaluation.model(result.name)).review
    return None if review is None else review.value


def why_not_at_base_rate(state: AnalysisState, result: Result) -> str:
    """Why this model's scores cannot be brought to the base rate in use, or ''."""
    if state.decisions.base_rate is None or state.own_evaluation.task == "regression":
        return "No base rate in use is set. Set one on the Costs tab, or when the analysis is run."
    if not result.is_corrected and (result.variant.sampling.is_active or not result.run.is_probability):
        return f"The scores of {result.name} are not probabilities at a known base rate. Calibrate them first."
    return ""


def _to_base_rate(state: AnalysisState, result: Result) -> Callable[[Floats], Floats]:
    if why := why_not_at_base_rate(state, result):
        raise InputError(why)
    assert state.decisions.base_rate is not None
    learned = state.own_evaluation.sets[state.own_evaluation.roles.choosing]
    seen = float(np.average(learned.actual, weights=learned.weights))
    return partial(calibration.at_base_rate, seen=seen, wanted=state.decisions.base_rate)


def score_file(
    state: AnalysisState, result: Result, source: Source, reasons: int = 0, *, at_base_rate: bool = False
) -> ScoredFile:
    """`at_base_rate` adds `score_at_base_rate`. `score` stays, since it is what the thresholds apply to."""
    scorer, rescale = Scorer.of(state, result), _to_base_rate(state, result) if at_base_rate else None
    table, rows = scorer.read(source)
    own = len(rows.columns)
    rows[free_name("score", rows.columns)] = scores = scorer.score(table)
    flagged = None
    if scorer.threshold is not None:
        rows[free_name("flagged", rows.columns)] = (scores > scorer.threshold).astype(int)
        flagged = int((scores > scorer.threshold).sum())
        if scorer.review is not None:
            rows[free_name("decision", rows.columns)] = np.array(ZONES)[
                zone_of(scores, scorer.threshold, scorer.review)
            ]
    if rescale is not None:
        rows[free_name("score_at_base_rate", rows.columns)] = rescale(scores)
    if reasons:
        # Imported here because it brings in the compiler, which scoring alone may not need.
        from ..inspection.explainer import Explainer
        from ..inspection.reasons import reason_columns

        texts = reason_columns(Explainer(result, scorer.table), table.frame, scorer.threshold, reasons)
        for name in texts:
            rows[free_name(str(name), rows.columns)] = texts[name].to_numpy()
    return ScoredFile(rows, flagged, table.notes, table.reading, tuple(rows.columns[own:]))
