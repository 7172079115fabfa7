"""Bootstrap draws, as weights, so that nothing has to be copied or sorted again."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from ..types import Floats, Ints

CONFIDENCE = 0.95
Z = float(ndtri((1 + CONFIDENCE) / 2))


def resampling_weights(size: int, groups: Ints | None = None, draws: int = 200, seed: int = 0) -> Iterator[Ints]:
    """For each draw, how often each row was drawn. With `groups`, whole groups are drawn.

    The same arguments give the same draws, which pairs the draws of several models on the same rows.
    """
    unit_of = None if groups is None else np.unique(groups, return_inverse=True)[1]
    units = size if unit_of is None else int(unit_of.max(initial=-1)) + 1
    generator = np.random.default_rng(seed)
    for _ in range(draws):
        times = np.bincount(generator.integers(units, size=units), minlength=units)
        yield times if unit_of is None else times[unit_of]


def affordable_draws(size: int) -> int:
    """Many draws on a small table and fewer on a large one, whose intervals are narrow anyway."""
    return int(np.clip(20_000_000 // max(size, 1), 100, 1000))


def resampled_sums(bins: Ints, width: int, groups: Ints | None, values: Floats | None = None) -> Floats:
    """A table of draws by bins: the sum of `values` (else the count) over the drawn rows in each bin."""
    unit_of = np.arange(len(bins)) if groups is None else np.unique(groups, return_inverse=True)[1]
    by_unit = sparse.csr_array(
        (np.ones(len(bins)) if values is None else values, (bins, unit_of)), shape=(width, unit_of.max() + 1)
    )
    draws = resampling_weights(by_unit.shape[1], draws=affordable_draws(4 * len(bins)))
    return np.array([by_unit @ weights for weights in draws])


def percentile_interval(draws: Floats | list[float], confidence: float = CONFIDENCE) -> tuple[float, float]:
    """The central interval of the draws on which the figure is defined; NaN if there are none."""
    values = np.asarray(draws, dtype=np.float64)
    values = values[np.isfinite(values)]
    if not len(values):
        return np.nan, np.nan
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)
