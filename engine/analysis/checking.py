"""What a file of new rows says about a model, whose fit and threshold stay as they are."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.source import Source
from ..errors import InputError
from ..evaluation import thresholds
from ..evaluation.evaluation import Candidate, Evaluation
from ..evaluation.figures import Estimate
from ..evaluation.gauges import WITHOUT_OUTCOMES, measure_rows
from ..evaluation.holding import Goal, Holding, compare_measures
from ..evaluation.scored import Scored
from ..evaluation.shift import Shift, Values, measure_shift
from ..evaluation.spelling import parse_rule
from ..evaluation.thresholds import Threshold
from ..notes import Note
from ..training.result import Result
from ..types import Floats
from ..wording import count, listing
from .batches import Batch, batch_of, scorer_of
from .caveats import outcome_bias, trained_on
from .new_files import new_file, with_file
from .shifted_columns import ColumnShift, column_shifts
from .state import AnalysisState, NewFile

# Of a false alarm about the scores.
_RISK = 0.004
_CAVEATS = ("outcomes-follow-flags", "copied-rows", "unknown-outcomes", "no-weights", "no-weight", "no-groups")


@dataclass(frozen=True, eq=False)
class Check:
    """One model on one file, beside the judging rows of `evaluation`. `scored` has NaN for outcomes not known."""

    evaluation: Evaluation
    batch: Batch
    model: Candidate
    threshold: Threshold | None
    scored: Scored
    holding: Holding
    scores: Shift
    columns: list[ColumnShift]
    notes: tuple[Note, ...]

    @property
    def shifted(self) -> list[ColumnShift]:
        """Those that matter most to the model first."""
        return [column for column in self.columns if column.is_shifted]

    @property
    def have_scores_shifted(self) -> bool:
        return self.scores.is_real(_RISK)

    @property
    def has_drifted(self) -> bool:
        moved = any(each.is_real for name, each in self.holding.movements.items() if name in WITHOUT_OUTCOMES)
        return moved or self.have_scores_shifted or bool(self.shifted)

    @property
    def is_alarming(self) -> bool:
        return self.has_drifted or bool(self.holding.worse)

    @property
    def chose_threshold(self) -> bool:
        return self.threshold is not None and self.threshold.part == self.batch.name

    @property
    def caveats(self) -> list[Note]:
        """The notes that bear on the verdict. The others are about single columns, and quote their cells."""
        return [note for note in self.notes if note.code in _CAVEATS]

    @property
    def score_name(self) -> str:
        return "predictions" if self.threshold is None else "scores"

    @property
    def verdict(self) -> str:
        if not self.chose_threshold:
            return self.holding.sentence
        lead = self.holding.movements[self.holding.lead]
        return (
            f"{lead.gauge.title} is {lead.gauge.said(lead.now.value)} here. These rows chose the threshold, "
            "so only later ones can judge it."
        )

    @property
    def on_drift(self) -> str:
        change = "have shifted" if self.have_scores_shifted else "show no clear shift"
        names = [column.name for column in self.shifted]
        columns = "No column has clearly shifted."
        if names:
            columns = f"{count(len(names), 'column has', 'columns have')} shifted: {listing(names, most=4)}."
        # Luck alone gives a few rows a large PSI.
        psi = f" (PSI {self.scores.psi:.2f})" * (self.have_scores_shifted or len(self.batch.y) >= 100)
        return f"The {self.score_name} {change}{psi}. {columns}"

    @property
    def on_rows(self) -> str:
        subject, rows, known = self.evaluation.subject, len(self.batch.y), len(self.batch.known)
        total = count(rows, "row", subject.unit)
        text = f"{self.model.name} scores {total}"
        if self.threshold is not None:
            flagged = int((self.scored.scores > self.threshold.value).sum())
            text = f"{self.model.name} flags {flagged:,} of {total}"
            if (review := thresholds.review_of(self.evaluation, self.model)) is not None:
                text += f" and sends {int((self.scored.scores > review.value).sum()) - flagged:,} to review"
        if not known:
            return f"{text}. None has a known {subject.target!r}, so how well it does cannot be told yet."
        if self.threshold is not None:
            text += f". In all, {count(int(np.nansum(self.batch.y)), 'has', 'have')} {subject.positive_name}"
        waiting = f" The outcome of {rows - known:,} is not known yet, so they do not judge it." * (known < rows)
        weighted = " These are rows; the rates count each by its weight." * (self.batch.weights is not None)
        return f"{text}.{waiting}{weighted}"


def check_file(state: AnalysisState, file: NewFile, result: Result) -> Check:
    evaluation, batch = state.own_evaluation, batch_of(state, file)
    model = evaluation.model(result.name)
    threshold = thresholds.decision_of(evaluation, model).threshold
    scored, amounts = scored_rows(state, batch, result)
    now = measure_rows(scored, None if threshold is None else threshold.value, evaluation.decisions, amounts)
    notes = [*trained_on(state, batch, result), *batch.notes]
    if threshold is not None and (bias := outcome_bias(scored, threshold.value)):
        now, notes = {name: now[name] for name in now.keys() & {"alert_rate", "precision"}}, [bias, *notes]
    rule = parse_rule(evaluation.decisions.rule_for(model.name))
    # A threshold chosen again on a file still serves the rule's goal. One dragged on the analysis's own rows has none.
    follows_rule = threshold and threshold.reached and (threshold.rule or threshold.part not in evaluation.sets)
    goal = Goal.of(rule, thresholds.terms_of(evaluation).volume or 1) if follows_rule else None
    holding = compare_measures(measures_before(evaluation, model, threshold), now, goal, rule.kind == "cost")

    def shifts() -> tuple[Shift, list[ColumnShift]]:
        old, new = (
            Values(pd.Series(each.scores), each.weights, each.groups) for each in (evaluation.scored(model), scored)
        )
        return measure_shift(old, new), column_shifts(scorer_of(state, result), result.dataset, batch)

    scores, columns = batch.cache.get(("shifts", result.key), shifts)
    return Check(evaluation, batch, model, threshold, scored, holding, scores, columns, tuple(notes))


def scored_rows(state: AnalysisState, batch: Batch, result: Result) -> tuple[Scored, Floats | None]:
    """All rows that count, with the amounts that their costs are a share of."""
    rows, amount = (
        batch.predictions(state, [result], np.arange(len(batch.y))),
        thresholds.amount_column(state.own_evaluation),
    )
    if amount is not None and not rows.has_numbers(amount) and len(batch.known):
        raise InputError(f"{batch.name} lacks the column {amount!r}, which the costs need.", "missing-columns")
    is_probability = result.run.is_probability or result.is_corrected
    scored = Scored(rows.actual, rows.scores[result.key], rows.groups, is_probability, rows.weights)
    return scored, rows.amounts(amount, result.key)


def measures_before(evaluation: Evaluation, model: Candidate, threshold: Threshold | None) -> dict[str, Estimate]:
    part, value, decisions = (
        evaluation.roles.judging,
        None if threshold is None else threshold.value,
        evaluation.decisions,
    )

    def measure() -> dict[str, Estimate]:
        scored, amounts = evaluation.scored(model), thresholds.amounts_of(evaluation, model, part)
        # Where these rows chose the threshold, their own counts would set the bar too high.
        fair = vars(expectation) if (expectation := threshold and thresholds.expectation_of(evaluation, model)) else {}
        found = measure_rows(scored, value, decisions, amounts)
        return found | {name: estimate for name, estimate in fair.items() if np.isfinite(estimate.value)}

    terms = decisions.terms, decisions.costs_in_force
    return evaluation.remember(model, part, ("before new rows", threshold, terms), measure)


def check_sources(state: AnalysisState, sources: Sequence[Source], model: str | None) -> tuple[AnalysisState, Check]:
    """The state with these files added, and the check of the last. The others give a trend, and must be readable."""
    result = state.result(model)
    for source in sources:
        state = with_file(state, new_file(source))
        scored_rows(state, batch_of(state, state.new_files[-1]), result)
    return state, check_file(state, state.new_files[-1], result)
