"""95% intervals on rates, and on the other measures of the four counts.

They are Wilson's, which keep a width when a rate is 0% or 100%. Rows that weigh unequally or come in groups tell
less than their sum suggests, so it is divided by a design effect. `static/formulas.js` repeats what a drag needs.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..types import Floats, Ints
from .business import Terms
from .counts import CELLS, RATES, Amount, Confusion, ratio
from .design import Z, cross_products, effective_size, group_effect, sum_of_squares
from .scored import Scored

Interval = tuple[Amount, Amount]

# The Poisson means under which 0, 1, 2 and 3 events or more have a chance of 5%.
_FEW_EVENTS = (0.0, 0.0513, 0.3554, 0.8177)
# What the other rows say about a design effect counts for as much as this many cases in the cell itself.
_FEW_CASES = 3

# Each with the least and the most that it can be.
SUMMARIES: dict[str, tuple[Callable[[Confusion], Amount], float, float]] = {
    "lift": (lambda counts: counts.lift, 0, math.inf),
    "balanced_accuracy": (lambda counts: counts.balanced_accuracy, 0, 1),
    "f1": (lambda counts: counts.f1, 0, 1),
    "f2": (lambda counts: counts.fbeta(2), 0, 1),
    "f0.5": (lambda counts: counts.fbeta(0.5), 0, 1),
    "mcc": (lambda counts: counts.mcc, -1, 1),
}


def wilson(hits: Amount, rows: Amount, design_effect: Amount = 1.0, z: float = Z) -> Interval:
    """With Poisson's bound for the first few events, where Wilson's is too bold (Brown, Cai and DasGupta, 2001)."""
    size = ratio(rows, design_effect)

    def low(share: Amount) -> Amount:
        pull, events = ratio(z**2, size), share * size
        end = (share + pull / 2 - np.sqrt(pull * share * (1 - share) + pull**2 / 4)) / (1 + pull)
        cautious = np.minimum(end, ratio(np.interp(events, range(4), _FEW_EVENTS), size))
        return np.maximum(np.where(events < np.where(size > 50, 3.5, 2.5), cautious, end), 0)

    share = np.clip(ratio(hits, rows), 0, 1)
    return low(share), 1 - low(1 - share)


def typical_weights(scored: Scored) -> tuple[float, float]:
    """The weight of the row in which a unit of a class's weight lies, on average: for positives, and for negatives.

    A few rows hide how unequal their class's weights are, so each class is taken to be as unequal as the worse.
    """
    weights = scored.row_weights
    classes = [weights[(scored.actual == label) & (weights > 0)] for label in (1, 0)]
    classes = [own if len(own) else weights for own in classes]
    inequality = max(len(own) / effective_size(own) for own in classes)
    return float(inequality * classes[0].mean()), float(inequality * classes[1].mean())


def weight_effect(seen: Confusion, squares: Confusion, typical: tuple[float, float], rate: str) -> Amount:
    """The design effect of unequal weights, from each cell's sum of weights and of their squares.

    A small cell usually lacks the heavy rows that it could have had, so a few `typical` ones may raise its figure.
    """

    def heaviness(cells: list[str]) -> Amount:
        extra = np.array([typical[cell in ("fp", "tn")] for cell in cells])
        top, bottom = (sum(getattr(sums, cell) for cell in cells) for sums in (squares, seen))
        return np.fmax(ratio(top, bottom), (top + _FEW_CASES * extra @ extra) / (bottom + _FEW_CASES * extra.sum()))

    top, bottom = RATES[rate]
    share = getattr(seen, rate)
    return (1 - share) * heaviness([*top]) + share * heaviness([cell for cell in bottom if cell not in top])


def group_effects(scored: Scored, bins: Ints, cells: Confusion) -> dict[str, Floats]:
    """Each rate's design effect of groups, in several tables of counts at once.

    Each of the `cells` has a row for each table, with 1 at the bins that make it up. A rate near 0% or 100% shows
    little of how alike a group's rows are, so there the largest effect found in any table has a say.
    """
    tables, width = cells.tp.shape
    if scored.groups is None:
        return {rate: np.ones(tables) for rate in RATES}
    weights = scored.row_weights
    sums, squares = (np.bincount(bins, values, minlength=width) for values in (weights, weights**2))
    products, effects = cross_products(scored, bins, width, weights), {}
    for rate in RATES:
        top, bottom = cells.fraction(rate)
        total = bottom @ sums
        share = ratio(top @ sums, total)
        deviations = top - share[:, None] * bottom
        measured = ratio(sum_of_squares(deviations, products), deviations**2 @ squares)
        rows, groups = ratio(total**2, bottom @ squares), ratio(total**2, sum_of_squares(bottom, products))
        largest = np.fmax.reduce(measured) if tables > 1 else np.nan
        largest = np.where(np.isnan(largest), rows / groups, largest)
        trust = groups * np.minimum(share, 1 - share)
        effects[rate] = group_effect(
            (trust * np.nan_to_num(measured) + _FEW_CASES * largest) / (trust + _FEW_CASES), rows, groups
        )
    return effects


def rates_in_bins(scored: Scored, bins: Ints, cells: Confusion) -> tuple[Confusion, dict[str, Interval]]:
    """The counts of several tables, given as for `group_effects`, and the intervals of their rates."""

    def summed(values: Floats | None) -> Confusion:
        sums = np.bincount(bins, values, minlength=cells.tp.shape[1])
        return Confusion(*(getattr(cells, cell).astype(sums.dtype) @ sums for cell in CELLS))

    seen, effects = summed(scored.weights), group_effects(scored, bins, cells)
    if scored.weights is not None:
        squares, typical = summed(scored.weights**2), typical_weights(scored)
        effects = {rate: effect * weight_effect(seen, squares, typical, rate) for rate, effect in effects.items()}
    return seen, {rate: wilson(*seen.fraction(rate), effects[rate]) for rate in RATES}


def positive_shares(scored: Scored, bin_of: Ints) -> tuple[Confusion, Interval]:
    """A bin's share of positives is the precision of flagging just that bin: those counts, and its interval."""
    own = np.eye(2 * (bin_of.max() + 1))
    tp, fp = own[1::2], own[::2]
    cells = Confusion(tp, fp, tp.sum(axis=0) - tp, fp.sum(axis=0) - fp)
    seen, intervals = rates_in_bins(scored, 2 * bin_of + (scored.actual == 1), cells)
    return seen, intervals["precision"]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each rate's design effect of groups at some of the cuts. A cut in between takes that of the next one up."""

    cuts: Ints
    effects: dict[str, Floats]

    def effect(self, rate: str, cut: Amount) -> Amount:
        return self.effects[rate][np.searchsorted(self.cuts, cut)]


