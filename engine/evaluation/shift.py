"""Whether the values of a column, or the scores, are spread differently in new rows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import rel_entr, stdtr

from ..types import Floats, Ints
from ..wording import number, percent
from .counts import ratio
from .design import cross_products, sum_of_squares
from .scored import Scored

BLANK, OTHER = "(blank)", "(other)"
MOST_LABELS = 30
# Enough rows make any difference certain. Below this PSI, a seventh of a standard deviation, it is not worth a word.
LEAST_PSI = 0.02
_LEAST_SHARE = 1e-4
_FEW_VALUES = 12


@dataclass(frozen=True, eq=False)
class Values:
    """Numbers or categories, with the weights and groups of their rows."""

    cells: pd.Series
    weights: Floats | None = None
    groups: Ints | None = None


@dataclass(frozen=True, eq=False)
class Shift:
    """The shares of rows in each bin, `before` and `now`. Luck alone would give such a gap with at most this `chance`.

    `summary` says the main change in a phrase.
    """

    labels: tuple[str, ...]
    before: Floats
    now: Floats
    is_ordered: bool
    chance: float
    summary: str

    @property
    def psi(self) -> float:
        """The population stability index."""
        before, now = (np.maximum(shares, _LEAST_SHARE) for shares in (self.before, self.now))
        return float((now - before) @ np.log(now / before))

    def is_real(self, risk: float) -> bool:
        """On rows that have not changed, true with a chance of at most `risk`."""
        return self.chance < risk and self.psi >= LEAST_PSI


def measure_shift(old: Values, new: Values) -> Shift:
    """Numbers are binned at the old deciles. Blanks have the last bin."""
    is_ordered = not isinstance(old.cells.dtype, pd.CategoricalDtype)
    labels, bins = (_number_bins if is_ordered else _label_bins)(old, new)
    width = len(labels)
    tallies = [_Tally.of(values, own, width) for values, own in zip((old, new), bins, strict=True)]
    before, now = (tally.shares for tally in tallies)
    events = np.vstack([np.eye(width), np.tri(width)[1:-2]]) if is_ordered else np.eye(width)
    most = int(np.argmax(np.abs(now - before)))
    summary = f"{labels[most]}: from {percent(before[most])} to {percent(now[most])} of rows"
    if is_ordered and most < width - 1 and before[:-1].any() and now[:-1].any():
        was, became = (number(_quantiles(values, [0.5])[0], 3) for values in (old, new))
        summary = f"median from {was} to {became}" if was != became else summary
    used = np.flatnonzero(before + now)
    chance = _chance(np.unique(events[:, used], axis=0), *(tally.of_bins(used) for tally in tallies))
    return Shift(tuple(labels[at] for at in used), before[used], now[used], is_ordered, chance, summary)


def _quantiles(values: Values, shares: list[float] | Floats) -> Floats:
    cells = values.cells.to_numpy(dtype=float)
    present = ~np.isnan(cells)
    if not present.any():
        return np.zeros(1)
    if values.weights is not None:
        return np.quantile(cells[present], shares, weights=values.weights[present], method="inverted_cdf")
    ordered = np.sort(cells[present])
    return ordered[np.maximum(np.ceil(np.multiply(shares, len(ordered))).astype(int) - 1, 0)]


def _number_bins(old: Values, new: Values) -> tuple[list[str], list[Ints]]:
    sides = [np.ascontiguousarray(values.cells, dtype=float) for values in (old, new)]
    few = np.unique(np.concatenate([side[:200] for side in sides]))
    if len(few) <= _FEW_VALUES + 1:
        few = np.unique(np.concatenate([pd.unique(side) for side in sides]))
    if len(few := few[~np.isnan(few)]) <= _FEW_VALUES and len(few):
        cuts, labels = few[:-1], [number(value) for value in few]
    else:
        least, *deciles = _quantiles(old, np.arange(10) / 10)
        cuts = np.unique(deciles or [least])
        ends = _distinct_texts(cuts)
        labels = [f"up to {ends[0]}", *(f"{low} to {high}" for low, high in pairwise(ends)), f"over {ends[-1]}"]
        if cuts[0] == least:  # Where many rows have the least value, lower ones would hide among them.
            cuts, labels = np.append(np.nextafter(least, -np.inf), cuts), [f"under {ends[0]}", ends[0], *labels[1:]]
    return [*labels, BLANK], [_binned(side, cuts) for side in sides]


def _binned(cells: Floats, cuts: Floats) -> Ints:
    """With so few cuts, counting those below is several times as fast as a search."""
    bins = np.isnan(cells) * np.int8(len(cuts) + 1)
    for cut in cuts:
        bins += cells > cut
    return bins.astype(np.intp)


def _distinct_texts(cuts: Floats) -> list[str]:
    ways = ([number(cut, digits) for cut in cuts] for digits in range(3, 18))
    return next((texts for texts in ways if len(set(texts)) == len(texts)), list(map(str, cuts)))


def _label_bins(old: Values, new: Values) -> tuple[list[str], list[Ints]]:
    """The commonest labels of both sides together. Those of one side alone would differ by having been picked."""
    counts = old.cells.value_counts().add(new.cells.value_counts(), fill_value=0)
    kept = pd.Index(counts.nlargest(MOST_LABELS).index.tolist())
    bins = []
    for values in (old, new):
        places = kept.get_indexer(values.cells.cat.categories)
        bins.append(np.append(np.where(places < 0, len(kept), places), len(kept) + 1)[values.cells.array.codes])
    return [*map(str, kept), OTHER, BLANK], bins


@dataclass(frozen=True, eq=False)
class _Tally:
    """By bin, for weights that sum to 1: their sums, their `squares`, and their `products` within groups."""

    shares: Floats
    squares: Floats
    products: Floats

    @classmethod
    def of(cls, values: Values, bins: Ints, width: int) -> "_Tally":
        if values.weights is None and values.groups is None:
            shares = np.bincount(bins, minlength=width) / len(bins)
            return cls(shares, shares / len(bins), np.diag(shares / len(bins)))
        weights = np.full(len(bins), 1 / len(bins)) if values.weights is None else values.weights / values.weights.sum()
        shares, squares = (np.bincount(bins, part, minlength=width).astype(float) for part in (weights, weights**2))
        return cls(shares, squares, cross_products(Scored(weights, weights, values.groups), bins, width, weights))

    def of_bins(self, bins: Ints) -> "_Tally":
        return _Tally(self.shares[bins], self.squares[bins], self.products[np.ix_(bins, bins)])

    @property
    def rows(self) -> float:
        return float(1 / self.squares.sum())

    @property
    def groups(self) -> float:
        return float(1 / self.products.sum())


def _chance(events: Floats, old: _Tally, new: _Tally) -> float:
    """Each event is a set of bins, whose share gets a G test with a continuity correction; then Bonferroni's bound.

    Unlike one chi-squared test of all bins, that holds for a handful of rows and for rare labels. Rows count for less
    where they weigh unequally or are alike within groups.
    """
    sides, shares = (old, new), np.array([events @ old.shares, events @ new.shares]).clip(0, 1)
    common = np.average(shares, axis=0, weights=[old.rows, new.rows])
    if not (varies := (common > 1e-12) & (common < 1 - 1e-12)).any():
        return 1.0
    events, shares, common = events[varies], shares[:, varies], common[varies]
    spread = sum(side.rows**2 * (events - common[:, None]) ** 2 @ side.squares for side in sides)
    heaviness = np.maximum(spread / ((old.rows + new.rows) * common * (1 - common)), 1)
    alike = _likeness(events, sides)
    sizes = np.array([1 / (alike / side.groups + (1 - alike) * heaviness / side.rows) for side in sides])
    common = (sizes * shares).sum(axis=0) / sizes.sum(axis=0)
    gaps = sizes * (shares - common)
    seen = (common + np.sign(gaps) * np.maximum(np.abs(gaps) - 0.5, 0) / sizes).clip(0, 1)
    deviance = 2 * (sizes * (rel_entr(seen, common) + rel_entr(1 - seen, 1 - common))).sum(axis=0)
    freedom = max(old.groups + new.groups - 2, 1)
    return float(min(2 * len(events) * stdtr(freedom, -np.sqrt(max(deviance.max(), 0))), 1))


def _likeness(events: Floats, sides: tuple[_Tally, _Tally]) -> float:
    """The correlation of two rows of one group, for the event where it is largest. 1 if it cannot be measured."""
    grouped = [side for side in sides if side.groups < side.rows * (1 - 1e-9)]
    together, room = np.zeros((2, len(events)))
    for side in grouped:
        share = events @ side.shares
        deviations = events - share[:, None]
        pairs = sum_of_squares(deviations, side.products) - deviations**2 @ side.squares
        together += side.groups * pairs / (1 / side.groups - 1 / side.rows)
        room += (side.groups - 1) * share * (1 - share)
    if not (measured := room > 1e-9).any():
        return float(bool(grouped))
    return float(np.clip(ratio(together, room)[measured].max(), 0, 1))
