"""How good each size of tree is on held-out rows, and which size to keep."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...storable import storable
from ...types import Floats, Ints
from ..rows import Sample
from .out_of_bag import ordered_auc
from .pruning import PrunableTree

# The best of many sizes beats a coin on ROC AUC by luck alone, so it must do so by this many standard errors.
_EVIDENCE = 2.0


@storable("pruning-curve")
@dataclass(frozen=True, eq=False)
class PruningCurve:
    """The loss of each subtree, from the root up, on its own rows and, if there were folds, on held-out rows.

    The loss is 1 minus the `measure` "roc_auc", or else the mean "squared_error" or "misclassification".
    """

    measure: str
    alphas: Floats
    leaves: Ints
    training: Floats
    held_out: Floats | None = None
    standard_error: Floats | None = None

    def validated(self, folds: Sequence[tuple[Floats, float]]) -> "PruningCurve":
        """With each fold's losses, and the weight that it held out."""
        losses, weights = np.array([loss for loss, _ in folds]), [weight for _, weight in folds]
        if not any(weights):
            return self
        mean = np.average(losses, axis=0, weights=weights)
        spread = np.average((losses - mean) ** 2, axis=0, weights=weights)
        return replace(self, held_out=mean, standard_error=np.sqrt(spread / max(np.count_nonzero(weights) - 1, 1)))

    def choose(self, rule: str) -> float:
        """The alpha with the least held-out loss, or of the smallest tree within one standard error of it."""
        losses, errors = self.held_out, self.standard_error
        if losses is None or errors is None:
            return 0.0
        best = int(np.argmin(losses))
        if self.measure == "roc_auc" and not (losses[0] - losses > _EVIDENCE * errors).any():
            best = 0
        margin = errors[best] if rule == "one_se" else 0.0
        return float(self.alphas[np.argmax(losses <= losses[best] + 1e-12 * losses[0] + margin)])


def losses_along(
    grown: PrunableTree, alphas: Floats, measure: str, judged: Sample, leaves: Ints
) -> tuple[Floats, float]:
    """The loss at each alpha on the `judged` rows, which lie in `leaves`, and their weight: 0 if they cannot tell."""
    tree, weight = grown.tree, float(judged.weight.sum())
    share = judged.weight / weight
    if measure == "squared_error":
        # About the root's mean, so that a target far from 0 loses no digits.
        y, value = judged.y - tree.values[0], tree.values - tree.values[0]
        mass, total, squares = tree.totals(leaves, share, share * y, share * y * y)
        return grown.along(alphas, squares - 2 * value * total + value * value * mass).clip(min=0), weight
    positive, negative = tree.totals(leaves, share * judged.y, share * (1 - judged.y))
    if measure == "misclassification":
        return grown.along(alphas, np.where(tree.values > 0.5, negative, positive)), weight
    if positive[0] == 0 or negative[0] == 0:
        return np.zeros(len(alphas)), 0.0
    order = np.argsort(tree.values)
    ties = np.flatnonzero(np.diff(tree.values[order], prepend=-1))
    is_leaf = grown.leaves_along(alphas, order)
    by_score = (np.add.reduceat(is_leaf * mass[order], ties, axis=1) for mass in (positive, negative))
    return 1 - ordered_auc(*by_score), weight
