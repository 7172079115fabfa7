"""What there is to say about one row: its outcome, every model's score, and one model's reasons."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..evaluation.decisions import Decisions
from ..evaluation.reported_row import ReportedRow
from ..evaluation.thresholds import decision_of
from ..inspection.explainer import Explainer
from ..inspection.phrasing import cell_text
from ..inspection.reasons import RowExplanation, explain_row
from ..models.rules import amount_text
from ..training.result import Result
from ..wording import exact
from .rows import Row
from .state import AnalysisState

_REVIEWED = "sent to review"
_OUTCOMES = {
    (True, True): "caught",
    (True, False): "missed",
    (False, True): "a false alarm",
    (False, False): "rightly left alone",
}


@dataclass(frozen=True, eq=False)
class RowCard:
    """Scores are the final models', which the reasons add up to. The counts may use others: see `headline`."""

    state: AnalysisState
    result: Result
    row: Row

    @cached_property
    def threshold(self) -> float | None:
        return self.state.threshold(self.result)

    @cached_property
    def explainer(self) -> Explainer | None:
        """None where only the scores are known."""
        return None if self.result.model is None else Explainer(self.result, self.state.basis.table)

    @property
    def explanation(self) -> RowExplanation | None:
        if (explainer := self.explainer) is None:
            return None
        key = ("row", self.result.key, self.row.key)
        return self.result.dataset.cache.get(key, lambda: explain_row(explainer, self.row.frame))

    @property
    def headline(self) -> str:
        result, score = self.result, self._score(self.result)
        sentences = [f"It has {outcome}."] if (outcome := self._outcome) else []
        if np.isnan(score):
            return " ".join([*sentences, f"{result.name} has no score for it."])
        sentences.append(f"{result.name} {self.verdict(score, is_real=True)}.")
        if self._is_trained_on(result):
            sentences.append("It was trained on this row.")
            if not np.isnan(unseen := self._judged_score(result)):
                sentences.append(f"Fitted without it, as for the counts, it {self.verdict(unseen, is_real=True)}.")
        return " ".join(sentences)

    def verdict(self, score: float, is_real: bool = False) -> str:
        """'scores it 0.31, above the threshold 0.2: flagged'. Of the real row it can say 'caught'."""
        if self.threshold is None:
            return f"predicts {amount_text(score, digits=4)}"
        is_flagged = bool(score > self.threshold)
        word = self._decision(self.result, score)
        if is_real and self._actual is not None and word != _REVIEWED:
            word = _OUTCOMES[self._actual == 1, is_flagged]
        side = "above" if is_flagged else "not above"
        return f"scores it {_beside(score, self.threshold)}, {side} the threshold {exact(self.threshold)}: {word}"

    @property
    def scores(self) -> pd.DataFrame:
        """Text, with a line for each model that can score the row."""
        lines = []
        for result in self.state.results:
            score, threshold = self._score(result), self.state.threshold(result)
            if np.isnan(score):
                continue
            line = {"Model": result.name, "Prediction" if threshold is None else "Score": _beside(score, threshold)}
            if threshold is not None:
                line |= {"Threshold": exact(threshold), "Decision": self._decision(result, score)}
            if self._is_trained_on(result) and not np.isnan(unseen := self._judged_score(result)):
                line["Fitted without it"] = _beside(unseen, threshold)
            lines.append(line)
        return pd.DataFrame(lines).fillna("")

    @property
    def cells(self) -> dict[str, str]:
        table = self.state.basis.table
        return {str(name): cell_text(table.column(str(name)), cells.iloc[0]) for name, cells in self.row.frame.items()}

    @property
    def is_reported(self) -> bool:
        return self._reported in self.state.decisions.reported_rows

    def reported(self, decisions: Decisions, is_wanted: bool) -> Decisions:
        others = tuple(row for row in decisions.reported_rows if row != self._reported)
        return replace(decisions, reported_rows=(*others, self._reported) if is_wanted else others)

    @cached_property
    def _reported(self) -> ReportedRow:
        dataset, frame = self.result.dataset, self.row.frame
        names = (*dataset.columns, dataset.question.target)
        cells = {name: _plain(frame[name].iloc[0]) for name in names if name in frame}
        return ReportedRow(self.result.key, self.row.title, cells, self.row.position)

    @property
    def _actual(self) -> float | None:
        return None if self.row.position is None else float(self.result.dataset.y[self.row.position])

    @property
    def _outcome(self) -> str | None:
        """A row from outside the dataset has only what its cell says."""
        dataset, frame = self.result.dataset, self.row.frame
        column = self.state.basis.table.column(dataset.question.target)
        if self._actual is not None and dataset.task == "classification":
            return dataset.positive_name if self._actual else dataset.negative_name
        cell = frame[column.name].iloc[0] if column.name in frame else None
        return None if pd.isna(cell) else f"{column.name} = {cell_text(column, cell)}"

    def _decision(self, result: Result, score: float) -> str:
        decision = decision_of(self.state.evaluation, self.state.evaluation.model(result.name))
        if decision.threshold is not None and score > decision.threshold.value:
            return "flagged"
        return _REVIEWED if decision.review is not None and score > decision.review.value else "not flagged"

    def _score(self, result: Result) -> float:
        frame, column = self.row.frame, result.variant.column
        if result.model is not None and set(result.dataset.columns) <= set(frame.columns):
            explainer = Explainer(result, self.state.basis.table)
            return float(explainer.score(explainer.encode(frame))[0])
        if column is not None and column in frame and frame[column].notna().all():
            return float(result.score(frame)[0])
        return self._judged_score(result)

    def _judged_score(self, result: Result) -> float:
        return np.nan if self.row.position is None else float(result.run.scores[self.row.position])

    def _is_trained_on(self, result: Result) -> bool:
        position = self.row.position
        return position is not None and result.model is not None and bool((result.fitted_rows == position).any())


def reported_cards(state: AnalysisState) -> list[RowCard]:
    """Those that the user put in the report, and whose model is still there."""
    results, table, cards = {result.key: result for result in state.results}, state.basis.table, []
    for row in state.decisions.reported_rows:
        if (result := results.get(row.key)) is not None and result.model is not None:
            frame = Explainer(result, table).edited(table.frame[list(row.cells)].head(1), row.cells)
            cards.append(RowCard(state, result, Row(row.title, frame, row.position)))
    return cards


def _plain(cell: Any) -> float | str | None:
    if pd.isna(cell):
        return None
    return cell.isoformat() if isinstance(cell, pd.Timestamp) else cell if isinstance(cell, str) else float(cell)


def _beside(score: float, threshold: float | None) -> str:
    """With as many digits as it takes to show on which side of the threshold it lies."""
    if threshold is None:
        return amount_text(score, digits=4)
    digits = next(size for size in range(3, 18) if (float(f"{score:.{size}g}") > threshold) == (score > threshold))
    return amount_text(score, digits=digits)
