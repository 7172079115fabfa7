"""Do the scores mean what they say? The share of positives among rows of about equal score."""

from dataclasses import dataclass

import numpy as np

from ..types import Floats, Ints
from .bootstrap import resampled_sums
from .counts import Confusion
from .intervals import design_effects, wilson
from .scored import Scored

MOST_BINS = 10
POSITIVES_IN_BIN = 12


@dataclass(frozen=True, eq=False)
class Reliability:
    """One entry for each bin, in rising order of score."""

    mean_score: Floats
    rate: Floats
    low: Floats
    high: Floats
    rows: Ints


def reliability(scored: Scored) -> Reliability:
    """Each bin holds an equal share of the expected positives.

    Bins of equal width or of equal size would, at a 1% base rate, leave most of them with no positive at all.
    """
    levels, level_of, sizes = np.unique(scored.scores, return_inverse=True, return_counts=True)
    expected = (levels + scored.actual.mean() / 20 + 1e-12) * sizes
    count = int(np.clip(scored.actual.sum() // POSITIVES_IN_BIN, 3, MOST_BINS))
    middles = (np.cumsum(expected) - expected / 2) / expected.sum()
    bin_of = np.unique((middles * count).astype(int), return_inverse=True)[1][level_of]
    rows, cells = np.bincount(bin_of), 2 * bin_of + (scored.actual == 1)
    seen = np.bincount(cells, minlength=2 * len(rows))
    effect: Floats | float = 1.0
    if scored.groups is not None:
        drawn = resampled_sums(cells, len(seen), scored.groups)
        effect = design_effects(_as_alerts(seen), _as_alerts(drawn), "precision")
    low, high = wilson(seen[1::2], rows, effect)
    return Reliability(np.bincount(bin_of, scored.scores) / rows, seen[1::2] / rows, low, high, rows)


def _as_alerts(by_class: Floats | Ints) -> Confusion:
    """A bin's share of positives is the precision of flagging just that bin."""
    return Confusion(tp=by_class[..., 1::2], fp=by_class[..., ::2], fn=0, tn=0)
