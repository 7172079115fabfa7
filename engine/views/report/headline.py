"""The decision that a report leads with, in plain words."""

import math
from dataclasses import dataclass

from ...evaluation import thresholds
from ...evaluation.comparison import MEASURES
from ...evaluation.counts import Confusion
from ...evaluation.evaluation import Candidate, Evaluation
from ...evaluation.intervals import rate_intervals
from ...evaluation.ranking import performance
from ...wording import exact, number, percent, whole


@dataclass(frozen=True)
class Fact:
    name: str
    figure: str
    detail: str
    interval: str


@dataclass(frozen=True)
class Headline:
    title: str
    summary: str
    facts: list[Fact]
    warnings: list[str]


def describe_decision(evaluation: Evaluation) -> Headline:
    decision = thresholds.decision_of(evaluation)
    model, threshold = decision.model, decision.threshold
    if threshold is None:
        return _prediction(evaluation, model)
    scored = evaluation.scored(model)
    seen = scored.counts().at(threshold.value)
    intervals = rate_intervals(scored, threshold.value)

    def fact(name: str, rows: float, rate: str, of: str) -> Fact:
        low, high = intervals[rate]
        if math.isnan(low):
            return Fact(name, f"{whole(rows)}", f"There are no {of}", "")
        share = f"{percent(getattr(seen, rate))} of {whole(seen.fraction(rate)[1])} {of}"
        return Fact(name, f"{whole(rows)}", share, f"{percent(low)} to {percent(high)}")

    facts = [
        fact("Catches", seen.tp, "recall", "positives"),
        fact("Misses", seen.fn, "fnr", "positives"),
        fact("False alarms", seen.fp, "fpr", "negatives"),
    ]
    if evaluation.decisions.costs_in_force is not None:
        facts.append(_cost(evaluation, model, threshold.value))
    summary = (
        f"{_tested_on(evaluation, model)}, {whole(seen.positives)} of them with "
        f"{evaluation.subject.positive_name}. {_alerts(seen, intervals['precision'])} Threshold: {threshold.reason}."
    )
    if (expectation := thresholds.expectation_of(evaluation, model)) is not None:
        summary = f"{expectation.sentence} {summary}"
    headline = f"Use {model.name}, and flag scores above {exact(threshold.value)}"
    return Headline(headline, summary, facts, _warnings(evaluation, threshold))


def _tested_on(evaluation: Evaluation, model: Candidate) -> str:
    """Nothing is known of which rows a model made elsewhere has seen."""
    unseen = "" if model.is_imported else " that it had never seen"
    rows = evaluation.judged
    if rows.folds is not None and not model.is_imported:
        unseen = ", each scored by a fit that had never seen it"
    weighted = "" if rows.weights is None else f", which by their weights stand for {whole(rows.weights.sum())}"
    return f"It was tested on {len(rows.actual):,} {evaluation.subject.unit}{unseen}{weighted}"


def _alerts(seen: Confusion, interval: tuple[float, float]) -> str:
    if not seen.flagged:
        return "It flags none."
    low, high = map(percent, interval)
    return f"It flags {whole(seen.flagged)}, and {percent(seen.precision)} of those alerts are right ({low} to {high})."


def _cost(evaluation: Evaluation, model: Candidate, threshold: float) -> Fact:
    terms, scored = evaluation.decisions.terms, evaluation.scored(model)
    total, *ends = thresholds.cost_of(evaluation, model, threshold)
    sign = -1 if total < 0 else 1
    low, high = sorted(sign * end for end in ends)
    rows = f"for {whole(terms.volume or scored.row_weights.sum())} {evaluation.subject.unit}"
    if terms.volume is not None:
        rows += " in use"
    if terms.base_rate is not None:
        rows += f" with {percent(terms.base_rate)} positive"
    return Fact(
        "Gains" if total < 0 else "Costs", number(sign * total, 3), rows, f"{number(low, 3)} to {number(high, 3)}"
    )


def _warnings(evaluation: Evaluation, threshold: thresholds.Threshold) -> list[str]:
    if threshold.shortfall:
        return [threshold.shortfall]
    if threshold.part == evaluation.roles.judging:
        return ["The threshold was set while looking at these same rows, so new rows may do a little worse."]
    return []


def _prediction(evaluation: Evaluation, model: Candidate) -> Headline:
    measured, target = performance(evaluation, model, evaluation.roles.judging), evaluation.subject.target
    details = {"mae": "the average miss", "rmse": "with large misses counting more", "r2": "of 1, for a perfect fit"}
    facts = []
    for measure, detail in details.items():
        value, low, high = measured.estimate(measure)
        ends = "" if math.isnan(low) else f"{number(low, 3)} to {number(high, 3)}"
        facts.append(Fact(MEASURES[measure].title, number(value, 3), detail, ends))
    return Headline(f"Use {model.name} to predict {target}", f"{_tested_on(evaluation, model)}.", facts, [])
