"""The standardised inputs of the models that multiply columns by weights."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..storable import storable
from ..types import Floats, Ints
from .schema import Schema

NUMBER, MISSING = -1, -2
MOST_INDICATORS = 1000
# Up to this many indicators of one column are quicker to multiply than to look up.
MOST_DENSE_LEVELS = 3
# No input strays further than this, so that a wild cell in a new row cannot overflow.
LARGEST_INPUT = 1e6
QUANTILE_ROWS = 50_000
NO_FENCES = (-np.inf, np.inf)
CLEAR_GAIN = 2.0


class Inputs(NamedTuple):
    """A design matrix without the zeros of its long categories. The last axis runs over rows.

    `dense[k]` is input `dense_at[k]`. Each line of `slots` is a category, and holds the input that is 1 in
    each row, or `width` where none is.
    """

    dense: NDArray[np.float32]
    dense_at: NDArray[np.int64]
    slots: NDArray[np.uint32]
    width: int

    def between(self, start: int, stop: int) -> "Inputs":
        return self._replace(dense=self.dense[:, start:stop].copy(), slots=self.slots[:, start:stop].copy())

    def matrix(self) -> Any:
        """Rows by inputs in double precision, for scikit-learn: sparse if there are long categories."""
        if not len(self.slots):
            return self.dense.T.astype(float)
        rows = self.slots.shape[1]
        places = np.vstack([np.broadcast_to(self.dense_at[:, None], self.dense.shape), self.slots]).T
        values = np.vstack([self.dense, np.ones(self.slots.shape)]).T
        starts = np.arange(rows + 1) * places.shape[1]
        return csr_array((values.ravel(), places.ravel(), starts), shape=(rows, self.width + 1))[:, :-1]


@storable("design")
@dataclass(frozen=True, eq=False)
class Design:
    """Input j is (value - centre[j]) / scale[j], where the value comes from encoded column `source[j]`.

    `level[j]` says which value: the NUMBER itself (its mean where missing), 1 where it is MISSING, or 1
    where the category has that code. Indicators are not stretched, so that a ridge penalty holds a rare
    level near zero, and those of a long category are not centred either, so that they stay sparse.
    A number grows only as a logarithm below `low[j]` and above `high[j]`, which may be infinite.
    """

    source: Ints
    level: Ints
    centre: Floats
    scale: Floats
    low: Floats
    high: Floats

    @classmethod
    def learn(cls, X: Floats, weight: Floats, schema: Schema, *, compress_for: Floats | None = None) -> "Design":
        """Given a target to `compress_for`, tails are compressed except where they follow it better as they are."""
        share = weight / weight.sum()
        numbers: list[tuple[float, ...]] = []
        indicators: list[tuple[float, tuple[float, ...]]] = []
        for position, feature in enumerate(schema.features):
            gaps = np.isnan(X[:, position])
            known = ~gaps if gaps.any() else slice(None)
            values, shares = X[known, position], share[known]
            rates = {MISSING: share[gaps].sum()} if 0 < len(values) < len(X) else {}
            if len(values) and values.min() < values.max():
                if feature.is_category:
                    rates |= _level_shares(values, shares)
                else:
                    fences = NO_FENCES if compress_for is None else _helpful_fences(values, shares, compress_for[known])
                    numbers.append((position, NUMBER, *mean_and_spread(_compressed(values, *fences), shares), *fences))
            centred = len(rates) <= MOST_DENSE_LEVELS
            indicators += [(-rate, (position, level, rate * centred, 1, *NO_FENCES)) for level, rate in rates.items()]
        commonest = [indicator for _, indicator in sorted(indicators)[:MOST_INDICATORS]]
        source, level, *scaling = np.array(sorted(numbers + commonest)).reshape(-1, 6).T.copy()
        return cls(source.astype(int), level.astype(int), *scaling)

    @staticmethod
    def width(schema: Schema) -> int:
        """About how many inputs a schema gives."""
        levels = sum(len(feature.levels or ()) for feature in schema.features)
        return len(schema.features) + min(levels, MOST_INDICATORS)

    @staticmethod
    def row_bytes(schema: Schema) -> int:
        """The most that one row of `compact` takes."""
        return 4 * sum(MOST_DENSE_LEVELS if feature.is_category else 2 for feature in schema.features)

    def apply(self, X: Floats, dtype: Any = np.float64) -> Floats:
        inputs = np.empty((len(X), len(self.source)), dtype=dtype, order="F")
        for j in range(len(self.source)):
            inputs[:, j] = self.column(X, j)
        return inputs

    def compact(self, X: Floats) -> Inputs:
        """The same numbers as `apply`, in memory that does not grow with the number of levels."""
        width = len(self.source)
        sparse = (self.level != NUMBER) & (self.centre == 0)
        dense_at, categories = np.flatnonzero(~sparse), np.unique(self.source[sparse])
        dense = np.empty((len(dense_at), len(X)), dtype=np.float32)
        for line, j in zip(dense, dense_at.tolist(), strict=True):
            line[:] = self.column(X, j)
        slots = np.empty((len(categories), len(X)), dtype=np.uint32)
        for slot, source in zip(slots, categories, strict=True):
            members = np.flatnonzero(sparse & (self.source == source))
            lookup = np.full(self.level[members].max() - MISSING + 2, width)
            lookup[self.level[members] - MISSING] = members
            codes = np.where(np.isnan(X[:, source]), MISSING, X[:, source]).astype(int)
            slot[:] = lookup.take(codes - MISSING, mode="clip")
        return Inputs(dense, dense_at, slots, width)

    def column(self, X: Floats, j: int) -> Floats:
        """Input j of each row."""
        values, level = X[:, self.source[j]], self.level[j]
        if level != NUMBER:
            return (np.isnan(values) if level == MISSING else values == level) - self.centre[j]
        with np.errstate(over="ignore"):
            standard = _compressed(values, self.low[j], self.high[j]) - self.centre[j]
            standard /= self.scale[j]
        standard[np.isnan(standard)] = 0.0
        return standard.clip(-LARGEST_INPUT, LARGEST_INPUT, out=standard)

    def names(self, schema: Schema) -> list[str]:
        """Each input in the user's words."""
        names = []
        for source, level in zip(self.source, self.level, strict=True):
            feature = schema.features[source]
            if level == NUMBER:
                names.append(feature.name)
            else:
                value = "missing" if level == MISSING else (feature.levels or ())[level]
                names.append(f"{feature.name} is {value}")
        return names


