"""Figures that know their own uncertainty, alone and against another model's on the same rows.

A figure's `errors` have an entry for each independent unit: how far that unit moves it (its influence). Their sum
of squares is the variance, and subtracting two models' errors pairs them. With few rare cases that variance is
itself unsure, and smallest just when the figure flatters, so neither kind here is the figure give or take a margin.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

from scipy.optimize import brentq
from scipy.special import gammaincinv, ndtri, stdtrit

from ..types import Floats
from .design import TAIL, by_unit
from .scored import Scored

# How much of a row that the sample happens to lack is allowed for, at each end of a total's interval.
_UNSEEN = 0.8
# How much of a case on which two models disagree is allowed for.
_UNLIKE = 0.5
# A variance from theory counts for as much as one measured on this many cases.
_TRUST_IN_THEORY = 30


class Estimate(NamedTuple):
    """A figure and its interval. NaN stands for undefined."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Total:
    """A sum or a mean over rows, such as a cost or a loss.

    Each end of the interval is a quantile of the Bayesian bootstrap, from its first three moments, after adding
    part of an `unseen` row that pulls that way. For a count of rare events this is close to Poisson's exact interval.
    """

    value: float
    errors: Floats
    unseen: tuple[float, float]
    limits: tuple[float, float] = (-math.inf, math.inf)
    # Whether a row's part jumps with its score, so that two models which agree on these rows can differ much on one.
    is_stepped: bool = False

    @classmethod
    def of(
        cls,
        value: float,
        errors: Floats,
        scored: Scored,
        limits: tuple[float, float],
        otherwise: tuple[float, float] | None = None,
    ) -> Self:
        """From errors by row. `otherwise` is how far a row could have pulled from the other side of a threshold."""
        errors = by_unit(scored, errors)
        seen = likely_extremes(errors)
        if otherwise is None:
            return cls(value, errors, seen, limits)
        low, high = otherwise
        return cls(value, errors, (min(seen[0], low), max(seen[1], high)), limits, is_stepped=True)

    def estimate(self, tail: float = TAIL) -> Estimate:
        squares, units = self.errors**2, len(self.errors)
        second, third = squares.sum() * units / max(units - 1, 1), float(squares @ self.errors)
        for_few = float(stdtrit(max(units - 1, 1), tail) / ndtri(tail))
        low, high = (
            self.value
            + for_few * _gamma_quantile(chance, _UNSEEN * row, second + _UNSEEN * row**2, third + _UNSEEN * row**3)
            for chance, row in zip((tail, 1 - tail), self.unseen, strict=True)
        )
        return Estimate(self.value, max(low, self.limits[0]), min(high, self.limits[1]))

    def minus(self, other: Self, tail: float = TAIL) -> Estimate:
        errors = self.errors - other.errors
        # Which model the next extreme row would favour is unknown.
        reach = max(map(abs, likely_extremes(errors)))
        if self.is_stepped:
            reach = max(
                reach, *(min(abs(mine), abs(theirs)) for mine, theirs in zip(self.unseen, other.unseen, strict=True))
            )
        return Total(self.value - other.value, errors, (-_UNLIKE * reach, _UNLIKE * reach)).estimate(tail)


def likely_extremes(errors: Floats) -> tuple[float, float]:
    """How far a row that the sample lacks might pull down and up: as far as the furthest one seen."""
    return float(errors.min(initial=0)), float(errors.max(initial=0))


def _gamma_quantile(chance: float, mean: float, variance: float, cubes: float) -> float:
    """Of the shifted gamma distribution with these moments. Exponential weights have a third cumulant of 2."""
    if not variance > 0:
        return 0.0 if variance == 0 else math.nan
    half_skew = cubes / variance**1.5
    if abs(half_skew) < 1e-4:
        return float(mean + math.sqrt(variance) * ndtri(chance))
    shape = half_skew**-2
    return float(
        mean + math.sqrt(variance) * half_skew * (gammaincinv(shape, chance if cubes > 0 else 1 - chance) - shape)
    )


@dataclass(frozen=True, eq=False)
class Share:
    """A figure between 0 and 1, which rests on so many rare `cases`.

    As in Wilson's, the interval holds every true value under whose own `variance` the figure seen is no surprise.
    """

    value: float
    errors: Floats
    variance: Callable[[float], float]
    cases: float
    # How much a small sample may flatter the figure. The low end allows for it.
    bias: float = 0.0
    # What scores that tell nothing would get.
    guessing: float = 0.0

    @classmethod
    def of_draws(cls, share: float, errors: Floats, cases: float) -> Self:
        """From the errors of bootstrap draws, which say little until the cases are many."""
        drawn, binomial = float(errors @ errors), share * (1 - share) / cases
        measured = drawn / binomial if binomial > 0 else 1.0
        level = max(variance_level(measured, share, cases), measured)
        return cls(share, errors, lambda truth: max(level * truth * (1 - truth) / cases, drawn), cases)

    def estimate(self, tail: float = TAIL) -> Estimate:
        if math.isnan(self.value):
            return Estimate(math.nan, math.nan, math.nan)
        z = ndtri(1 - tail)

        def end(seen: float, limit: float) -> float:
            seen = min(max(seen, 1e-9), 1 - 1e-9)

            def surprise(truth: float) -> float:
                return (seen - truth) ** 2 - z**2 * self.variance(truth)

            return brentq(surprise, seen, limit) if surprise(limit) > 0 > surprise(seen) else limit

        low, high = end(self.value - self.bias, 0.0), end(self.value, 1.0)
        # Even if every case is right, a share of cases that the model cannot see may have been absent by luck.
        low = min(low, self.guessing + (1 - self.guessing) * tail ** (1 / self.cases))
        return Estimate(self.value, min(low, self.value), max(high, self.value))

    def minus(self, other: Self, tail: float = TAIL) -> Estimate:
        """The margins of the two intervals add as squares, and shrink by as much as pairing shrinks the variance."""
        mine, theirs, errors = self.estimate(tail), other.estimate(tail), self.errors - other.errors
        gap, apart = self.value - other.value, self.errors @ self.errors + other.errors @ other.errors
        left = errors @ errors / apart if apart else 1.0
        # The models may differ on a case that the sample lacks.
        left = (self.cases * left + _UNLIKE) / (self.cases + _UNLIKE)
        fall = math.hypot(mine.value - mine.low, theirs.high - theirs.value)
        rise = math.hypot(mine.high - mine.value, theirs.value - theirs.low)
        return Estimate(gap, gap - fall * math.sqrt(left), gap + rise * math.sqrt(left))


def variance_level(measured: float, share: float, cases: float) -> float:
    """The factor on a variance from theory: 1 with few cases, and the one `measured` with many.

    What shows the spread of a figure near 1 is the cases that fall short, and of one near 0 the others.
    """
    shown = 4 * cases * max(share * (1 - share), 0)
    return (shown * measured + _TRUST_IN_THEORY) / (shown + _TRUST_IN_THEORY)


Figure = Total | Share
