"""Thresholds that keep a promise on new rows, by order statistics (Tong, Feng and Li, 2018).

A threshold that errs on k of n independent rows errs on more than a share p of new ones with a chance of
at most P(Binomial(n, p) <= k), whatever the scores' distribution. Ties only make it safer.
"""

import math

import numpy as np
from scipy.special import bdtr

from ..types import Floats, Ints
from .counts import Counts
from .scored import Scored
from .spelling import ThresholdRule


def guaranteed_cut(rule: ThresholdRule, scored: Scored, counts: Counts, seed: int) -> int:
    """The boldest cut that keeps the promise. Where none can, the cut that errs on none of these rows."""
    label, error_rate = _promise(rule)
    scores = _independent_scores(scored, label, seed)
    if not len(scores) or _weighs_unequally(scored, label):
        return 0 if label else len(counts.levels)
    is_safe = bdtr(np.arange(len(scores)), len(scores), error_rate) <= 1 - rule.confidence
    errors = max(int(is_safe.sum()) - 1, 0)
    return counts.cut(scores[errors]) - 1 if label else counts.cut(scores[-1 - errors])


def shortage(rule: ThresholdRule, scored: Scored, share: float = 1.0) -> str:
    """A sentence if `share` of these rows cannot carry the promise, and otherwise ''."""
    label, error_rate = _promise(rule)
    kind = "positive" if label else "negative"
    if _weighs_unequally(scored, label):
        return (
            f"A guarantee needs every {kind} row to count the same, and their weights differ; "
            "aim at the goal without a guarantee, or leave the weights out."
        )
    found = math.ceil(share * len(_independent_scores(scored, label, seed=0)))
    needed = math.ceil(math.log1p(-rule.confidence) / math.log1p(-error_rate))
    if found >= needed:
        return ""
    what = f"{kind} rows" if scored.groups is None else f"groups with a {kind} row"
    verb = "would be" if share < 1 else "is" if found == 1 else "are"
    return (
        f"This guarantee needs at least {needed:,} {what} set aside, and there {verb} {found:,}; "
        "lower the goal or the confidence, or add rows."
    )


def _promise(rule: ThresholdRule) -> tuple[int, float]:
    """The class that the promise is about, and the share of it that may be got wrong."""
    guarantee = rule.entry.guarantee
    assert guarantee is not None
    return guarantee.label, guarantee.error_rate(rule.goal)


def _weighs_unequally(scored: Scored, label: int) -> bool:
    """Weights that differ only between the classes, as in a case-control study, leave the promise whole."""
    return scored.weights is not None and len(np.unique(scored.weights[_rows_of(scored, label)])) > 1


def _rows_of(scored: Scored, label: int) -> Ints:
    return np.flatnonzero((scored.actual == label) & (scored.row_weights > 0))


def _independent_scores(scored: Scored, label: int, seed: int) -> Floats:
    """The scores of one class in ascending order, with one row drawn at random from each group."""
    rows = _rows_of(scored, label)
    if scored.groups is not None:
        rows = np.random.default_rng(seed).permutation(rows)
        rows = rows[np.unique(scored.groups[rows], return_index=True)[1]]
    return np.sort(scored.scores[rows])