def measure_grouping(scored: Scored) -> Grouping:
    ranking = scored.ranking
    if scored.groups is None:
        return Grouping(np.array([len(ranking.levels)]), {rate: np.ones(1) for rate in RATES})
    cuts = scored.counts().spread_cuts(100)
    first_cut_to_pass = np.searchsorted(cuts, ranking.level_of, side="right")
    passed = np.tri(len(cuts))
    cells = Confusion(*(np.kron(side, label) for side in (1 - passed, passed) for label in ([0, 1], [1, 0])))
    return Grouping(cuts, group_effects(scored, 2 * first_cut_to_pass + ranking.is_positive, cells))


def intervals_at_cuts(scored: Scored, cuts: Amount) -> dict[str, Interval]:
    """At one cut of `scored.counts()` or an array of them: each of `RATES` and `SUMMARIES`. NaN where undefined."""
    curve, grouping = scored.counts().curve, measure_grouping(scored)
    squares = None if scored.weights is None else scored.sums(scored.weights).curve
    typical = typical_weights(scored)

    def interval(rate: str, cut: Amount) -> Interval:
        seen = curve.take(cut)
        effect = 1.0 if squares is None else weight_effect(seen, squares.take(cut), typical, rate)
        return wilson(*seen.fraction(rate), effect * grouping.effect(rate, cut))

    found = {rate: interval(rate, cuts) for rate in RATES}
    # With everyone flagged, the precision is the base rate.
    ranges = [found["recall"], found["fpr"], interval("precision", 0)]
    return found | {name: summary_interval(name, curve.take(cuts), ranges) for name in SUMMARIES}


def measure_intervals(scored: Scored, threshold: float) -> dict[str, tuple[float, float]]:
    """The interval of each of `RATES` and `SUMMARIES`."""
    intervals = intervals_at_cuts(scored, scored.counts().cut(threshold))
    return {name: (float(low), float(high)) for name, (low, high) in intervals.items()}


def rate_intervals(scored: Scored, threshold: float) -> dict[str, tuple[float, float]]:
    """The interval of each of `RATES`; NaN where the rate is undefined."""
    return {name: ends for name, ends in measure_intervals(scored, threshold).items() if name in RATES}


def summary_interval(name: str, seen: Confusion, ranges: list[Interval]) -> Interval:
    """`ranges` are the intervals of recall, the false positive rate and the base rate, which are independent.

    Each rate in turn is moved to its ends, and the measure's falls, and its rises, add as squares (the method of
    variance estimates recovery). Unlike a standard error, this keeps a width when a cell is empty.
    """
    measure, least, most = SUMMARIES[name]
    rates, value = [seen.recall, seen.fpr, seen.base_rate], measure(seen)

    def shift(moved: int, end: Amount) -> Amount:
        recall, fpr, share = (end if index == moved else rate for index, rate in enumerate(rates))
        counts = Confusion(share * recall, (1 - share) * fpr, share * (1 - recall), (1 - share) * (1 - fpr))
        return measure(counts) - value

    shifts = np.array([[shift(index, end) for end in ends] for index, ends in enumerate(ranges)])
    fall, rise = (np.linalg.norm(np.maximum(side * shifts, 0).max(axis=1), axis=0) for side in (-1, 1))
    return np.maximum(value - fall, least), np.minimum(value + rise, most)


def precision_in_use(seen: Confusion, precision: Amount, terms: Terms) -> Amount:
    """A precision among the rows flagged here, such as an end of its interval, at the base rate in use."""
    positive, negative = terms.factors(seen)
    return ratio(precision * positive, precision * positive + (1 - precision) * negative)
