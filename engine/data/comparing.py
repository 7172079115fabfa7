"""A column of new rows beside the same column in training, and notes on how it differs."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..notes import Note
from ..types import Floats
from ..wording import count, number
from .reading.columns import Converted
from .spelling import quoted
from .table import Column

# So few rows may all be unusual by chance, and say nothing about how a file was written.
HANDFUL = 6
_ENOUGH = 20_000


@dataclass(frozen=True, eq=False)
class Comparison:
    """`is_needed` is false for a column that no model uses, which may well have gaps."""

    before: Column
    trained_on: pd.Series
    new: Converted
    file: str
    is_needed: bool

    @property
    def name(self) -> str:
        return self.before.name

    @property
    def rows(self) -> int:
        return len(self.new.values)

    @property
    def filled(self) -> int:
        return self.rows - self.new.column.missing

    @property
    def share_filled_before(self) -> float:
        return 1 - self.before.missing / len(self.trained_on)

    @cached_property
    def numbers(self) -> tuple[Floats, Floats]:
        """Enough of the numbers of training, and of the new ones, in order."""
        return _some(self.trained_on.to_numpy()), _some(self.new.values)

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(self.trained_on.min()), float(self.trained_on.max())

    @cached_property
    def unseen(self) -> pd.Series:
        """The number of rows of each label that training never had, commonest first."""
        counts = pd.Series(self.new.values).value_counts()
        return counts[~counts.index.isin(self.trained_on.cat.categories)]


def _some(values: Floats) -> Floats:
    present = values[~np.isnan(values)]
    return np.sort(np.random.default_rng(0).choice(present, _ENOUGH) if len(present) > _ENOUGH else present)


def shift(old: Floats, new: Floats) -> tuple[float, bool]:
    """How far the new values' mean rank among the sorted old ones is from a half, and whether that is beyond chance.

    Equal values count once towards the evidence, as when every row of a day has that day's price.
    """
    ranks = (np.searchsorted(old, new) + np.searchsorted(old, new, "right")) / (2 * len(old))
    gap, evidence = float(ranks.mean() - 0.5), 1 / (1 / len(np.unique(new)) + 1 / len(old))
    return gap, abs(gap) * np.sqrt(12 * evidence) > 4.4


def differences(pair: Comparison) -> Iterator[Note]:
    where = f"In {pair.name!r},"
    gaps = pair.new.column.missing - pair.new.stray_count
    expected = pair.rows * (1 - pair.share_filled_before)
    if pair.is_needed and gaps > expected + 4 * np.sqrt(expected) + 0.05 * pair.rows * (expected > 0):
        before = "fewer had" if expected else "none had"
        yield Note("more-gaps", f"{where} {count(gaps, 'row has', 'rows have')} no value, where {before} in training.")
    if pair.before.kind == "category" and len(pair.unseen):
        labels, rows = quoted(pair.unseen.index[:1000], "or"), count(int(pair.unseen.sum()), "row")
        yield Note("unseen-values", f"{where} the training file never had {labels} ({rows}).")
    if pair.before.kind == "number" and pair.is_needed and pair.filled and pair.share_filled_before:
        (old, new), (low, high) = pair.numbers, pair.span
        margin = high / 4 - low / 4
        gap, is_real = shift(old, new)
        if far := int(np.count_nonzero((pair.new.values < low - margin) | (pair.new.values > high + margin))):
            rows = count(far, "row lies", "rows lie")
            yield Note("unusual-values", f"{where} {rows} far outside the {number(low)} to {number(high)} of training.")
        elif is_real and abs(gap) > 0.1:
            medians = f"{number(float(np.median(new)))}, where it was {number(float(np.median(old)))}"
            yield Note("shifted-values", f"{where} the median is now {medians} in training.")
