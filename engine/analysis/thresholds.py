"""Which model is in use, and at which threshold. Test rows play no part unless the user drags on them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ..data.dataset import Dataset
from ..errors import InputError
from ..evaluation.business import Terms, cost_with_interval, near_best_range
from ..evaluation.counts import count
from ..evaluation.decisions import Pin
from ..evaluation.guarantee import shortage
from ..evaluation.rules import RuleOutcome, ThresholdRule, apply_rule, parse_rule
from ..evaluation.scored import Scored
from ..training.result import Result
from ..types import Floats, Ints, Part
from ..wording import number
from .state import RESERVED_SHARE, Analysis

PART_NAMES = {"test": "test rows", "validation": "validation rows", "reserved": "reserved rows", "all": "all rows"}


@dataclass(frozen=True)
class Threshold:
    """`reason` is a plain phrase, and `rule` its spelling (None if set by hand).

    `shortfall` is a sentence when the rule's goal was not reached, and `note` one on what the rule assumes.
    A guaranteed threshold comes with the one that is merely `aimed` at the same goal, which shows its price.
    """

    value: float
    reason: str
    rule: str | None = None
    shortfall: str = ""
    note: str = ""
    aimed: float | None = None

    @property
    def reached(self) -> bool:
        return not self.shortfall


def chosen_result(analysis: Analysis) -> Result:
    """The user's pick, or else the best on validation scores."""
    results = analysis.results()
    if not results:
        raise InputError("No model has been fitted yet.")
    picked = [result for result in results if result.name == analysis.decisions.model]
    return picked[0] if picked else best_result(results)


def best_result(results: list[Result]) -> Result:
    """By ROC AUC on validation scores, or by squared error when a number is predicted."""

    def merit(result: Result) -> float:
        scored = result.scored("validation")
        if result.dataset.task == "regression":
            return -float(np.mean((scored.scores - scored.actual) ** 2))
        return float(np.nan_to_num(count(scored.actual, scored.scores).roc_auc))

    return max(results, key=lambda result: result.dataset.cache.get(("merit", result.key), lambda: merit(result)))


def threshold_of(analysis: Analysis, result: Result) -> Threshold:
    hand_set = analysis.decisions.by_hand.get(result.key)
    if hand_set is not None:
        return Threshold(hand_set.threshold, f"Set by hand on {PART_NAMES.get(hand_set.part, 'test rows')}")
    return threshold_by_rule(analysis, result, analysis.decisions.rule_for(result.name))


def threshold_by_rule(analysis: Analysis, result: Result, spelling: str) -> Threshold:
    rule = parse_rule(spelling)
    if rule.kind == "fixed":
        return Threshold(rule.goal, rule.title, spelling)
    if rule.is_guaranteed:
        return _guaranteed(analysis, result, rule, spelling)
    choice = _choice(analysis, result, rule, "validation")
    title, note = rule.title, "" if choice.shortfall else rule.note
    if rule.kind == "alerts":
        title += f" in {number(_terms(analysis, result).volume or 0)} {analysis.unit}"
    if rule.kind == "cost" and not rule.numbers and analysis.decisions.costs_in_force is None:
        note = "No costs were entered, so a miss and a false alarm count the same."
    reason = f"{'Nearest to: ' if choice.shortfall else ''}{title}, chosen on validation rows"
    return Threshold(choice.value, reason, spelling, choice.shortfall, note)


def _guaranteed(analysis: Analysis, result: Result, rule: ThresholdRule, spelling: str) -> Threshold:
    dataset = result.dataset
    if not len(dataset.reserved):
        usual = threshold_by_rule(analysis, result, _unguaranteed(rule))
        return Threshold(usual.value, f"{usual.reason}, not guaranteed", spelling, guarantee_shortfall(dataset, rule))
    choice = _choice(analysis, result, rule, "reserved")
    if choice.shortfall:
        return Threshold(choice.value, "The most cautious on reserved rows, not guaranteed", spelling, choice.shortfall)
    notes = []
    if dataset.groups is not None:
        notes.append("It counts one row from each group, so it holds for a typical row of a new group.")
    if dataset.times is not None:
        notes.append("It assumes no drift: later rows must behave like the reserved ones.")
    aimed = _choice(analysis, result, parse_rule(_unguaranteed(rule)), "reserved").value
    return Threshold(choice.value, f"{rule.title}, chosen on reserved rows", spelling, "", " ".join(notes), aimed)


