"""The measures that need no threshold, each as a figure with its errors. They equal scikit-learn's, weighted or not."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from ..magnitudes import unit_of
from ..types import Floats
from .counts import Counts, ratio
from .design import TAIL, by_unit, effective_size, group_effect
from .figures import Estimate, Figure, Share, Total, variance_level
from .scored import Scored


def classification_figures(scored: Scored) -> dict[str, Figure]:
    counts = scored.counts()
    brier, log_loss = losses(scored)
    return {
        "roc_auc": _roc_auc(scored, counts),
        "average_precision": _average_precision(scored, counts),
        "brier": _mean(scored, brier, 1.0),
        "log_loss": _mean(scored, log_loss),
    }


def losses(scored: Scored) -> Floats:
    """Each row's squared error and log loss."""
    if not scored.is_probability:
        return np.full((2, len(scored.actual)), np.nan)
    given = np.where(scored.actual == 1, scored.scores, 1 - scored.scores)
    return np.array([(1 - given) ** 2, -np.log(np.maximum(given, np.finfo(float).eps))])


def regression_figures(scored: Scored) -> dict[str, Figure]:
    unit = unit_of(scored.actual)
    scored = scored if unit == 1 else replace(scored, actual=scored.actual / unit, scores=scored.scores / unit)
    misses = scored.scores - scored.actual
    squared = _mean(scored, misses**2)
    spread = _mean(scored, (scored.actual - np.average(scored.actual, weights=scored.weights)) ** 2)
    variance = spread.value if np.ptp(scored.actual[scored.row_weights > 0]) else math.nan
    unexplained = squared.value / variance
    errors = (squared.errors - unexplained * spread.errors) / variance
    reach = np.abs(errors).max()
    return {
        "rmse": Enlarged.by(unit, _of_squares(squared, math.sqrt, 0.5 / math.sqrt(squared.value or 1))),
        "mae": Enlarged.by(unit, _mean(scored, np.abs(misses))),
        "r2": _of_squares(Total(unexplained, errors, (-reach, reach), (0, math.inf)), lambda share: 1 - share, -1),
    }


@dataclass(frozen=True, eq=False)
class Derived(Total):
    """A figure whose interval has these `ends` for a given tail. It is paired by its errors, like any total."""

    ends: Callable[[float], list[float]] = field(kw_only=True)

    def estimate(self, tail: float = TAIL) -> Estimate:
        return Estimate(self.value, *self.ends(tail))


@dataclass(frozen=True, eq=False)
class Enlarged(Total):
    """A figure that was worked out in a handier `unit`. Its errors stay in that one."""

    inner: Total = field(kw_only=True)
    unit: float = field(kw_only=True)

    @classmethod
    def by(cls, unit: float, inner: Total) -> Total:
        return inner if unit == 1 else cls(inner.value * unit, inner.errors, inner.unseen, inner=inner, unit=unit)

    def estimate(self, tail: float = TAIL) -> Estimate:
        return Estimate(*(end * self.unit for end in self.inner.estimate(tail)))

    def minus(self, other: "Enlarged", tail: float = TAIL) -> Estimate:
        return Estimate(*(end * self.unit for end in self.inner.minus(other.inner, tail)))


def _of_squares(size: Total, shown: Callable[[float], float], slope: float) -> Derived:
    """Misses that are small by luck also understate how much they vary, so the upper margin is taken as a logarithm."""

    def ends(tail: float) -> list[float]:
        _, low, high = size.estimate(tail)
        return sorted(map(shown, (low, size.value * math.exp(min(high / (size.value or 1) - 1, 50)))))

    return Derived(shown(size.value), slope * size.errors, size.unseen, ends=ends)


def _mean(scored: Scored, values: Floats, most: float = math.inf) -> Total:
    shares = scored.row_weights / scored.row_weights.sum()
    mean = float(shares @ values)
    return Total.of(mean, shares * (values - mean), scored, (0.0, most))


def _roc_auc(scored: Scored, counts: Counts) -> Share:
    """The errors are DeLong's placements, and the variance in theory is Hanley and McNeil's."""
    area, level, is_positive = counts.roc_auc, scored.ranking.level_of, scored.ranking.is_positive
    negatives_below = 1 - ratio((counts.fp[:-1] + counts.fp[1:]) / 2, counts.fp[0])
    positives_above = ratio((counts.tp[:-1] + counts.tp[1:]) / 2, counts.tp[0])
    pulls = np.where(
        is_positive,
        ratio(negatives_below - area, counts.tp[0])[level],
        ratio(positives_above - area, counts.fp[0])[level],
    )
    few, many = sorted(effective_size(scored.row_weights[rows]) for rows in (is_positive, ~is_positive))

    def variance(truth: float) -> float:
        # The rarer class is given the wider spread, whichever it is and whichever way the scores point.
        high = max(truth, 1 - truth)
        spread = 1 + (few - 1) * (1 - high) / (2 - high) + (many - 1) * high / (1 + high)
        return truth * (1 - truth) * spread / (few * many)

    return replace(_share(scored, area, pulls * scored.row_weights, variance), guessing=0.5)


def _average_precision(scored: Scored, counts: Counts) -> Share:
    """A row adds its own precision, if positive, and moves the precision of every positive that it outscores."""
    mean, level, is_positive = counts.average_precision, scored.ranking.level_of, scored.ranking.is_positive
    flagged = (counts.tp + counts.fp)[:-1]
    precision, gains = (np.nan_to_num(ratio(top, flagged)) for top in (counts.tp[:-1], -np.diff(counts.tp)))
    pulls = is_positive * (precision - mean + np.cumsum(gains))[level] - np.cumsum(gains * precision)[level]
    cases = effective_size(scored.row_weights[is_positive])
    errors = ratio(pulls * scored.row_weights, counts.tp[0])
    # Each positive counts towards its own precision.
    own = scored.row_weights[is_positive]
    hits, rows = counts.tp[level[is_positive]], flagged[level[is_positive]]
    without_own = np.nan_to_num(ratio(hits - own, rows - own), nan=mean)
    bias = mean - ratio(own @ without_own, counts.tp[0])
    return replace(_share(scored, mean, errors, lambda truth: truth * (1 - truth) / cases), bias=bias)


def _share(scored: Scored, value: float, errors: Floats, in_theory: Callable[[float], float]) -> Share:
    """Theory gives the variance its shape. Its level moves to that of the `errors` by row as the cases grow many."""
    classes = [scored.row_weights * (scored.actual == label) for label in (0, 1)]
    rare = min(classes, key=effective_size)
    cases, groups = effective_size(rare), effective_size(by_unit(scored, rare))
    unit_errors, independent = by_unit(scored, errors), errors @ errors
    level = variance_level(np.nan_to_num(ratio(independent, in_theory(value))), value, groups)
    if scored.groups is not None:
        most = max(ratio(effective_size(rows), effective_size(by_unit(scored, rows))) for rows in classes)
        level *= group_effect(ratio(unit_errors @ unit_errors, independent), most * groups, groups)
    return Share(value, unit_errors, lambda truth: level * in_theory(truth), min(cases, groups))
