"""Choosing a threshold by a rule."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..data.identifiers import group_codes
from ..errors import InputError
from ..types import Bools, Floats
from ..wording import count, percent
from .business import Costs, Terms, missed_amounts
from .counts import Confusion, Ranking
from .guarantee import guaranteed_cut, shortage
from .scored import Scored
from .spelling import ThresholdRule, parse_rule

__all__ = ["RuleOutcome", "ThresholdRule", "apply_rule", "choose_threshold", "parse_rule"]

# Rescaling to another base rate must not make a goal that is met exactly look missed.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class RuleOutcome:
    """A threshold. Where the goal is out of reach it is the nearest one, and `shortfall` says so."""

    value: float
    shortfall: str = ""


def choose_threshold(
    actual: ArrayLike,
    scores: ArrayLike,
    rule: str | float = "youden",
    *,
    costs: Costs | None = None,
    amounts: ArrayLike | None = None,
    base_rate: float | None = None,
    volume: float | None = None,
    groups: ArrayLike | None = None,
    seed: int = 0,
) -> float:
    """The threshold that `rule` picks on these rows; flag a row when its score is above it.

    `actual` holds 0 and 1. `amounts` adds each row's own amount to the cost of missing it. `base_rate` and
    `volume` describe the rows expected in use. A guaranteed rule needs rows that the model never trained on,
    draws one from each of the `groups`, and raises `InputError` if they are too few. Any other goal that is
    out of reach gives a warning and the nearest threshold.
    """
    parsed = parse_rule(rule)
    if set(pd.unique(np.ravel(actual))) != {0, 1}:
        raise InputError("The labels must be 0 and 1, with at least one of each, such as y == 'fraud'.")
    labels = _numbers(actual, "labels")
    if costs is not None and not isinstance(costs, Costs):
        raise InputError(f"The costs must be given like Costs(fp=1, fn=10), not as {costs!r}.")
    if groups is not None and np.ndim(groups) != 1:
        raise InputError("The groups must be one column, with a value for each row.")
    group_of = None if groups is None else group_codes(pd.Series(groups))
    scored = Scored(labels, _numbers(scores, "scores"), group_of)
    row_amounts = None if amounts is None else _numbers(amounts, "amounts")
    if any(len(values) != len(labels) for values in (scored.scores, group_of, row_amounts) if values is not None):
        raise InputError(f"There are {count(len(labels), 'label')}; scores, amounts and groups must be as many.")
    choice = apply_rule(parsed, scored, Terms(costs or Costs(), base_rate, volume), row_amounts, seed)
    if choice.shortfall and parsed.is_guaranteed:
        raise InputError(choice.shortfall)
    if choice.shortfall:
        warnings.warn(choice.shortfall, stacklevel=2)
    return choice.value


def _numbers(values: ArrayLike, name: str) -> Floats:
    problem = InputError(f"The {name} must be one column of finite numbers.")
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise problem from None
    if numbers.ndim != 1 or not np.isfinite(numbers).all():
        raise problem
    return numbers


def apply_rule(
    rule: ThresholdRule, scored: Scored, terms: Terms, amounts: Floats | None = None, seed: int = 0
) -> RuleOutcome:
    """Among equally good thresholds, the one that flags the fewest rows."""
    if rule.kind == "fixed":
        return RuleOutcome(rule.goal)
    ranking = Ranking(scored.actual, scored.scores)
    counts = ranking.counts()
    if rule.is_guaranteed:
        return RuleOutcome(counts.threshold(guaranteed_cut(rule, scored, counts, seed)), shortage(rule, scored))
    if not counts.tp[0] or not counts.fp[0]:
        return RuleOutcome(counts.threshold(len(counts.levels)), "The rows hold one class only, so nobody is flagged.")
    if rule.kind == "cost":
        if rule.numbers:
            terms = replace(terms, costs=Costs(fp=rule.numbers[0], fn=rule.numbers[1]))
        return RuleOutcome(counts.threshold(_last_best(-terms.cost(counts.curve, missed_amounts(ranking, amounts)))))
    cut, shortfall = _cut(rule, terms.in_use(counts.curve))
    return RuleOutcome(counts.threshold(cut), shortfall)


def _cut(rule: ThresholdRule, curve: Confusion) -> tuple[int, str]:
    match rule.kind:
        case "youden":
            return _last_best(curve.recall - curve.fpr), ""
        case "corner":
            return _last_best(-np.hypot(curve.fnr, curve.fpr)), ""
        case "f1" | "fbeta":
            return _last_best(curve.fbeta(rule.goal if rule.numbers else 1)), ""
        case "mcc":
            return _last_best(np.nan_to_num(curve.mcc)), ""
        case "recall":
            return int(np.flatnonzero(curve.recall >= rule.goal - _ROUNDING)[-1]), ""
        case "precision":
            return _precise_enough(curve, rule.goal)
        case "fpr":
            cut = _most_found(curve, curve.fpr <= rule.goal + _ROUNDING)
            return cut, "" if curve.tp[cut] else "No threshold within this limit finds anything, so nobody is flagged."
        case _:
            return _within_budget(curve, rule.goal / curve.total[0] if rule.kind == "alerts" else rule.goal)


def _precise_enough(curve: Confusion, goal: float) -> tuple[int, str]:
    best = np.nanmax(curve.precision)
    cut = _most_found(curve, curve.precision >= min(goal, best) - _ROUNDING)
    if best >= goal - _ROUNDING:
        return cut, ""
    return cut, f"No threshold reaches a precision of {percent(goal)}; the nearest gives {percent(best)}."


def _within_budget(curve: Confusion, share: float) -> tuple[int, str]:
    cut = int(np.argmax(curve.alert_rate <= share + _ROUNDING))
    if curve.flagged[cut] or not share:
        return cut, ""
    least = percent(curve.alert_rate[cut - 1])
    return cut, f"The highest score alone flags {least} of the rows, which is over the budget, so nobody is flagged."


def _most_found(curve: Confusion, allowed: Bools) -> int:
    return _last_best(np.where(allowed, curve.tp, -1.0))


def _last_best(merit: Floats) -> int:
    best = np.nanmax(merit)
    return int(np.flatnonzero(merit >= best - _ROUNDING * abs(best))[-1])
