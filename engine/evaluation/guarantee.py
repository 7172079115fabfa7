"""Thresholds that keep a promise on new rows, by order statistics (Tong, Feng and Li, 2018).

A threshold that errs on k of n independent rows errs on more than a share p of new ones with a chance of
at most P(Binomial(n, p) <= k), whatever the scores' distribution. Ties only make it safer.
"""

import math

import numpy as np
from scipy.special import bdtr

from ..types import Floats
from .scored import Scored


def allowed_errors(rows: int, error_rate: float, confidence: float) -> int:
    """The most errors among `rows` that still show the rate to be at most `error_rate`; -1 if even 0 would not."""
    return int(np.count_nonzero(bdtr(np.arange(rows), rows, error_rate) <= 1 - confidence)) - 1


def rows_needed(error_rate: float, confidence: float) -> int:
    return math.ceil(math.log1p(-confidence) / math.log1p(-error_rate))


def independent_scores(scored: Scored, label: int, seed: int) -> Floats:
    """The scores of one class in ascending order, with one row drawn at random from each group."""
    rows = np.flatnonzero(scored.actual == label)
    if scored.groups is not None:
        rows = np.random.default_rng(seed).permutation(rows)
        rows = rows[np.unique(scored.groups[rows], return_index=True)[1]]
    return np.sort(scored.scores[rows])
