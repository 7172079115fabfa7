"""What evaluation is given."""

from dataclasses import dataclass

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

    def counts(self) -> Counts:
        """Whole numbers of rows, or sums of their weights."""
        return Ranking(self.actual, self.scores).counts(self.weights)

    def take(self, rows: Ints | Bools) -> "Scored":
        groups = None if self.groups is None else self.groups[rows]
        weights = None if self.weights is None else self.weights[rows]
        return Scored(self.actual[rows], self.scores[rows], groups, self.is_probability, weights)

    def units(self, task: Task) -> int:
        """How many independent cases a figure rests on: rows, or else groups, of the class that has fewer."""
        unit_of = np.arange(len(self.actual)) if self.groups is None else self.groups
        kinds = [unit_of] if task == "regression" else [unit_of[self.actual == label] for label in (0, 1)]
        return min(map(_effective_number, kinds))


def _effective_number(groups: Ints) -> int:
    """Kish's: one huge group beside a few lone rows counts as one."""
    sizes = np.unique(groups, return_counts=True)[1]
    return round(len(groups) ** 2 / max(int(sizes @ sizes), 1))
