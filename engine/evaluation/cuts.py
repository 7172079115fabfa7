"""The ways in which a rule can cut a ranking. Among equally good cuts, each takes the one that flags the fewest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..types import Bools, Floats
from ..wording import percent
from .business import Terms
from .counts import Confusion, Counts

# Rescaling to another base rate must not make a goal that is met exactly look missed.
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Candidates:
    """The cuts to choose from. `amounts` holds each cell's summed amounts at every cut."""

    counts: Counts
    terms: Terms
    amounts: Confusion | None = None

    @cached_property
    def curve(self) -> Confusion:
        """The counts expected in use."""
        return self.terms.in_use(self.counts.curve)

    @cached_property
    def costs(self) -> Floats:
        return self.terms.cost(self.counts.curve, self.amounts)


class Cut(NamedTuple):
    """Where the goal is out of reach this is the nearest cut, and `shortfall` says so."""

    position: int
    shortfall: str = ""


# Takes the candidates, and then the numbers typed after the rule.
Cutter = Callable[..., Cut]


def largest(merit: Callable[..., Floats]) -> Cutter:
    """The cut with the largest `merit(curve, *numbers)`."""
    return lambda among, *numbers: Cut(_last_best(merit(among.curve, *numbers)))


def cheapest(among: Candidates, *_: float) -> Cut:
    return Cut(_last_best(-among.costs))


def enough_recall(among: Candidates, goal: float) -> Cut:
    return Cut(int(np.flatnonzero(among.curve.recall >= goal - _ROUNDING)[-1]))


def enough_precision(among: Candidates, goal: float) -> Cut:
    precision = among.curve.precision
    best = np.nanmax(precision)
    cut = _most_found(among.curve, precision >= min(goal, best) - _ROUNDING)
    if best >= goal - _ROUNDING:
        return Cut(cut)
    return Cut(cut, f"No threshold reaches a precision of {percent(goal)}; the nearest gives {percent(best)}.")


def within_fpr(among: Candidates, limit: float) -> Cut:
    cut = _most_found(among.curve, among.curve.fpr <= limit + _ROUNDING)
    return Cut(
        cut, "" if among.curve.tp[cut] else "No threshold within this limit finds anything, so nobody is flagged."
    )


def within_alerts(among: Candidates, alerts: float) -> Cut:
    return within_share(among, alerts / among.curve.total[0])


def within_share(among: Candidates, share: float) -> Cut:
    flagged = among.curve.alert_rate
    cut = int(np.argmax(flagged <= share + _ROUNDING))
    if flagged[cut] or not share:
        return Cut(cut)
    least = percent(flagged[cut - 1])
    return Cut(
        cut, f"The highest score alone flags {least} of the rows, which is over the budget, so nobody is flagged."
    )


def _most_found(curve: Confusion, allowed: Bools) -> int:
    return _last_best(np.where(allowed, curve.tp, -1.0))


def _last_best(merit: Floats) -> int:
    best = np.nanmax(merit)
    return int(np.flatnonzero(merit >= best - _ROUNDING * abs(best))[-1])
