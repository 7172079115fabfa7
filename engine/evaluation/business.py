"""Counts in the user's own terms: what they cost, and what they become at another base rate and volume."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..storable import storable
from ..types import Floats, Ints
from .counts import CELLS, Amount, Cell, Confusion, Counts, cell_of, ratio
from .design import LEAST_UNITS, Z, cross_products, sum_of_squares
from .figures import Total, likely_extremes
from .scored import Scored


@storable("costs")
@dataclass(frozen=True)
class Costs:
    """What one row costs in each of the four outcomes: a fixed sum, plus a share of the row's own amount.

    A gain is negative. The shares count only where there are amounts.

    Parameters
    ----------
    tp, fp, fn, tn : float, default 0, 1, 1 and 0
        The fixed cost of a catch, a false alarm, a miss, and a row rightly left alone.
    amount_column : str, optional
        The column that holds each row's amount. `choose_threshold` takes the amounts themselves instead.
    tp_share, fp_share, fn_share, tn_share : float, default 0, 0, 1 and 0
        The share of its amount that a row costs on top. By default a miss costs its whole amount.
    review : float, optional
        What a review costs, where there is a review threshold. It is taken to find the truth, so the row then also
        costs what a catch does, or a row rightly left alone. By default a reviewed row costs what a flagged one does.

    Attributes
    ----------
    tp, fp, fn, tn, amount_column, tp_share, fp_share, fn_share, tn_share, review
        As given. They cannot be changed.

    Examples
    --------
    A default that is missed loses 45% of the loan, and a wrong refusal 8%:

    >>> from skewlens import Costs, choose_threshold
    >>> costs = Costs(fp=0, fn=0, fn_share=0.45, fp_share=0.08)
    >>> defaulted, risk = [0, 1, 0, 1], [0.1, 0.3, 0.5, 0.9]
    >>> choose_threshold(defaulted, risk, "cost", costs=costs, amounts=[500, 1000, 2000, 800])
    0.2
    >>> choose_threshold(defaulted, risk, "cost", costs=costs, amounts=[500, 1000, 9000, 800])
    0.7
    """

    tp: float = 0.0
    fp: float = 1.0
    fn: float = 1.0
    tn: float = 0.0
    amount_column: str | None = None
    tp_share: float = 0.0
    fp_share: float = 0.0
    fn_share: float = 1.0
    tn_share: float = 0.0
    review: float | None = None

    def __post_init__(self) -> None:
        figures = [figure for cell in CELLS for figure in (getattr(self, cell), self.share(cell))]
        if not all(abs(figure) < 1e15 for figure in (*figures, self.review or 0)):
            raise InputError("Each cost must be a number with at most 15 digits before the decimal point.")

    @property
    def in_review(self) -> "Costs":
        """The costs of a threshold that sends the rows above it to review."""
        if self.review is None:
            return self
        return replace(self, tp=self.tp + self.review, fp=self.tn + self.review, fp_share=self.tn_share)

    def share(self, cell: Cell) -> float:
        return getattr(self, f"{cell}_share")

    def of_rows(self, cells: Ints, amounts: Floats | None) -> Floats:
        """What each row costs in its cell, which is given as a position in `CELLS`."""
        fixed, shares = np.array([(getattr(self, cell), self.share(cell)) for cell in CELLS], dtype=float).T
        return fixed[cells] if amounts is None else fixed[cells] + shares[cells] * amounts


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

    def for_rows(self, counts: Counts) -> "Terms":
        """With these rows as the volume, if none is set, so that a budget means the same in any sample of them."""
        return replace(self, volume=self.volume or counts.at_cut(0).total)

    def factors(self, seen: Confusion) -> tuple[Amount, Amount]:
        """How many rows in use one positive and one negative row stand for."""
        growth = 1.0 if self.volume is None else ratio(self.volume, seen.total)
        if self.base_rate is None:
            return growth, growth
        return growth * ratio(self.base_rate, seen.base_rate), growth * ratio(1 - self.base_rate, 1 - seen.base_rate)

    def in_use(self, seen: Confusion) -> Confusion:
        positive, negative = self.factors(seen)
        return Confusion(seen.tp * positive, seen.fp * negative, seen.fn * positive, seen.tn * negative)

    def cost(self, seen: Confusion, amounts: Confusion | None = None) -> Amount:
        """The total in use, from the counts seen and the summed amounts of the rows in each cell."""
        tp, fp, fn, tn = (
            getattr(self.costs, cell) * getattr(seen, cell)
            + (0 if amounts is None else self.costs.share(cell) * getattr(amounts, cell))
            for cell in CELLS
        )
        positive, negative = self.factors(seen)
        return positive * (tp + fn) + negative * (fp + tn)


def cost_curve(scored: Scored, terms: Terms, amounts: Floats | None = None) -> Floats:
    """The total cost in use at every cut of `scored.counts()`."""
    return terms.cost(scored.counts().curve, None if amounts is None else scored.sums(amounts).curve)


def zone_of(scores: Floats, threshold: float, review: float) -> Ints:
    """0 for each row to flag, 1 for one to review and 2 for one to pass."""
    scores = np.asarray(scores, dtype=np.float64)
    return np.where(scores > threshold, 0, np.where(scores > review, 1, 2))


def row_costs(
    scored: Scored, threshold: float, terms: Terms, amounts: Floats | None = None, review: float | None = None
) -> Floats:
    """What each row costs where it falls."""
    costs = terms.costs.of_rows(cell_of(scored.actual, scored.scores, threshold), amounts)
    if review is None:
        return costs
    reviewed = terms.costs.in_review.of_rows(cell_of(scored.actual, scored.scores, review), amounts)
    return np.where(zone_of(scored.scores, threshold, review) == 1, reviewed, costs)


def cost_figure(
    scored: Scored, threshold: float, terms: Terms, amounts: Floats | None = None, review: float | None = None
) -> Total:
    """The total cost in use at a threshold. Its interval allows for mistakes that these rows happen to lack."""
    cells, is_positive = cell_of(scored.actual, scored.scores, threshold), scored.actual == 1
    stands_for, own = rows_in_use(scored, terms), row_costs(scored, threshold, terms, amounts, review)
    if review is not None:
        # A reviewed row would have gone wrong by being flagged if negative, and by being passed if positive.
        cells = np.where(zone_of(scored.scores, threshold, review) == 1, np.where(is_positive, 0, 3), cells)
    if_otherwise = terms.costs.of_rows(cells ^ 2, amounts)
    # The number of rows is given, and so is the size of each class once there is a base rate in use.
    strata = np.zeros(len(own), dtype=int) if terms.base_rate is None else is_positive.astype(int)
    usual = ratio(np.bincount(strata, stands_for * own), np.bincount(strata, stands_for))[strata]
    errors, other_errors = (np.nan_to_num(stands_for * (cost - usual)) for cost in (own, if_otherwise))
    least = stands_for.sum() * min(own.min(), if_otherwise.min(), 0)
    return Total.of(float(stands_for @ own), errors, scored, (least, math.inf), likely_extremes(other_errors))


def cost_with_interval(
    scored: Scored, threshold: float, terms: Terms, amounts: Floats | None = None, review: float | None = None
) -> tuple[float, float, float]:
    """The total cost at a threshold, and the ends of its interval: NaN where the groups are too few."""
    figure = cost_figure(scored, threshold, terms, amounts, review)
    if scored.groups is not None and scored.units("regression") < LEAST_UNITS:
        return figure.value, math.nan, math.nan
    return figure.estimate()


def near_best_range(scored: Scored, terms: Terms, amounts: Floats | None = None) -> tuple[float, float]:
    """The lowest and highest thresholds whose extra cost over the best lies within its own 95% margin of error.

    The gap is paired, since two thresholds differ only in the rows between them. A margin of one standard error
    would often leave out the truly best threshold, because the best one seen is partly lucky.
    """
    counts, total = scored.counts(), cost_curve(scored, terms, amounts)
    best = int(np.argmin(total))
    cuts = np.union1d(counts.spread_cuts(200), [best])
    if_flagged, if_passed = (terms.costs.of_rows(cell + (scored.actual != 1), amounts) for cell in (0, 2))
    first_cut_to_pass = np.searchsorted(cuts, scored.ranking.level_of, side="right")
    products = cross_products(
        scored, first_cut_to_pass, len(cuts), rows_in_use(scored, terms) * (if_passed - if_flagged)
    )
    passed = np.tri(len(cuts))
    error = np.sqrt(sum_of_squares(passed - passed[cuts == best], products))
    close = cuts[total[cuts] - total[best] <= Z * error]
    return counts.threshold(int(close[0])), counts.threshold(int(close[-1]))


def rows_in_use(scored: Scored, terms: Terms) -> Floats:
    """How many rows in use each of these stands for."""
    weights, is_positive = scored.row_weights, scored.actual == 1
    seen = Confusion(weights[is_positive].sum(), weights[~is_positive].sum(), 0, 0)
    return weights * np.where(is_positive, *terms.factors(seen))
