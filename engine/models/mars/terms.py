"""The terms of a MARS equation: products of hinges and conditions, in the user's own units."""

from collections.abc import Sequence
from dataclasses import dataclass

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
    """How far a number is ABOVE or BELOW the knot, or, as a LINE, its signed distance. A missing cell gives 0."""

    feature: int
    knot: float
    side: int

    def values(self, X: Floats) -> Floats:
        distance = X[:, self.feature] - self.knot
        if self.side == LINE:
            return np.where(np.isnan(distance), 0.0, distance)
        return np.fmax(self.side * distance, 0.0)

    def text(self, schema: Schema) -> str:
        name = schema.features[self.feature].name
        if self.side == BELOW:
            return f"max(0, {number(self.knot, 7).replace('-', '−')} − {name})"
        shifted = f"{name} {'−' if self.knot > 0 else '+'} {number(abs(self.knot), 7)}" if self.knot else name
        if self.side == ABOVE:
            return f"max(0, {shifted})"
        return f"({shifted})" if self.knot else name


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
