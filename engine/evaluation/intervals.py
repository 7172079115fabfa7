"""95% intervals on rates.

They are Wilson's. Rows in groups carry less information than their number suggests, so whole groups are
bootstrapped to measure how much less (the design effect), and the number of rows is divided by that. Unlike
a percentile interval, this keeps a width when a rate is 0% or 100%.
"""

from dataclasses import dataclass

import numpy as np

from ..types import Floats, Ints
from .bootstrap import Z, resampled_sums
from .counts import RATES, Amount, Confusion, Ranking, ratio
from .scored import Scored


def wilson(hits: Amount, rows: Amount, design_effect: Amount = 1.0) -> tuple[Amount, Amount]:
    share, pull = ratio(hits, rows), ratio(Z**2 * design_effect, rows)
    half_width = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = (np.clip((share + pull / 2 + side * half_width) / (1 + pull), 0, 1) for side in (-1, 1))
    return low, high


def design_effects(seen: Confusion, drawn: Confusion, rate: str) -> Floats:
    """The variance of a rate over draws of groups, as a multiple of its variance over independent rows.

    `seen` holds arrays, and `drawn` a row of such arrays for each draw. Where a rate cannot vary, the largest
    effect found elsewhere stands in.
    """
    hits, rows = seen.fraction(rate)
    share = ratio(hits, rows)
    deviations = ratio(*drawn.fraction(rate)) - share
    variance = ratio(np.nansum(deviations**2, axis=0), np.isfinite(deviations).sum(axis=0))
    effects = np.maximum(ratio(variance * rows, share * (1 - share)), 1.0)
    return np.nan_to_num(effects, nan=np.nanmax(effects, initial=1.0))


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each rate's design effect at some of the cuts. A cut in between takes that of the next one up."""

    cuts: Ints
    effects: dict[str, Floats]

    def effect(self, rate: str, cut: int) -> float:
        return float(self.effects[rate][np.searchsorted(self.cuts, cut)])


def measure_grouping(ranking: Ranking, groups: Ints | None) -> Grouping:
    if groups is None:
        return Grouping(np.array([len(ranking.levels)]), {rate: np.ones(1) for rate in RATES})
    counts = ranking.counts()
    cuts = counts.spread_cuts(100)
    first_cut_to_pass = np.searchsorted(cuts, ranking.level_of, side="right")
    sums = resampled_sums(2 * first_cut_to_pass + ranking.is_positive, 2 * len(cuts), groups)
    tn, fn = (sums[:, label::2].cumsum(axis=1) for label in (0, 1))
    drawn = Confusion(fn[:, -1:] - fn, tn[:, -1:] - tn, fn, tn)
    curve = counts.curve
    seen = Confusion(curve.tp[cuts], curve.fp[cuts], curve.fn[cuts], curve.tn[cuts])
    return Grouping(cuts, {rate: design_effects(seen, drawn, rate) for rate in RATES})


def rate_intervals(scored: Scored, threshold: float) -> dict[str, tuple[float, float]]:
    """The interval of each of `RATES`; NaN where the rate is undefined."""
    ranking = Ranking(scored.actual, scored.scores)
    counts, grouping = ranking.counts(), measure_grouping(ranking, scored.groups)
    cut = counts.cut(threshold)
    return {rate: wilson(*counts.at_cut(cut).fraction(rate), grouping.effect(rate, cut)) for rate in RATES}
