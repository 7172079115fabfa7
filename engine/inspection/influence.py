"""How a model's scores depend on its columns, found by scoring altered rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..calendars import in_calendar_order
from ..evaluation.counts import count
from ..magnitudes import unit_of
from ..models.schema import Feature
from ..progress import Monitor
from ..types import Floats, Ints, Task

Score = Callable[[Floats], Floats]

MOST_LEVELS = 15


@dataclass(frozen=True, eq=False)
class Importance:
    """For each column, the mean loss over the shuffles and its standard deviation."""

    mean: Floats
    spread: Floats


def probe_rows(actual: Floats, task: Task, most: int) -> Ints:
    """Up to `most` rows. Rare ones are kept first, which leaves ROC AUC unbiased and as steady as it can be."""
    shuffled = np.random.default_rng(0).permutation(len(actual))
    if task == "regression" or len(actual) <= most:
        return shuffled[:most]
    return np.concatenate([shuffled[actual[shuffled] == label][: most // 2] for label in (0, 1)])


def permutation_importance(
    score: Score, X: Floats, actual: Floats, task: Task, monitor: Monitor, weights: Floats | None = None
) -> Importance:
    """The fall in ROC AUC, or in R², when one column is shuffled."""
    unit = unit_of(actual)

    def merit(scores: Floats) -> float:
        if task == "classification":
            return count(actual, scores, weights).roc_auc
        spread = np.average(((actual - np.average(actual, weights=weights)) / unit) ** 2, weights=weights)
        return float(1 - np.average(((scores - actual) / unit) ** 2, weights=weights) / (spread or 1))

    rng = np.random.default_rng(0)
    repeats = int(np.clip(150_000 // X.size, 2, 10))
    baseline = merit(score(X))
    altered = np.asfortranarray(np.tile(X, (repeats, 1)))
    losses = np.empty((X.shape[1], repeats))
    for column in range(X.shape[1]):
        monitor.report(column / X.shape[1])
        altered[:, column] = np.concatenate([rng.permutation(X[:, column]) for _ in range(repeats)])
        losses[column] = [baseline - merit(scores) for scores in score(altered).reshape(repeats, -1)]
        altered[:, column] = np.tile(X[:, column], repeats)
    return Importance(losses.mean(axis=1), losses.std(axis=1, ddof=1))


def level_order(levels: Sequence[str]) -> list[int]:
    """Codes as they are drawn: months and weekdays by the calendar, and others commonest first."""
    places = {level: place for place, level in enumerate(in_calendar_order(levels))}
    return sorted(range(len(levels)), key=lambda code: places[levels[code]])


def grid_for(feature: Feature, column: Floats, points: int) -> Floats:
    """The values to try: a category's commonest levels, or a number's range without its far tails."""
    if feature.levels is not None:
        return np.array(level_order(feature.levels[:MOST_LEVELS]), dtype=float)
    known = column[~np.isnan(column)]
    distinct = np.unique(known)
    if len(distinct) <= points:
        return distinct
    low, high = np.quantile(known, [0.01, 0.99])
    return np.linspace(low, high, points) if low < high else np.linspace(distinct[0], distinct[-1], points)


def scores_on_grid(score: Score, X: Floats, grids: Mapping[int, Floats]) -> Floats:
    """Each row's score at every combination of the grids' values: one axis per grid, then one for the rows."""
    mesh = np.meshgrid(*grids.values(), indexing="ij")
    altered = np.asfortranarray(np.tile(X, (mesh[0].size, 1)))
    for column, values in zip(grids, mesh, strict=True):
        altered[:, column] = np.repeat(values.ravel(), len(X))
    return score(altered).reshape(*mesh[0].shape, len(X))


def typical_row(features: Sequence[Feature], X: Floats) -> Floats:
    """One row of each number's median and each category's commonest level."""
    row = np.full((1, len(features)), np.nan)
    for position, feature in enumerate(features):
        known = X[~np.isnan(X[:, position]), position]
        if len(known):
            row[0, position] = np.bincount(known.astype(int)).argmax() if feature.is_category else np.median(known)
    return row
