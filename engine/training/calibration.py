"""Rising corrections that turn a model's scores into probabilities at the real base rate."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression

from ..storable import storable
from ..types import Floats

CALIBRATIONS = {
    "auto": "Only after resampling",
    "sigmoid": "Sigmoid",
    "isotonic": "Isotonic",
    "none": "None (raw scores)",
}

# Keeps the logit of a score of exactly 0 or 1 finite, without merging any two scores.
_MARGIN = 1e-3
# Both keep a correction strictly rising, so that it never changes the order of rows.
_LEAST_SLOPE = 0.01
_SIGMOID_SHARE = 0.01


@storable("calibrator")
@dataclass(frozen=True, eq=False)
class Calibrator:
    """expit(slope * x + intercept), where x is the score's logit, or the score itself if it is no probability.

    An isotonic correction then interpolates between `knots` and `levels`.
    """

    takes_logit: bool
    slope: float
    intercept: float
    knots: Floats | None = None
    levels: Floats | None = None

    def __call__(self, scores: Floats) -> Floats:
        smooth = expit(self.slope * _unbounded(scores, self.takes_logit) + self.intercept)
        if self.knots is None or self.levels is None:
            return smooth
        return (1 - _SIGMOID_SHARE) * np.interp(scores, self.knots, self.levels) + _SIGMOID_SHARE * smooth


def fit_calibrator(
    actual: Floats, scores: Floats, weights: Floats | None = None, *, is_probability: bool, isotonic: bool = False
) -> Calibrator:
    """Fit on scores of rows that the model did not train on, at their real base rate."""
    x = _unbounded(scores, is_probability)
    centre, spread = x.mean(), x.std() if np.ptp(x) > 0 else 1.0
    standard = (x - centre) / spread
    # Platt's targets stop short of 0 and 1, which keeps the slope finite when the classes separate.
    positives, negatives = actual.sum(), (1 - actual).sum()
    target = np.where(actual == 1, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    weight = np.ones(len(actual))
    if weights is not None:
        # The part of a row that counts for the other class has that class's weight, or it would shift the base rate.
        usual = [weights[actual == label].mean() if (actual == label).any() else 0.0 for label in (0, 1)]
        as_positive = target * np.where(actual == 1, weights, usual[1])
        weight = as_positive + (1 - target) * np.where(actual == 1, usual[0], weights)
        target, weight = as_positive / weight, weight / weight.mean()

    def loss(line: Floats) -> tuple[float, Floats]:
        z = line[0] * standard + line[1]
        error = weight * (expit(z) - target)
        return np.sum(weight * (np.logaddexp(0, z) - target * z)), np.array([np.sum(error * standard), error.sum()])

    bounds = [(_LEAST_SLOPE, None), (None, None)]
    slope, intercept = minimize(loss, [1.0, logit(target.mean())], jac=True, bounds=bounds).x
    sigmoid = Calibrator(is_probability, float(slope / spread), float(intercept - slope * centre / spread))
    if not isotonic:
        return sigmoid
    steps = IsotonicRegression().fit(scores, target, weight)
    return replace(sigmoid, knots=steps.X_thresholds_, levels=steps.y_thresholds_)


def match_levels(scores: Floats, final_scores: Floats, seed: int, weights: Floats | None = None) -> Floats:
    """Give each out-of-fold score the final model's score of the same rank.

    A refitted tree or rule list has other score levels than its fold models, so one threshold could flag
    very different shares of rows on the two. After matching, any threshold flags the same share of each.
    Rows tied across a step are divided at random, which puts the cut on the straight piece of the ROC curve.
    With `weights`, both kinds of score are of the same rows, and the shares are of their weight.
    """
    order = np.lexsort((np.random.default_rng(seed).random(len(scores)), scores))
    ranks = ((np.arange(len(scores)) + 0.5) * len(final_scores) / len(scores)).astype(int)
    if weights is not None:
        middles = np.cumsum(weights[order]) - weights[order] / 2
        ranks = np.searchsorted(np.cumsum(weights[np.argsort(final_scores)]), middles).clip(max=len(scores) - 1)
    matched = np.empty(len(scores))
    matched[order] = np.sort(final_scores)[ranks]
    return matched


def match_scale(scores: Floats, reference: Floats, final_reference: Floats) -> Floats:
    """One model's probabilities on the final model's scale, given the scores of both for rows that neither saw."""
    knots, knot_of, sizes = np.unique(np.sort(reference), return_inverse=True, return_counts=True)
    levels = np.bincount(knot_of, np.sort(final_reference)) / sizes
    inside = (knots > 0) & (knots < 1)
    return np.interp(scores, [0, *knots[inside], 1], [0, *levels[inside], 1])


def _unbounded(scores: Floats, is_probability: bool) -> Floats:
    return logit(_MARGIN + (1 - 2 * _MARGIN) * np.clip(scores, 0, 1)) if is_probability else scores
