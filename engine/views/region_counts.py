"""A model that divides rows into regions, with the table's real rows counted in each, whatever it was fitted on."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..inspection.phrasing import Phrasing
from ..models.rules import Condition, amount_text
from ..models.schema import MOST_LEVELS
from ..training.result import Result
from ..types import Floats, Ints
from ..wording import number, percent

_ROWS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Tally:
    """The rows in each region, the sum of their weights, and the weighted sum of their target."""

    rows: Ints
    weight: Floats
    total: Floats

    @cached_property
    def mean(self) -> Floats:
        return self.total / np.where(self.rows > 0, self.weight, np.nan)

    @property
    def overall(self) -> float:
        """The mean over regions that share no row."""
        return float(self.total.sum() / self.weight.sum())


@dataclass(frozen=True, eq=False)
class RegionCounts(ABC):
    result: Result

    @abstractmethod
    def _sums(self, rows: Ints, amounts: Floats) -> Floats:
        """These rows' amounts, summed in each region."""

    @property
    def is_classification(self) -> bool:
        return self.result.dataset.task == "classification"

    @cached_property
    def training(self) -> Tally:
        return self._tally(self.result.fitted_rows)

    @cached_property
    def test(self) -> Tally:
        return self._tally(self.result.dataset.test)

    @property
    def part_rows(self) -> dict[str, Ints]:
        """Under cross-validation this model has trained on every row, so it has no test rows."""
        dataset = self.result.dataset
        return {"training": self.result.fitted_rows} | ({} if dataset.is_cross_validated else {"test": dataset.test})

    @cached_property
    def parts(self) -> dict[str, Tally]:
        return {part: getattr(self, part) for part in self.part_rows}

    @property
    def measure(self) -> str:
        dataset = self.result.dataset
        words = f"Share with {dataset.positive_name}" if self.is_classification else f"Mean {dataset.question.target}"
        return words if dataset.weights is None else f"{words}, weighted"

    @property
    def caveats(self) -> str:
        """Why the flags or the counts beside the slider may differ from what the regions' own rows suggest."""
        sentences = []
        if self.result.is_corrected:
            sentences.append(
                "Flags follow the score, corrected to the real base rate. It can rank differently from the share."
            )
        if self.result.dataset.is_cross_validated:
            sentences.append("This is the final model, fitted on all rows: none of its figures is cross-validated.")
        return " ".join(sentences)

    def score_text(self, score: float) -> str:
        return f"score {amount_text(score, digits=3)}" if self.is_classification else ""

    def heats(self, means: Floats) -> Floats:
        """From 0 to 1, for the length of a bar. A region without rows has none."""
        low = 0.0 if self.is_classification else np.nanmin(means, initial=np.inf)
        return np.nan_to_num((means - low) / (np.nanmax(means, initial=-np.inf) - low or 1.0)).round(3)

    def phrase(self, condition: Condition, most_levels: int = MOST_LEVELS) -> str:
        return self._phrasing.condition(condition, most_levels)

    @cached_property
    def _phrasing(self) -> Phrasing:
        model, dataset = self.result.model, self.result.dataset
        assert model is not None
        return dataset.cache.get(("phrasing", self.result.key), lambda: Phrasing(model.schema_, dataset.X))

    def _tally(self, rows: Ints) -> Tally:
        dataset, ones = self.result.dataset, np.ones(len(rows))
        weights = ones if dataset.weights is None else dataset.weights[rows]
        counts, weight, total = (self._sums(rows, amounts) for amounts in (ones, weights, weights * dataset.y[rows]))
        return Tally(counts.astype(int), weight, total)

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