def is_worth_reserving(dataset: Dataset, spelling: str) -> bool:
    """Whether the rule needs rows set aside, and those would be enough. Otherwise a refit would be for nothing."""
    rule = parse_rule(spelling)
    return (
        rule.is_guaranteed and not len(dataset.reserved) and not _shortage(dataset, dataset.train, rule, RESERVED_SHARE)
    )


def guarantee_shortfall(dataset: Dataset, rule: ThresholdRule) -> str:
    """Why a guaranteed rule cannot keep its promise, or ''. That follows from the labels, before any fit."""
    if len(dataset.reserved):
        return _shortage(dataset, dataset.reserved, rule)
    too_few = _shortage(dataset, dataset.train, rule, RESERVED_SHARE)
    return too_few or "No rows are set aside for a guarantee; choose the rule again."


def _shortage(dataset: Dataset, rows: Ints, rule: ThresholdRule, share: float = 1.0) -> str:
    labels, groups = dataset.y[rows], None if dataset.groups is None else dataset.groups[rows]
    return shortage(rule, Scored(labels, labels, groups), share)


def _unguaranteed(rule: ThresholdRule) -> str:
    """The spelling of the rule that merely aims at a guaranteed rule's goal."""
    return f"{rule.kind.removeprefix('guaranteed-')}:{rule.goal!r}"


def live_pins(analysis: Analysis) -> list[tuple[Result, Pin]]:
    """The pins whose model still has the scores that it was pinned with."""
    by_key = {result.key: result for result in reversed(analysis.results())}
    return [(by_key[pin.key], pin) for pin in analysis.decisions.pins if pin.key in by_key]


def near_best(analysis: Analysis, result: Result) -> tuple[float, float]:
    """The range of thresholds that cost about as little as the best, on validation rows."""
    terms, column = _terms(analysis, result), amount_column(analysis)
    return result.dataset.cache.get(
        ("near best", result.key, terms),
        lambda: near_best_range(result.scored("validation"), terms, amounts_of(column, result, "validation")),
    )


def cost_on_test_rows(analysis: Analysis, result: Result, threshold: float) -> tuple[float, float, float]:
    """The total cost in use, as the test rows show it, and the ends of its interval."""
    amounts = amounts_of(amount_column(analysis), result, "test")
    return cost_with_interval(result.scored("test"), threshold, analysis.decisions.terms, amounts)


def amount_column(analysis: Analysis) -> pd.Series | None:
    """The column that prices a miss, provided that the table still has it as numbers."""
    column = None if analysis.table is None else analysis.table.frame.get(analysis.decisions.terms.costs.amount_column)
    return column if column is not None and is_numeric_dtype(column) else None


def amounts_of(column: pd.Series | None, result: Result, part: Part) -> Floats | None:
    """Each row's amount, where a blank counts as 0."""
    if column is None:
        return None
    amounts = column.to_numpy(dtype=float)[result.dataset.rows[result.rows(part)]]
    return np.where(np.isfinite(amounts), amounts, 0.0)


def _terms(analysis: Analysis, result: Result) -> Terms:
    """Without a volume, a budget of N alerts is for as many rows as the test has."""
    terms = analysis.decisions.terms
    return Terms(terms.costs, terms.base_rate, terms.volume or len(result.dataset.test))


def _choice(analysis: Analysis, result: Result, rule: ThresholdRule, part: Part) -> RuleOutcome:
    terms, seed = _terms(analysis, result), result.dataset.question.seed
    return result.dataset.cache.get(
        ("threshold", result.key, rule, part, terms),
        lambda: apply_rule(rule, result.scored(part), terms, amounts_of(amount_column(analysis), result, part), seed),
    )
