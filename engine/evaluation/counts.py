"""The one counting routine. A row is flagged when its score is strictly above the threshold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..types import Bools, Floats, Ints
from ..wording import short_decimal_between

# One number, or an array with one for each of many thresholds.
Amount = Any

Cell = Literal["tp", "fp", "fn", "tn"]
CELLS: tuple[Cell, ...] = ("tp", "fp", "fn", "tn")

# Each rate is the share that the first cells make up of the second.
RATES: dict[str, tuple[tuple[Cell, ...], tuple[Cell, ...]]] = {
    "recall": (("tp",), ("tp", "fn")),
    "precision": (("tp",), ("tp", "fp")),
    "specificity": (("tn",), ("fp", "tn")),
    "fpr": (("fp",), ("fp", "tn")),
    "fnr": (("fn",), ("tp", "fn")),
    "npv": (("tn",), ("fn", "tn")),
    "accuracy": (("tp", "tn"), CELLS),
    "alert_rate": (("tp", "fp"), CELLS),
}


def ratio(top: Amount, bottom: Amount) -> Amount:
    """NaN, which stands for 'undefined', where there is nothing to divide by."""
    if isinstance(bottom, int | float) and bottom:
        return top / bottom
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = np.where(np.equal(bottom, 0), np.nan, np.divide(top, bottom))
    return shares if shares.ndim else float(shares)


def _rate(name: str) -> Any:
    return property(lambda confusion: ratio(*confusion.fraction(name)))


@dataclass(frozen=True)
class Confusion:
    """The four counts at one threshold, or arrays of them at many. An undefined metric is NaN."""

    tp: Amount
    fp: Amount
    fn: Amount
    tn: Amount

    recall = _rate("recall")
    precision = _rate("precision")
    specificity = _rate("specificity")
    fpr = _rate("fpr")
    fnr = _rate("fnr")
    npv = _rate("npv")
    accuracy = _rate("accuracy")
    alert_rate = _rate("alert_rate")

    def fraction(self, rate: str) -> tuple[Amount, Amount]:
        """The numerator and the denominator of one of `RATES`."""
        top, bottom = (sum(getattr(self, cell) for cell in cells) for cells in RATES[rate])
        return top, bottom

    @property
    def positives(self) -> Amount:
        return self.tp + self.fn

    @property
    def negatives(self) -> Amount:
        return self.fp + self.tn

    @property
    def flagged(self) -> Amount:
        return self.tp + self.fp

    @property
    def total(self) -> Amount:
        return self.positives + self.negatives

    @property
    def base_rate(self) -> Amount:
        return ratio(self.positives, self.total)

    @property
    def balanced_accuracy(self) -> Amount:
        return (self.recall + self.specificity) / 2

    @property
    def lift(self) -> Amount:
        return ratio(self.precision, self.base_rate)

    @property
    def mcc(self) -> Amount:
        # Floats from the first factor on, since the product of four counts overflows an int64.
        margins = 1.0 * self.positives * self.negatives * self.flagged * (self.fn + self.tn)
        return ratio(self.tp * self.tn - self.fp * self.fn, np.sqrt(margins))

    @property
    def f1(self) -> Amount:
        return self.fbeta(1)

    def fbeta(self, beta: float) -> Amount:
        return ratio((1 + beta**2) * self.tp, beta**2 * self.positives + self.flagged)

    def net_benefit(self, risk: Amount) -> Amount:
        """Catches per row, less false alarms at the odds of the `risk` at which one would act (Vickers and Elkin)."""
        return ratio(self.tp - self.fp * ratio(risk, 1 - risk), self.total)

    def take(self, positions: Amount) -> "Confusion":
        """Some of the entries, where the counts are arrays."""
        return Confusion(*(getattr(self, cell)[positions] for cell in CELLS))


@dataclass(frozen=True, eq=False)
class Counts:
    """The counts at every threshold that makes a difference.

    `levels` are the distinct scores in ascending order. Cut k flags the rows whose score is `levels[k]` or more,
    so cut 0 flags everyone and cut `len(levels)` nobody. `tp` and `fp` have one entry for each cut.
    """

    levels: Floats
    tp: Floats | Ints
    fp: Floats | Ints

    @cached_property
    def curve(self) -> Confusion:
        """The counts at all cuts, as arrays."""
        return Confusion(self.tp, self.fp, self.tp[0] - self.tp, self.fp[0] - self.fp)

    def cut(self, threshold: float) -> int:
        return int(np.searchsorted(self.levels, threshold, side="right"))

    def at(self, threshold: float) -> Confusion:
        return self.at_cut(self.cut(threshold))

    def at_cut(self, cut: int) -> Confusion:
        tp, fp = self.tp[cut].item(), self.fp[cut].item()
        return Confusion(tp, fp, self.tp[0].item() - tp, self.fp[0].item() - fp)

    def threshold(self, cut: int) -> float:
        """A short, finite decimal that makes this cut under both > and >=."""
        if 0 < cut < len(self.levels):
            return short_decimal_between(float(self.levels[cut - 1]), float(self.levels[cut]))
        low, high = float(self.levels[0]), float(self.levels[-1])
        margin = max(high / 5 - low / 5, abs(low) / 1000, abs(high) / 1000) or 1.0
        if cut == 0:
            return 0.0 if 0 < low <= high <= 1 else short_decimal_between(low - margin, low)
        return 1.0 if 0 <= low <= high < 1 else short_decimal_between(high, high + margin)

    def spread_cuts(self, most: int) -> Ints:
        """Up to about `most` cuts, the first and last included, spread evenly through both classes."""
        if len(self.levels) < most:
            return np.arange(len(self.levels) + 1)
        passed = 1 - (self.tp / (self.tp[0] or 1) + self.fp / (self.fp[0] or 1)) / 2
        return np.union1d(np.searchsorted(passed, np.linspace(0, 1, most)), [0, len(self.levels)])

    @property
    def roc_auc(self) -> float:
        """By trapezoids, so that a tie counts half."""
        area = np.sum(-np.diff(self.fp) * (self.tp[:-1] + self.tp[1:])) / 2
        return ratio(area, self.tp[0] * self.fp[0])

    @property
    def gini(self) -> float:
        return 2 * self.roc_auc - 1

    @property
    def ks(self) -> float:
        """Kolmogorov and Smirnov's: the widest gap between the classes' distributions of scores."""
        return float(np.max(np.abs(self.curve.recall - self.curve.fpr)))

    @property
    def average_precision(self) -> float:
        """Step-wise: each gain in recall counts at the precision that it is reached with."""
        gains = -np.diff(self.tp)
        steps = np.flatnonzero(gains > 0)
        return ratio(np.sum(gains[steps] * self.tp[steps] / (self.tp[steps] + self.fp[steps])), self.tp[0])


class Ranking:
    """Scores sorted once, so that counting them again under other weights takes a single pass."""

    def __init__(self, actual: Floats | Ints | Bools, scores: Floats) -> None:
        self.levels, self.level_of = np.unique(np.asarray(scores, dtype=np.float64), return_inverse=True)
        self.is_positive: Bools = np.asarray(actual) == 1
        self._slots = 2 * self.level_of + self.is_positive

    def counts(self, weights: Floats | Ints | None = None) -> Counts:
        """Whole numbers without `weights`, and sums of the rows' weights with them."""
        by_level = np.bincount(self._slots, weights, minlength=2 * len(self.levels) + 2)
        fp, tp = (np.cumsum(by_level[label::2][::-1])[::-1] for label in (0, 1))
        return Counts(self.levels, tp, fp)


def count(actual: Floats | Ints | Bools, scores: Floats, weights: Floats | None = None) -> Counts:
    return Ranking(actual, scores).counts(weights)


def cell_of(actual: Floats, scores: Floats, threshold: float) -> Ints:
    """Each row's cell of the confusion matrix, as a position in `CELLS`."""
    return 2 * ~(np.asarray(scores, dtype=np.float64) > threshold) + (actual != 1)
