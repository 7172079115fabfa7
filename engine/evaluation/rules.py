"""Choosing a threshold by a rule."""

import warnings
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ..errors import InputError
from ..types import Floats
from .arrays import checked_numbers, checked_scores
from .business import Costs, Terms
from .cuts import Candidates, Cut
from .guarantee import guaranteed_cut, shortage
from .scored import Scored
from .spelling import ThresholdRule, parse_rule

__all__ = ["RuleOutcome", "ThresholdRule", "apply_rule", "candidates", "choose_threshold", "cut_by", "parse_rule"]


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
    weights: ArrayLike | None = None,
    seed: int = 0,
) -> float:
    """The threshold that `rule` picks on these rows; flag a row when its score is above it.

    Parameters
    ----------
    actual : array-like of 0 and 1
        What really happened.
    scores : array-like of float
        On any scale, higher for rows more likely to be positive. Use rows that the model never trained on.
    rule : str or float, default "youden"
        Such as "cost", "alerts:50", "alerts:5%", "recall:0.8", "precision:0.5", "fpr:0.05", "f1" or
        "guaranteed-recall:0.8". A number is a fixed threshold.
    costs : Costs, optional
        For the rule "cost". By default a miss and a false alarm cost the same.
    amounts : array-like of float, optional
        Each row's amount, of which `costs` charges a share: by default all of it, for a miss.
    base_rate, volume : float, optional
        The share of positives and the number of rows expected in use, if not as in these rows.
    groups : array-like, optional
        Joins rows that are not independent. A guaranteed rule draws one row from each group.
    weights : array-like of float, optional
        How much of the population each row stands for. Counts, and so a budget of alerts, are sums of weights.
    seed : int, default 0
        For the draw from each group.

    Returns
    -------
    float
        A short decimal between two neighbouring scores. Where the goal is out of reach it is the nearest
        threshold, and comes with a warning.

    Raises
    ------
    InputError
        If the input cannot be used, or a guarantee cannot be given: the rows are too few, or weigh unequally.

    Examples
    --------
    >>> from skewlens import choose_threshold
    >>> actual, scores = [0, 0, 1, 0, 1], [0.1, 0.2, 0.35, 0.6, 0.9]
    >>> choose_threshold(actual, scores, "recall:0.8")
    0.3
    >>> choose_threshold(actual, scores, "recall:0.8", weights=[1, 1, 1, 1, 9])
    0.8
    """
    parsed = parse_rule(rule)
    scored = checked_scores(actual, scores, groups, weights)
    if costs is not None and not isinstance(costs, Costs):
        raise InputError(f"The costs must be given like Costs(fp=1, fn=10), not as {costs!r}.")
    row_amounts = None if amounts is None else checked_numbers(amounts, "amounts", len(scored.actual))
    choice = apply_rule(parsed, scored, Terms(costs or Costs(), base_rate, volume), row_amounts, seed)
    if choice.shortfall and parsed.is_guaranteed:
        raise InputError(choice.shortfall)
    if choice.shortfall:
        warnings.warn(choice.shortfall, stacklevel=2)
    return choice.value


def apply_rule(
    rule: ThresholdRule, scored: Scored, terms: Terms, amounts: Floats | None = None, seed: int = 0
) -> RuleOutcome:
    """Among equally good thresholds, the one that flags the fewest rows."""
    if rule.entry.cut is None:
        return RuleOutcome(rule.goal)
    among = candidates(rule, scored, terms, amounts)
    if rule.is_guaranteed:
        cut = Cut(guaranteed_cut(rule, scored, among.counts, seed), shortage(rule, scored))
    else:
        cut = cut_by(rule, among)
    return RuleOutcome(among.counts.threshold(cut.position), cut.shortfall)


def candidates(rule: ThresholdRule, scored: Scored, terms: Terms, amounts: Floats | None = None) -> Candidates:
    return Candidates(scored.counts(), rule.own_terms(terms), None if amounts is None else scored.sums(amounts).curve)


def cut_by(rule: ThresholdRule, among: Candidates) -> Cut:
    """From the counts alone, so a guaranteed rule merely aims at its goal."""
    counts = among.counts
    if rule.entry.cut is None:
        return Cut(counts.cut(rule.goal))
    if not counts.tp[0] or not counts.fp[0]:
        return Cut(len(counts.levels), "The rows hold one class only, so nobody is flagged.")
    return rule.entry.cut(among, *rule.numbers)
