"""Figures for several models on the same rows, with intervals, and whether their gaps are real."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from ..types import Floats, Ints, Task
from .bootstrap import CONFIDENCE, Z, affordable_draws, percentile_interval, resampling_weights
from .counts import Ranking, ratio
from .scored import Scored

# With fewer independent cases, resampling them says too little about others to give an interval.
LEAST_UNITS = 5


class Measure(NamedTuple):
    title: str
    higher_is_better: bool
    help: str


MEASURES = {
    "roc_auc": Measure("ROC AUC", True, "The chance that a positive row outscores a negative one. 0.5 is guessing."),
    "average_precision": Measure(
        "Average precision", True, "How many alerts are right, averaged over all recalls. Guessing gives the base rate."
    ),
    "brier": Measure("Brier score", False, "The mean squared error of the probabilities. Lower is better."),
    "log_loss": Measure("Log loss", False, "Like the Brier score, but harsher on confident mistakes. Lower is better."),
    "rmse": Measure("RMSE", False, "The root mean squared error, in the target's units. Lower is better."),
    "mae": Measure("MAE", False, "The size of the average miss, in the target's units. Lower is better."),
    "r2": Measure("R²", True, "The share of the target's variation that is explained. 1 is perfect."),
}
TASK_MEASURES: dict[Task, tuple[str, ...]] = {
    "classification": ("roc_auc", "average_precision", "brier", "log_loss"),
    "regression": ("rmse", "mae", "r2"),
}


class Estimate(NamedTuple):
    """A figure and its interval. NaN stands for undefined."""

    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True, eq=False)
class Performance:
    """One model's measures, on its rows and on each bootstrap draw of them.

    Models on the same rows get the same draws, which pairs them. `placements` are DeLong's components for the
    positive and the negative rows; they are absent where rows are not independent. `units` is `Scored.units`.
    """

    values: Mapping[str, float]
    draws: Mapping[str, Floats]
    placements: tuple[Floats, Floats] | None
    units: int

    def estimate(self, measure: str) -> Estimate:
        value = self.values[measure]
        if self.units < LEAST_UNITS:
            return Estimate(value, math.nan, math.nan)
        if measure in ("roc_auc", "average_precision") and value > 1 - 1e-12:
            # Every draw of a perfect ranking is perfect too. This is the exact bound for that many hits in a row.
            return Estimate(value, ((1 - CONFIDENCE) / 2) ** (1 / self.units), 1.0)
        if measure == "roc_auc" and self.placements is not None:
            _, low, high = _delong(value, *self.placements, Z)
            return Estimate(value, max(low, 0.0), min(high, 1.0))
        return Estimate(value, *percentile_interval(self.draws[measure]))

    def minus(self, other: "Performance", measure: str, errors: float = Z) -> Estimate:
        """The paired difference, give or take so many standard `errors`: the draws cannot place a far quantile."""
        gap = self.values[measure] - other.values[measure]
        if measure == "roc_auc" and self.placements is not None and other.placements is not None:
            positive, negative = (mine - theirs for mine, theirs in zip(self.placements, other.placements, strict=True))
            return _delong(gap, positive, negative, errors)
        gaps = self.draws[measure] - other.draws[measure]
        return _around(gap, _variance(gaps[np.isfinite(gaps)]), errors)

    def lead_over(self, other: "Performance", measure: str, comparisons: int) -> Estimate:
        """One of several differences whose intervals must all hold together (Bonferroni), by Student's t."""
        tail = (1 - CONFIDENCE) / 2 / comparisons
        errors = float(stdtrit(self.units - 1, 1 - tail)) if self.units >= LEAST_UNITS else math.nan
        first, second = (self, other) if MEASURES[measure].higher_is_better else (other, self)
        return first.minus(second, measure, errors)


def measure_performance(scored: Scored, task: Task) -> Performance:
    size = len(scored.actual)
    placements = None
    if task == "regression":
        measure = _regression_measures(scored)
    else:
        ranking = Ranking(scored.actual, scored.scores)
        measure = _classification_measures(scored, ranking)
        placements = _placements(ranking) if scored.groups is None else None
    draws = np.array([measure(weights) for weights in resampling_weights(size, scored.groups, affordable_draws(size))])
    names = TASK_MEASURES[task]
    values = dict(zip(names, measure(np.ones(size, dtype=int)), strict=True))
    return Performance(values, dict(zip(names, draws.T, strict=True)), placements, scored.units(task))


def point_measures(scored: Scored, task: Task) -> dict[str, float]:
    """The measures alone, without the work of intervals."""
    if task == "regression":
        measure = _regression_measures(scored)
    else:
        measure = _classification_measures(scored, Ranking(scored.actual, scored.scores))
    return dict(zip(TASK_MEASURES[task], measure(np.ones(len(scored.actual), dtype=int)), strict=True))


def _classification_measures(scored: Scored, ranking: Ranking) -> Callable[[Ints], list[float]]:
    losses = np.full((2, len(scored.actual)), np.nan)
    if scored.is_probability:
        given = np.where(scored.actual == 1, scored.scores, 1 - scored.scores)
        losses = np.array([(1 - given) ** 2, -np.log(np.maximum(given, np.finfo(float).eps))])
    runs = _runs(ranking)

    def measure(weights: Ints) -> list[float]:
        drawn = weights.astype(float)
        counts = runs.counts(drawn)
        return [counts.roc_auc, counts.average_precision, *(losses @ drawn / drawn.sum()).tolist()]

    return measure


def _runs(ranking: Ranking) -> Ranking:
    """The same ranking with each run of negative-only scores merged, which changes neither area and is far shorter."""
    has_positive = np.bincount(ranking.level_of, ranking.is_positive) > 0
    starts = has_positive | np.append(True, has_positive[:-1])
    return Ranking(ranking.is_positive, np.cumsum(starts)[ranking.level_of].astype(float))


def _regression_measures(scored: Scored) -> Callable[[Ints], list[float]]:
    error, centred = scored.scores - scored.actual, scored.actual - scored.actual.mean()
    terms = np.array([error**2, np.abs(error), centred, centred**2])

    def measure(weights: Ints) -> list[float]:
        squared, absolute, mean, spread = (terms @ weights.astype(float) / weights.sum()).tolist()
        variance = spread - mean**2
        return [math.sqrt(squared), absolute, 1 - squared / variance if variance > 1e-12 * spread else math.nan]

    return measure


def _placements(ranking: Ranking) -> tuple[Floats, Floats]:
    """For each row, the share of the other class that it is ranked rightly against, with ties counting half."""
    counts = ranking.counts()
    negatives_below = 1 - ratio((counts.fp[:-1] + counts.fp[1:]) / 2, counts.fp[0])
    positives_above = ratio((counts.tp[:-1] + counts.tp[1:]) / 2, counts.tp[0])
    level, is_positive = ranking.level_of, ranking.is_positive
    return negatives_below[level[is_positive]], positives_above[level[~is_positive]]


def _delong(value: float, positive: Floats, negative: Floats, errors: float) -> Estimate:
    variance = sum(_variance(placements) / max(len(placements), 1) for placements in (positive, negative))
    return _around(value, variance, errors)


def _variance(values: Floats) -> float:
    return float(values.var(ddof=1)) if len(values) > 1 else math.nan


def _around(value: float, variance: float, errors: float) -> Estimate:
    margin = errors * math.sqrt(variance)
    return Estimate(value, value - margin, value + margin)
