"""Counts in the user's own terms: what they cost, and what they become at another base rate and volume."""

import math
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..storable import storable
from ..types import Floats
from .bootstrap import Z, percentile_interval, resampled_sums
from .counts import CELLS, Amount, Confusion, Ranking, cell_of, ratio
from .scored import Scored


@storable("costs")
@dataclass(frozen=True)
class Costs:
    """What one row in each cell costs; a gain is negative. A miss also costs its row's `amount_column`."""

    tp: float = 0.0
    fp: float = 1.0
    fn: float = 1.0
    tn: float = 0.0
    amount_column: str | None = None

    def __post_init__(self) -> None:
        if not all(abs(getattr(self, cell)) < 1e15 for cell in CELLS):
            raise InputError("Each cost must be a number with at most 15 digits before the decimal point.")


@dataclass(frozen=True)
class Terms:
    """The costs, and the base rate and number of rows expected in use (None: as in the rows at hand)."""

    costs: Costs = Costs()
    base_rate: float | None = None
    volume: float | None = None

    def __post_init__(self) -> None:
        if self.base_rate is not None and not 0 < self.base_rate < 1:
            raise InputError("The base rate in use must lie between 0% and 100%.")
        if self.volume is not None and not 0 < self.volume < math.inf:
            raise InputError("The volume in use must be a number above 0.")

    def factors(self, seen: Confusion) -> tuple[Amount, Amount]:
        """How many rows in use one positive and one negative row stand for."""
        growth = 1.0 if self.volume is None else ratio(self.volume, seen.total)
        if self.base_rate is None:
            return growth, growth
        return growth * ratio(self.base_rate, seen.base_rate), growth * ratio(1 - self.base_rate, 1 - seen.base_rate)

    def in_use(self, seen: Confusion) -> Confusion:
        positive, negative = self.factors(seen)
        return Confusion(seen.tp * positive, seen.fp * negative, seen.fn * positive, seen.tn * negative)

    def cost(self, seen: Confusion, missed_amount: Amount = 0.0) -> Amount:
        """The total in use, from the counts seen and the summed amounts of the positives missed among them."""
        expected = self.in_use(seen)
        fixed = sum(getattr(self.costs, cell) * getattr(expected, cell) for cell in CELLS)
        return fixed + missed_amount * self.factors(seen)[0]


def missed_amounts(ranking: Ranking, amounts: Floats | None) -> Amount:
    """At each cut, the summed amounts of the positives that are not flagged."""
    return 0.0 if amounts is None else ranking.counts(amounts).curve.fn


def cost_with_interval(
    scored: Scored, threshold: float, terms: Terms, amounts: Floats | None = None
) -> tuple[float, float, float]:
    """The total cost at a threshold, and the ends of its bootstrap interval."""
    cells = cell_of(scored.actual, scored.scores, threshold)
    seen = Confusion(*np.bincount(cells, minlength=4))
    drawn = Confusion(*resampled_sums(cells, 4, scored.groups).T)
    missed: Amount = 0.0
    missed_drawn: Amount = 0.0
    if amounts is not None:
        miss = CELLS.index("fn")
        missed = amounts[cells == miss].sum()
        missed_drawn = resampled_sums(cells, 4, scored.groups, amounts)[:, miss]
    draws = Terms(terms.costs, terms.base_rate, terms.volume or seen.total).cost(drawn, missed_drawn)
    return float(terms.cost(seen, missed)), *percentile_interval(draws)


def near_best_range(scored: Scored, terms: Terms, amounts: Floats | None = None) -> tuple[float, float]:
    """The lowest and highest thresholds whose extra cost over the best lies within its own 95% margin of error.

    The gap is paired, since two thresholds differ only in the rows between them. A margin of one standard error
    would often leave out the truly best threshold, because the best one seen is partly lucky.
    """
    ranking = Ranking(scored.actual, scored.scores)
    counts = ranking.counts()
    total = terms.cost(counts.curve, missed_amounts(ranking, amounts))
    best = int(np.argmin(total))
    cuts = np.union1d(counts.spread_cuts(200), [best])
    positive, negative = terms.factors(counts.at_cut(0))
    costs = terms.costs
    extra_if_passed = np.where(
        ranking.is_positive,
        positive * (costs.fn - costs.tp + (0 if amounts is None else amounts)),
        negative * (costs.tn - costs.fp),
    )
    first_cut_to_pass = np.searchsorted(cuts, ranking.level_of, side="right")
    drawn = resampled_sums(first_cut_to_pass, len(cuts), scored.groups, extra_if_passed).cumsum(axis=1)
    error = (drawn - drawn[:, cuts == best]).std(axis=0)
    close = cuts[total[cuts] - total[best] <= Z * error]
    return counts.threshold(int(close[0])), counts.threshold(int(close[-1]))
