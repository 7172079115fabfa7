"""Do the scores mean what they say? The share of positives among rows of about equal score."""

from dataclasses import dataclass

import numpy as np

from ..types import Floats, Ints
from .counts import ratio
from .intervals import positive_shares
from .scored import Scored

MOST_BINS = 10
POSITIVES_IN_BIN = 12


@dataclass(frozen=True, eq=False)
class Reliability:
    """One entry for each bin, in rising order of score. With weights, `rows` are their sums."""

    mean_score: Floats
    rate: Floats
    low: Floats
    high: Floats
    rows: Floats | Ints


def reliability(scored: Scored) -> Reliability:
    """Each bin holds an equal share of the expected positives.

    Bins of equal width or of equal size would, at a 1% base rate, leave most of them with no positive at all.
    """
    levels, level_of, weights = scored.ranking.levels, scored.ranking.level_of, scored.row_weights
    expected = (levels + np.average(scored.actual, weights=weights) / 20 + 1e-12) * np.bincount(level_of, weights)
    count = int(np.clip(scored.actual.sum() // POSITIVES_IN_BIN, 3, MOST_BINS))
    middles = (np.cumsum(expected) - expected / 2) / expected.sum()
    bin_of = np.unique(np.minimum(middles * count, count - 1).astype(int), return_inverse=True)[1][level_of]
    seen, (low, high) = positive_shares(scored, bin_of)
    mean_score = ratio(np.bincount(bin_of, weights * scored.scores), seen.flagged)
    return Reliability(mean_score, seen.precision, low, high, seen.flagged)
