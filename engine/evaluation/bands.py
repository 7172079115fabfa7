"""Score bands: the rows in about equal parts, from the highest scores down."""

import numpy as np
import pandas as pd

from .counts import ratio
from .intervals import positive_shares
from .scored import Scored


def score_bands(scored: Scored, most: int = 10) -> pd.DataFrame:
    """A row for each band. Equal scores stay together, so there may be fewer bands. With weights, counts are sums.

    `rate` is the band's share of positives, and `lift` that over the base rate. `flagged`, `capture` and
    `cumulative_lift` are for this band and those above it: their share of the rows, their share of the positives,
    and the ratio of the two. `ks` is their share of the positives less their share of the negatives.
    """
    ranking, counts = scored.ranking, scored.counts()
    above = counts.curve.alert_rate
    middles = (above[:-1] + above[1:]) / 2
    band_of_level = np.unique(np.minimum(middles * most, most - 1).astype(int), return_inverse=True)[1]
    own, (low, high) = positive_shares(scored, band_of_level[ranking.level_of])
    cuts = np.unique(band_of_level, return_index=True)[1]
    down_to = counts.curve.take(cuts)
    return pd.DataFrame(
        {
            "band": np.arange(len(cuts)) + 1,
            "lowest_score": counts.levels[cuts],
            "highest_score": counts.levels[np.append(len(counts.levels), cuts[:-1]) - 1],
            "rows": own.flagged,
            "positives": own.tp,
            "rate": own.precision,
            "rate_low": low,
            "rate_high": high,
            "lift": ratio(own.precision, own.base_rate),
            "flagged": down_to.alert_rate,
            "capture": down_to.recall,
            "cumulative_lift": down_to.lift,
            "ks": down_to.recall - down_to.fpr,
        }
    )
