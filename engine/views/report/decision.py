"""The decision that a report leads with, in plain words."""

import math
from dataclasses import dataclass

from ...analysis import thresholds
from ...analysis.state import Analysis
from ...analysis.tables import performance
from ...evaluation.comparison import MEASURES
from ...evaluation.counts import Confusion, count
from ...evaluation.intervals import rate_intervals
from ...training.result import Result
from ...wording import exact, number, percent


@dataclass(frozen=True)
class Fact:
    name: str
    figure: str
    detail: str
    interval: str


@dataclass(frozen=True)
class Decision:
    headline: str
    summary: str
    facts: list[Fact]
    warnings: list[str]


def describe_decision(analysis: Analysis) -> Decision:
    result = thresholds.chosen_result(analysis)
    if result.dataset.task == "regression":
        return _prediction(analysis, result)
    threshold, scored = thresholds.threshold_of(analysis, result), result.scored("test")
    seen = count(scored.actual, scored.scores).at(threshold.value)
    intervals = rate_intervals(scored, threshold.value)

    def fact(name: str, rows: int, rate: str, of: str) -> Fact:
        low, high = intervals[rate]
        if math.isnan(low):
            return Fact(name, f"{rows:,}", f"There are no {of}", "")
        share = f"{percent(getattr(seen, rate))} of {seen.fraction(rate)[1]:,} {of}"
        return Fact(name, f"{rows:,}", share, f"{percent(low)} to {percent(high)}")

    facts = [
        fact("Catches", seen.tp, "recall", "positives"),
        fact("Misses", seen.fn, "fnr", "positives"),
        fact("False alarms", seen.fp, "fpr", "negatives"),
    ]
    if analysis.decisions.costs_in_force is not None:
        facts.append(_cost(analysis, result, threshold.value))
    summary = (
        f"{_tested_on(analysis, result)}, {seen.positives:,} of them with "
        f"{result.dataset.positive_name}. {_alerts(seen, intervals['precision'])} Threshold: {threshold.reason}."
    )
    headline = f"Use {result.name}, and flag scores above {exact(threshold.value)}"
    return Decision(headline, summary, facts, _warnings(analysis, result, threshold))


def _tested_on(analysis: Analysis, result: Result) -> str:
    """Nothing is known of which rows a model made elsewhere has seen."""
    unseen = "" if result.model is None else " that it had never seen"
    return f"It was tested on {len(result.dataset.test):,} {analysis.unit}{unseen}"


def _alerts(seen: Confusion, interval: tuple[float, float]) -> str:
    if not seen.flagged:
        return "It flags none."
    low, high = map(percent, interval)
    return f"It flags {seen.flagged:,}, and {percent(seen.precision)} of those alerts are right ({low} to {high})."


def _cost(analysis: Analysis, result: Result, threshold: float) -> Fact:
    terms, scored = analysis.decisions.terms, result.scored("test")
    total, *ends = thresholds.cost_on_test_rows(analysis, result, threshold)
    sign = -1 if total < 0 else 1
    low, high = sorted(sign * end for end in ends)
    rows = f"for {number(terms.volume or len(scored.actual))} {analysis.unit}"
    if terms.volume is not None:
        rows += " in use"
    if terms.base_rate is not None:
        rows += f" with {percent(terms.base_rate)} positive"
    return Fact(
        "Gains" if total < 0 else "Costs", number(sign * total, 3), rows, f"{number(low, 3)} to {number(high, 3)}"
    )


def _warnings(analysis: Analysis, result: Result, threshold: thresholds.Threshold) -> list[str]:
    if threshold.shortfall:
        return [threshold.shortfall]
    if threshold.rule is None and analysis.decisions.by_hand[result.key].part != "validation":
        return ["The threshold was set while looking at these same rows, so new rows may do a little worse."]
    return []


def _prediction(analysis: Analysis, result: Result) -> Decision:
    measured, target = performance(result, "test"), result.dataset.question.target
    details = {"mae": "the average miss", "rmse": "with large misses counting more", "r2": "of 1, for a perfect fit"}
    facts = []
    for measure, detail in details.items():
        value, low, high = measured.estimate(measure)
        ends = "" if math.isnan(low) else f"{number(low, 3)} to {number(high, 3)}"
        facts.append(Fact(MEASURES[measure].title, number(value, 3), detail, ends))
    return Decision(f"Use {result.name} to predict {target}", f"{_tested_on(analysis, result)}.", facts, [])
