"""Shapley values from a sampler's rounds: one for every row, and more where the leading column is in doubt."""

from typing import Protocol

import numpy as np

from ..progress import Monitor
from ..types import Bools, Floats, Ints
from .background import Background
from .influence import Score

_ROWS_TOGETHER = 250


class CreditSampler(Protocol):
    """Inputs with the same `column_of`, such as a date's parts, count as one column.

    After one round, a column contends for a row's lead if it is within the share `doubt` of it.
    """

    @property
    def background(self) -> Background: ...

    @property
    def column_of(self) -> Ints: ...

    @property
    def doubt(self) -> float: ...

    @property
    def most_rounds(self) -> int: ...

    def credits(self, X: Floats, wanted: Bools, turn: int) -> Floats:
        """One round's estimate, by row and column, right where it is `wanted`. Every row gets the same draws."""


def shapley_values(score: Score, X: Floats, sampler: CreditSampler, monitor: Monitor | None = None) -> Floats:
    """A line for each encoded row, which sums to its score less the background's mean score."""
    values = np.zeros((len(X), sampler.column_of.max() + 1))
    for first in range(0, len(X), _ROWS_TOGETHER):
        (monitor or Monitor()).report(first / len(X))
        rows = np.array(X[first : first + _ROWS_TOGETHER], dtype=float, order="C")
        totals = score(rows) - sampler.background.mean_score
        values[first : first + len(rows)] = _adding_up(_raced(rows, sampler, values.shape[1]), totals)
    return values


def _raced(X: Floats, sampler: CreditSampler, columns: int) -> Floats:
    values, rounds = np.zeros((2, len(X), columns))
    is_open = np.ones(values.shape, dtype=bool)
    for turn in range(sampler.most_rounds):
        if not len(rows := np.flatnonzero(is_open.any(axis=1))):
            break
        rounds += is_open
        values[rows] += is_open[rows] * (sampler.credits(X[rows], is_open[rows], turn) - values[rows]) / rounds[rows]
        margins = sampler.doubt / np.sqrt(rounds)
        is_open = _contenders(values, margins) | _contenders(abs(values), margins)
    return values


def _contenders(values: Floats, margins: Floats) -> Bools:
    """The columns that may lead their row, where more than one may."""
    near = values > (1 - margins) * values.max(axis=1, keepdims=True)
    return np.asarray(near & (near.sum(axis=1, keepdims=True) > 1))


def _adding_up(values: Floats, totals: Floats) -> Floats:
    """What drawing the background and the parts leaves over is shared by size, so an unused column keeps its 0."""
    sizes = np.where(values.any(axis=1, keepdims=True), abs(values), 1.0)
    return values + (totals - values.sum(axis=1))[:, None] * (sizes / sizes.sum(axis=1, keepdims=True))
