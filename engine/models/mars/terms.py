"""The terms of a MARS equation: products of hinges and conditions, in the user's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...storable import storable
from ...types import Floats
from ...wording import number
from ..rules import Condition
from ..schema import Schema

ABOVE, BELOW, LINE = 1, -1, 0


@storable("mars-hinge")
@dataclass(frozen=True)
class Hinge:
    """How far a number is ABOVE or BELOW the knot, or, as a LINE, its signed distance. A missing cell gives 0.

    The number is first held between `low` and `high`. The distance is counted in `unit`, which is 1 unless the column
    is so large or small that products would overflow.
    """

    feature: int
    knot: float
    side: int
    unit: float = 1.0
    low: float = -math.inf
    high: float = math.inf

    def values(self, X: Floats) -> Floats:
        column = X[:, self.feature]
        if self.low > -math.inf or self.high < math.inf:
            column = column.clip(self.low, self.high)
        distance = column - self.knot if self.unit == 1 else column / self.unit - self.knot / self.unit
        if self.side == LINE:
            return np.where(np.isnan(distance), 0.0, distance)
        return np.fmax(self.side * distance, 0.0)

    def restored(self, unit: float, low: float, high: float) -> "Hinge":
        """For the column itself, where this was found on the column capped and then divided by `unit`."""
        low, high = -math.inf if self.side == ABOVE else low, math.inf if self.side == BELOW else high
        return replace(self, knot=self.knot * unit, unit=unit, low=low, high=high)

    def text(self, schema: Schema) -> str:
        name = schema.features[self.feature].name
        for function, cap in (("max", self.low), ("min", self.high)):
            name = f"{function}({name}, {_signed(cap)})" if math.isfinite(cap) else name
        return self._distance(name) + (f" / {self.unit:.0e}" if self.unit != 1 else "")

    def _distance(self, name: str) -> str:
        if self.side == BELOW:
            return f"max(0, {_signed(self.knot)} − {name})"
        shifted = f"{name} {'−' if self.knot > 0 else '+'} {number(abs(self.knot), 7)}" if self.knot else name
        if self.side == ABOVE:
            return f"max(0, {shifted})"
        return f"({shifted})" if self.knot else name


def _signed(value: float) -> str:
    return number(value, 7).replace("-", "−")


Factor = Hinge | Condition


@storable("mars-term")
@dataclass(frozen=True)
class Term:
    """A product of factors. A condition counts as 1 where it holds, and no factors make the constant."""

    factors: tuple[Factor, ...] = ()

    @property
    def features(self) -> tuple[int, ...]:
        return tuple(sorted({factor.feature for factor in self.factors}))

    def times(self, factor: Factor) -> "Term":
        return Term((*self.factors, factor))

    def restored(self, changes: Floats) -> "Term":
        """For the columns themselves. `changes` has a line for each, with what `Hinge.restored` takes."""
        return Term(
            tuple(f.restored(*changes[f.feature].tolist()) if isinstance(f, Hinge) else f for f in self.factors)
        )

    def values(self, X: Floats) -> Floats:
        product = np.ones(len(X))
        for factor in self.factors:
            product *= factor.values(X) if isinstance(factor, Hinge) else factor.holds(X)
        return product

    def text(self, schema: Schema, gaps: Sequence[bool] | None = None, most_levels: int = 6) -> str:
        """`gaps` says which columns have missing cells; conditions on the others do not mention them."""
        words = [
            factor.text(schema)
            if isinstance(factor, Hinge)
            else f"[{factor.text(schema, say_missing=gaps is None or gaps[factor.feature], most_levels=most_levels)}]"
            for factor in self.factors
        ]
        return " × ".join(words) or "1"


def basis_matrix(terms: Sequence[Term], X: Floats) -> Floats:
    """One row per term, one column per row of X."""
    basis = np.empty((len(terms), len(X)))
    for row, term in zip(basis, terms, strict=True):
        row[:] = term.values(X)
    return basis


def weighted_sum(terms: Sequence[Term], coefficients: Floats, X: Floats) -> Floats:
    total = np.zeros(len(X))
    for term, coefficient in zip(terms, coefficients, strict=True):
        total += coefficient * term.values(X)
    return total
