"""How good each size of tree is on held-out rows, and which size to keep."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...storable import storable
from ...types import Floats, Ints
from ..rows import Sample
from .out_of_bag import ordered_auc
from .pruning import PrunableTree

# The best of many sizes beats a coin on ROC AUC by luck alone, so it must do so by this many standard errors.
_EVIDENCE = 2.0
# What a leaf must add to ROC AUC plus average precision. With more rare rows it falls, as their noise does.
_LEAF_PRICE, _FEW_RARE_ROWS = 0.002, 400
# Up to this share the positives count as the rare class, as they may have been resampled to a half.
_MOSTLY = 0.6


@storable("pruning-curve")
@dataclass(frozen=True, eq=False)
class PruningCurve:
    """The loss of each subtree, from the root up, on its own rows and, if there were folds, on held-out rows.

    The loss is 1 minus the `measure` "roc_auc", or else the mean "squared_error" or "misclassification".
    With ROC AUC comes the rare class's held-out `average_precision`.
    """

    measure: str
    alphas: Floats
    leaves: Ints
    training: Floats
    held_out: Floats | None = None
    standard_error: Floats | None = None
    average_precision: Floats | None = None

    def validated(self, folds: Sequence["Losses"]) -> "PruningCurve":
        """With each fold's losses."""
        folds = [fold for fold in folds if fold.weight]
        if not folds:
            return self
        losses, weights = np.array([fold.loss for fold in folds]), [fold.weight for fold in folds]
        mean = np.average(losses, axis=0, weights=weights)
        spread = np.average((losses - mean) ** 2, axis=0, weights=weights)
        precisions = [fold.average_precision for fold in folds if fold.average_precision is not None]
        return replace(
            self,
            held_out=mean,
            standard_error=np.sqrt(spread / max(len(folds) - 1, 1)),
            average_precision=np.average(precisions, axis=0, weights=weights) if precisions else None,
        )

    def choose(self, rule: str, rare_rows: int = 1) -> float:
        """The alpha with the least held-out loss, or of the smallest tree within one standard error of it.

        The rule "precision" adds average precision to ROC AUC, which alone sees little use in dividing the top leaves.
        """
        losses, errors = self.held_out, self.standard_error
        if losses is None or errors is None:
            return 0.0
        if self.measure == "roc_auc" and not (losses[0] - losses > _EVIDENCE * errors).any():
            return float(self.alphas[0])
        if rule == "precision" and self.average_precision is not None:
            price = _LEAF_PRICE * min(math.sqrt(_FEW_RARE_ROWS / rare_rows), 1)
            return float(self.alphas[np.argmin(losses - self.average_precision + price * self.leaves)])
        best = int(np.argmin(losses))
        margin = errors[best] if rule == "one_se" else 0.0
        return float(self.alphas[np.argmax(losses <= losses[best] + 1e-12 * losses[0] + margin)])


class Losses(NamedTuple):
    """The loss at each alpha, and the weight of the rows that it was measured on: 0 if they cannot tell."""

    loss: Floats
    weight: float
    average_precision: Floats | None = None


def losses_along(grown: PrunableTree, alphas: Floats, measure: str, judged: Sample, leaves: Ints) -> Losses:
    """On the `judged` rows, which lie in `leaves`."""
    tree, weight = grown.tree, float(judged.weight.sum())
    share = judged.weight / weight
    if measure == "squared_error":
        # About the root's mean, so that a target far from 0 loses no digits.
        y, value = judged.y - tree.values[0], tree.values - tree.values[0]
        mass, total, squares = tree.totals(leaves, share, share * y, share * y * y)
        return Losses(grown.along(alphas, squares - 2 * value * total + value * value * mass).clip(min=0), weight)
    positive, negative = tree.totals(leaves, share * judged.y, share * (1 - judged.y))
    if measure == "misclassification":
        return Losses(grown.along(alphas, np.where(tree.values > 0.5, negative, positive)), weight)
    if positive[0] == 0 or negative[0] == 0:
        return Losses(np.zeros(len(alphas)), 0.0)
    order = np.argsort(tree.values)
    ties = np.flatnonzero(np.diff(tree.values[order], prepend=-1))
    is_leaf = grown.leaves_along(alphas, order)
    hits, others = (np.add.reduceat(is_leaf * mass[order], ties, axis=1) for mass in (positive, negative))
    rare, common = (hits[:, ::-1], others[:, ::-1]) if positive[0] <= _MOSTLY else (others, hits)
    precision = rare.cumsum(axis=1) / (rare + common).cumsum(axis=1).clip(min=1e-300)
    return Losses(1 - ordered_auc(hits, others), weight, (rare * precision).sum(axis=1) / rare.sum(axis=1))
