"""How well a forest scores the rows that its trees did not draw, as the trees accumulate."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...storable import storable
from ...types import Floats, Ints
from ..rows import TrainingRows

_MOST_WATCHED = 10_000  # Of each class: enough for a curve, and a small cost on any table.


@storable("out-of-bag-curve")
@dataclass(frozen=True, eq=False)
class OutOfBagCurve:
    """ROC AUC or R2 by number of trees. It is `optimistic` when left-out rows have kin among the drawn ones."""

    trees: Ints
    scores: Floats
    optimistic: bool


class OutOfBag:
    """Keeps the running out-of-bag scores of the `watched` rows."""

    def __init__(self, rows: TrainingRows, target: Floats) -> None:
        generator = np.random.default_rng(rows.seed)
        strata = [rows.y == 0, rows.y == 1] if rows.is_classification else [np.ones(len(target), dtype=bool)]
        drawn = [generator.permutation(np.flatnonzero(stratum))[:_MOST_WATCHED] for stratum in strata]
        self.watched = np.sort(np.concatenate(drawn)).astype(np.uint32)
        self._actual, self._weight = target[self.watched], rows.weight[self.watched]
        self._measure = auc if rows.is_classification else r2
        self._sums = np.zeros((2, len(self.watched)))
        self._scores: dict[int, float] = {}

    def add(self, sums: Floats, trees: int, is_last: bool) -> None:
        """Take in a batch that brings the forest to this many `trees`."""
        self._sums += sums
        known = self._sums[1] > 0
        if (is_last or trees >= 1.25 * max(self._scores, default=0)) and known.any():
            actual, scores = self._actual[known], self._sums[0, known] / self._sums[1, known]
            if actual.var() > 0:
                self._scores[trees] = self._measure(actual, scores, self._weight[known])

    def curve(self, optimistic: bool) -> OutOfBagCurve:
        return OutOfBagCurve(np.array(list(self._scores), dtype=int), np.array(list(self._scores.values())), optimistic)


def ordered_auc(positive: NDArray[Any], negative: NDArray[Any]) -> Floats:
    """ROC AUC from each class's weight at each rising score, along the last axis.

    scikit-learn's takes longer to check its input than a small tree takes to grow.
    """
    beaten = np.cumsum(negative, axis=-1) - negative / 2
    return (positive * beaten).sum(axis=-1) / (positive.sum(axis=-1) * negative.sum(axis=-1))


def auc(actual: Floats, scores: Floats, weight: Floats) -> float:
    level = np.unique(scores, return_inverse=True)[1]
    return float(ordered_auc(np.bincount(level, weight * actual), np.bincount(level, weight * (1 - actual))))


def r2(actual: Floats, scores: Floats, weight: Floats) -> float:
    spread = (weight * (actual - np.average(actual, weights=weight)) ** 2).sum()
    return float(1 - (weight * (actual - scores) ** 2).sum() / spread)
