"""What a rule should give on new rows, where its threshold was chosen on the only scores that there are."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..types import Floats, Ints
from ..wording import percent
from .bootstrap import resampled_weights
from .business import Terms
from .cuts import Candidates
from .design import TAIL
from .figures import Estimate
from .intervals import intervals_at_cuts, precision_in_use
from .rules import apply_rule, cut_by
from .scored import Scored
from .spelling import ThresholdRule


@dataclass(frozen=True)
class Expectation:
    """Recall and precision on rows that did not choose the threshold, the latter at the base rate in use."""

    recall: Estimate
    precision: Estimate

    @property
    def sentence(self) -> str:
        recall, precision = (_spelled(rate) for rate in (self.recall, self.precision))
        if math.isnan(self.precision.value):
            return "On rows that did not choose the threshold, this rule flags nobody."
        return (
            f"On rows that did not choose the threshold, this rule catches {recall} of the positives, "
            f"and {precision} of its alerts are right."
        )


def even_folds(scored: Scored, seed: int, count: int = 5) -> Ints:
    """For rows that came in no folds. Groups stay whole, and those with a positive are dealt out first."""
    unit_of = (
        np.arange(len(scored.actual)) if scored.groups is None else np.unique(scored.groups, return_inverse=True)[1]
    )
    has_positive = np.bincount(unit_of, scored.actual) > 0
    order = np.lexsort((np.random.default_rng(seed).random(len(has_positive)), ~has_positive))
    return np.argsort(order)[unit_of] % count


def expected(
    rule: ThresholdRule, scored: Scored, folds: Ints, terms: Terms, amounts: Floats | None = None, seed: int = 0
) -> Expectation:
    """Each fold is flagged at the threshold that the rule picks on the others, and the counts are pooled.

    That judges the rule. The threshold that it picks on all rows may lie elsewhere on a flat optimum, so each
    interval also reaches over what that very threshold shows.
    """
    terms = terms.for_rows(scored.counts())
    flags = np.zeros(len(folds))
    for fold in np.unique(folds):
        others = folds != fold
        chosen = apply_rule(rule, scored.take(others), terms, None if amounts is None else amounts[others], seed)
        flags[~others] = scored.scores[~others] > chosen.value
    pooled = _rates(replace(scored, scores=flags), 0.5, terms)
    final = _rates(scored, apply_rule(rule, scored, terms, amounts, seed).value, terms)
    return Expectation(
        *(
            Estimate(fair.value, float(np.fmin(fair.low, own.low)), float(np.fmax(fair.high, own.high)))
            for fair, own in zip(pooled, final, strict=True)
        )
    )


def threshold_range(
    rule: ThresholdRule, scored: Scored, terms: Terms, amounts: Floats | None = None, seed: int = 0
) -> tuple[float, float]:
    """How far the rule's threshold could move on other rows like these: the middle 95% of its bootstrap draws."""
    threshold, counts = apply_rule(rule, scored, terms, amounts, seed).value, scored.counts()
    if rule.entry.cut is None:
        return threshold, threshold
    terms = rule.own_terms(terms.for_rows(counts))
    cuts = []
    for weights in resampled_weights(scored):
        drawn = scored.ranking.counts(weights)
        if drawn.tp[0] and drawn.fp[0]:
            sums = None if amounts is None else scored.ranking.counts(weights * amounts).curve
            cuts.append(cut_by(rule, Candidates(drawn, terms, sums)).position)
    low, high = np.quantile(cuts or [counts.cut(threshold)], [TAIL, 1 - TAIL], method="nearest")
    return min(counts.threshold(int(low)), threshold), max(counts.threshold(int(high)), threshold)


def _spelled(rate: Estimate) -> str:
    return percent(rate.value) + f" ({percent(rate.low)} to {percent(rate.high)})" * math.isfinite(rate.low)


def _rates(scored: Scored, threshold: float, terms: Terms) -> tuple[Estimate, Estimate]:
    counts = scored.counts()
    seen, intervals = counts.at(threshold), intervals_at_cuts(scored, counts.cut(threshold))
    precision = (precision_in_use(seen, share, terms) for share in (seen.precision, *intervals["precision"]))
    return Estimate(seen.recall, *map(float, intervals["recall"])), Estimate(*precision)
