"""The decision that a report leads with, in plain words."""

import math
from dataclasses import dataclass

import numpy as np

from ...evaluation import thresholds
from ...evaluation.business import zone_of
from ...evaluation.comparison import MEASURES
from ...evaluation.counts import Confusion
from ...evaluation.evaluation import Candidate, Evaluation
from ...evaluation.intervals import positive_shares, rate_intervals
from ...evaluation.promise import against_promise
from ...evaluation.ranking import performance
from ...evaluation.zones import ZONES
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
    model, threshold, review = decision.model, decision.threshold, decision.review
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
    if review is not None:
        facts = _zones(evaluation, model, threshold.value, review.value)
    if evaluation.decisions.costs_in_force is not None:
        facts.append(_cost(evaluation, model, threshold.value, review.value if review else None))
    summary = (
        f"{_tested_on(evaluation, model)}, {whole(seen.positives)} of them with "
        f"{evaluation.subject.positive_name}. {_alerts(seen, intervals['precision'])} Threshold: {threshold.reason}."
    )
    if (expectation := thresholds.expectation_of(evaluation, model)) is not None:
        summary = f"{expectation.sentence} {summary}"
    headline = f"Use {model.name}, and flag scores above {exact(threshold.value)}"
    if review is not None:
        flags, reviews = exact(threshold.value), exact(review.value)
        headline = f"Use {model.name}: flag scores above {flags}, and review the rest above {reviews}"
        summary += f" Review threshold: {review.reason}."
    warnings = [text for each in (threshold, review) if each for text in _warnings(evaluation, model, each)]
    return Headline(headline, summary, facts, list(dict.fromkeys(warnings)))


def _zones(evaluation: Evaluation, model: Candidate, threshold: float, review: float) -> list[Fact]:
    """Each interval is that of the zone's share of positives."""
    zones, scored = thresholds.zones_of(evaluation, model, threshold, review), evaluation.scored(model)
    filled = [name for name, zone in zones.items() if zone.rows]
    segments = np.searchsorted([ZONES.index(name) for name in filled], zone_of(scored.scores, threshold, review))
    lows, highs = positive_shares(scored, segments)[1]
    facts = []
    for title, (name, zone) in zip(("Flags", "Sends to review", "Passes"), zones.items(), strict=True):
        detail, interval = evaluation.subject.unit, ""
        if zone.rows:
            detail += f", of which {whole(zone.positives)} positive ({percent(zone.positives / zone.rows)})"
            interval = " to ".join(percent(end[filled.index(name)]) for end in (lows, highs))
        if evaluation.decisions.costs_in_force is not None:
            detail += f"; {'gains' if zone.cost < 0 else 'costs'}\N{NO-BREAK SPACE}{number(abs(zone.cost), 3)}"
        facts.append(Fact(title, whole(zone.rows), detail, interval))
    return facts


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


def _cost(evaluation: Evaluation, model: Candidate, threshold: float, review: float | None) -> Fact:
    terms, scored = evaluation.decisions.terms, evaluation.scored(model)
    total, *ends = thresholds.cost_of(evaluation, model, threshold, review)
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


def _warnings(evaluation: Evaluation, model: Candidate, threshold: thresholds.Threshold) -> list[str]:
    if short := threshold.shortfall or against_promise(evaluation, model, threshold):
        return [short]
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
