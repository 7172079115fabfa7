"""Figures for several models on the same rows, with intervals, and whether their gaps are real."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..types import Task
from ..wording import number, percent
from .design import LEAST_UNITS, TAIL
from .figures import Estimate, Figure, Share, Total
from .measures import classification_figures, losses, regression_figures
from .scored import Scored

__all__ = [
    "LEAST_UNITS",
    "MEASURES",
    "TASK_MEASURES",
    "Estimate",
    "Measure",
    "Performance",
    "measure_performance",
    "point_measures",
]


class Measure(NamedTuple):
    """`phrase` sets a figure in a sentence, as a {value} or a {percent}, where the title before it would read badly."""

    title: str
    higher_is_better: bool
    help: str
    phrase: str = ""

    def said(self, value: float) -> str:
        return (self.phrase or self.title + " {value}").format(value=number(value, 3), percent=percent(value))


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


@dataclass(frozen=True, eq=False)
class Performance:
    """One model's `figures` on some rows, and what `measures` they are. `units` is `Scored.units`."""

    figures: Mapping[str, Figure]
    units: int
    measures: Mapping[str, Measure] = field(default_factory=lambda: MEASURES)

    @cached_property
    def values(self) -> dict[str, float]:
        return {name: figure.value for name, figure in self.figures.items()}

    def estimate(self, measure: str) -> Estimate:
        figure = self.figures[measure]
        return figure.estimate() if self._can_tell(figure.value) else Estimate(figure.value, math.nan, math.nan)

    def minus(self, other: "Performance", measure: str, tail: float = TAIL) -> Estimate:
        """The paired difference from another model on the same rows. Each end is wrong with a chance of `tail`."""
        mine, theirs = self.figures[measure], other.figures[measure]
        if not self._can_tell(gap := mine.value - theirs.value):
            return Estimate(gap, math.nan, math.nan)
        if self.is_same(other, measure):
            return Estimate(0.0, 0.0, 0.0)
        if isinstance(mine, Share) and isinstance(theirs, Share):
            return mine.minus(theirs, tail)
        assert isinstance(mine, Total)
        assert isinstance(theirs, Total)
        return mine.minus(theirs, tail)

    def lead_over(self, other: "Performance", measure: str, comparisons: int) -> Estimate:
        """One of several differences whose intervals must all hold together (Bonferroni)."""
        first, second = (self, other) if self.measures[measure].higher_is_better else (other, self)
        return first.minus(second, measure, TAIL / comparisons)

    def is_same(self, other: "Performance", measure: str) -> bool:
        """Whether every row counts alike for both. Two figures at their limit hide how the models differ."""
        mine, theirs = self.figures[measure], other.figures[measure]
        return mine.value == theirs.value and bool(mine.errors.any()) and np.array_equal(mine.errors, theirs.errors)

    def _can_tell(self, value: float) -> bool:
        return self.units >= LEAST_UNITS and math.isfinite(value)


def measure_performance(scored: Scored, task: Task) -> Performance:
    figures = regression_figures(scored) if task == "regression" else classification_figures(scored)
    return Performance(figures, scored.units(task))


def point_measures(scored: Scored, task: Task) -> dict[str, float]:
    """The measures alone, without the work of intervals."""
    if task == "regression":
        return {name: figure.value for name, figure in regression_figures(scored).items()}
    counts, means = scored.counts(), np.average(losses(scored), axis=1, weights=scored.weights).tolist()
    return dict(zip(TASK_MEASURES[task], (counts.roc_auc, counts.average_precision, *means), strict=True))
