"""A model that divides rows into regions, with the table's real rows counted in each, whatever it was fitted on."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..training.result import Result
from ..types import Floats, Ints
from ..wording import number, percent

_ROWS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Tally:
    """The rows in each region, and the sum of their target."""

    rows: Ints
    total: Floats

    @cached_property
    def mean(self) -> Floats:
        return self.total / np.where(self.rows > 0, self.rows, np.nan)


@dataclass(frozen=True, eq=False)
class RegionCounts(ABC):
    result: Result

    @abstractmethod
    def _tally(self, rows: Ints) -> Tally: ...

    @property
    def is_classification(self) -> bool:
        return self.result.dataset.task == "classification"

    @cached_property
    def training(self) -> Tally:
        return self._tally(self.result.fitted_rows)

    @cached_property
    def test(self) -> Tally:
        return self._tally(self.result.dataset.test)

    def figure(self, value: float) -> str:
        """A positive rate or a mean; a dash where there are no rows."""
        if np.isnan(value):
            return "–"
        return percent(value) if self.is_classification else number(value, 3)

    def _encoded_blocks(self) -> Iterator[Floats]:
        assert self.result.model is not None
        X = self.result.dataset.X
        for start in range(0, len(X), _ROWS_AT_ONCE):
            yield self.result.model.encode(X.iloc[start : start + _ROWS_AT_ONCE])