def mean_and_spread(values: Floats, weight: Floats) -> tuple[float, float]:
    """The weighted mean and standard deviation, which is 1 for a constant. Huge values do not overflow."""
    low, high, total = values.min(), values.max(), weight.sum()
    unit = max(-low, high) or 1.0
    scaled = values / unit
    mean = (scaled * weight).sum() / total
    spread = np.sqrt(((scaled - mean) ** 2 * weight).sum() / total)
    return float(mean * unit), float(spread * unit) if low < high and spread else 1.0


def _level_shares(codes: Floats, shares: Floats) -> dict[int, float]:
    totals = np.bincount(codes.astype(int), weights=shares)
    seen = np.flatnonzero(totals)
    # Of two levels, the second says it all.
    return {int(code): totals[code] for code in (seen[1:] if len(seen) == 2 else seen)}


def _helpful_fences(values: Floats, shares: Floats, target: Floats) -> tuple[float, float]:
    """No fences for a column that stays near them, or whose squared z-score against the target they clearly lower."""
    low, high = _fences(values)
    margin = (high - low) / 2
    if low - margin <= values.min() and values.max() <= high + margin:
        return NO_FENCES
    weighted = _standardised(target, shares) * shares / shares.sum()
    raw, bent = ((_standardised(x, shares) * weighted).sum() for x in (values, _compressed(values, low, high)))
    return NO_FENCES if len(values) * (raw**2 - bent**2) > CLEAR_GAIN else (low, high)


def _standardised(values: Floats, weight: Floats) -> Floats:
    mean, spread = mean_and_spread(values, weight)
    return (values - mean) / spread


def _fences(values: Floats) -> tuple[float, float]:
    """Tukey's fences; where most values are the same, the typical distance of the others from them."""
    sample = values[:: len(values) // QUANTILE_ROWS + 1]
    # Sorting is several times quicker than np.quantile, which counts on a wide table.
    ordered, ranks = np.sort(sample), np.array([0.25, 0.75]) * (len(sample) - 1)
    around = np.unique([np.floor(ranks), np.ceil(ranks)]).astype(int)
    first, third = np.interp(ranks, around, ordered[around])
    if first == third and (sample != first).any():
        reach = np.median(np.abs(sample[sample != first] - first))
    else:
        reach = 1.5 * (third - first)
    return (first - reach, third + reach) if first - reach < third + reach else NO_FENCES


def _compressed(values: Floats, low: float, high: float) -> Floats:
    """The values, bent smoothly into a logarithm past the fences. Their order is kept."""
    if not np.isfinite(high - low):
        return values
    inside = values.clip(low, high)
    excess, unit = values - inside, (high - low) / 8
    with np.errstate(over="ignore"):
        steps = np.minimum(np.abs(excess) / unit, np.finfo(float).max)
    return inside + np.copysign(unit * np.log1p(steps), excess)
