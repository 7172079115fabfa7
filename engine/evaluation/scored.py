"""What evaluation is given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..types import Bools, Floats, Ints, Task
from .counts import Counts, Ranking


@dataclass(frozen=True, eq=False)
class Scored:
    """One model's scores on one set of rows, beside what really happened (0 or 1 for classes).

    `groups` joins rows that are not independent. `is_probability` is false for imported scores on another
    scale and for predicted numbers. `weights` say how much of the population each row stands for, as in a survey.
    """

    actual: Floats
    scores: Floats
    groups: Ints | None = None
    is_probability: bool = True
    weights: Floats | None = None

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.actual, self.scores)

    @cached_property
    def unit_of(self) -> Ints:
        """Numbers the independent units from 0: each row's group, or else the row itself."""
        return np.arange(len(self.actual)) if self.groups is None else np.unique(self.groups, return_inverse=True)[1]

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self.actual)) if self.weights is None else self.weights

    def counts(self) -> Counts:
        """Whole numbers of rows, or sums of their weights."""
        return self.ranking.counts(self.weights)

    def sums(self, amounts: Floats) -> Counts:
        """Like `counts`, with each row counting for its amount."""
        return self.ranking.counts(amounts * self.row_weights)

    def take(self, rows: Ints | Bools) -> "Scored":
        groups = None if self.groups is None else self.groups[rows]
        weights = None if self.weights is None else self.weights[rows]
        return Scored(self.actual[rows], self.scores[rows], groups, self.is_probability, weights)

    def units(self, task: Task) -> int:
        """How many independent cases a figure rests on: rows, or else groups, of the class that has fewer."""
        unit_of = self.unit_of
        kinds = [unit_of] if task == "regression" else [unit_of[self.actual == label] for label in (0, 1)]
        return min(map(_effective_number, kinds))


def _effective_number(groups: Ints) -> int:
    """Kish's: one huge group beside a few lone rows counts as one."""
    sizes = np.bincount(groups)
    return round(len(groups) ** 2 / max(int(sizes @ sizes), 1))
