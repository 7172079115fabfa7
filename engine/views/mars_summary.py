"""A MARS equation read against real rows: what each term, column and pair of columns adds to it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from ..inspection.influence import level_order
from ..inspection.inspector import Inspector
from ..models.mars import MARSClassifier, MARSRegressor
from ..models.mars.terms import Hinge, Term
from ..models.schema import Feature
from ..training.result import Result
from ..types import Floats
from ..wording import listing, number, percent


@dataclass(frozen=True, eq=False)
class MARSSummary:
    result: Result

    @property
    def model(self) -> MARSClassifier | MARSRegressor:
        assert isinstance(self.result.model, MARSClassifier | MARSRegressor)
        return self.result.model

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.model.schema_.features

    @property
    def outcome(self) -> str:
        """What the equation gives."""
        dataset = self.result.dataset
        return f"log-odds of {dataset.positive_name}" if dataset.task == "classification" else dataset.question.target

    @cached_property
    def X(self) -> Floats:
        return self.result.dataset.cache.get(
            ("everyday rows", self.result.key), lambda: Inspector(self.result).everyday_X
        )

    @cached_property
    def gaps(self) -> list[bool]:
        dataset = self.result.dataset
        return dataset.cache.get("columns with gaps", lambda: dataset.X.isna().any().tolist())

    @cached_property
    def parts(self) -> Floats:
        """What each term adds to each row."""
        return np.array([term.values(self.X) for term in self.model.terms_]) * self.model.coef_[:, None]

    def equation(self) -> str:
        """One term to a line."""
        lines = [f"{self.outcome} =", f"    {number(self.model.coef_[0], 6).replace('-', '−')}"]
        for term, coefficient in zip(self.model.terms_[1:], self.model.coef_[1:], strict=True):
            words = term.text(self.model.schema_, self.gaps, most_levels=250)
            lines.append(f"  {'−' if coefficient < 0 else '+'} {number(abs(coefficient), 6)} × {words}")
        return "\n".join(lines)

    def term_table(self) -> pd.DataFrame:
        """The terms but the constant, those that move the result most first."""
        terms, spread = self.model.terms_, self.parts.std(axis=1)
        columns = {
            "Term": [term.text(self.model.schema_, self.gaps) for term in terms],
            "Coefficient": [number(coefficient).replace("-", "−") for coefficient in self.model.coef_],
            "Acts on": [f"{percent(round(share, 3))} of rows" for share in (self.parts != 0).mean(axis=1)],
            "Typical effect": [f"±{number(size, 2)}" for size in spread],
        }
        return pd.DataFrame(columns).iloc[1 + np.argsort(-spread[1:], kind="stable")]

    def column_sets(self, size: int) -> list[tuple[int, ...]]:
        """The columns, or the pairs that share a term, those that move the result most first."""
        shared: dict[tuple[int, ...], Floats] = {}
        for term, part in zip(self.model.terms_, self.parts, strict=True):
            for columns in combinations(term.features, size):
                shared[columns] = shared.get(columns, 0.0) + part
        return sorted(shared, key=lambda columns: -shared[columns].std())

    def knots(self, column: int) -> list[float]:
        """Where a number's effect bends or jumps."""
        found: set[float] = set()
        for factor in (factor for term in self.model.terms_ for factor in term.factors if factor.feature == column):
            if isinstance(factor, Hinge):
                found.update([factor.knot] if factor.side else [])
            elif factor.low < factor.high:
                found.update(limit for limit in (factor.low, factor.high) if np.isfinite(limit))
        return sorted(found)

    def span(self, column: int) -> tuple[float, float]:
        """A number's usual range, widened to show every knot."""
        known = self.X[~np.isnan(self.X[:, column]), column]
        trimmed = 0.005 if len(known) > 400 else 0
        ends = np.r_[np.quantile(known, [trimmed, 1 - trimmed]) if len(known) else 0.0, self.knots(column)]
        low, high = float(ends.min()), float(ends.max())
        margin = 0.08 * (high - low) or 0.5
        least, most = float(known.min(initial=low)), float(known.max(initial=high))
        return max(low - margin, least), min(high + margin, most) if least < most else high + margin

    def grid(self, column: int, points: int) -> Floats:
        """Values of a number at which to draw it, with both sides of every knot."""
        knots = np.array(self.knots(column))
        return np.unique(np.r_[np.linspace(*self.span(column), points), knots, np.nextafter(knots, np.inf)])

    def level_groups(self, column: int) -> dict[str, float]:
        """A category's levels grouped where the equation treats them alike: a label, and a code for each."""
        levels = [*(self.features[column].levels or ()), *(["(missing)"] if self.gaps[column] else [])]
        codes = np.arange(len(levels), dtype=float)
        if self.gaps[column]:
            codes[-1] = np.nan
        behaviour = np.array([self._own(term, column, codes) for term in self.model.terms_]).T
        group = np.unique(behaviour, axis=0, return_inverse=True)[1].ravel()
        order = np.array(level_order(levels), dtype=int)
        members = [order[group[order] == index] for index in Counter(group[order].tolist())]
        return {listing([levels[level] for level in own], most=24): float(codes[own[0]]) for own in members}

    def effect(self, grids: dict[int, Floats]) -> Floats:
        """How far the equation is from its average, over every mix of the grids' values (partial dependence).

        A term is a product, so averaging it over the other columns needs only the mean of their factors.
        """
        total = np.zeros([len(grid) for grid in grids.values()])
        for term, coefficient, part in zip(self.model.terms_, self.model.coef_, self.parts, strict=True):
            if not grids.keys() & set(term.features):
                continue
            others = Term(tuple(factor for factor in term.factors if factor.feature not in grids))
            value = coefficient * others.values(self.X).mean()
            for column, grid in grids.items():
                value = np.multiply.outer(value, self._own(term, column, grid))
            total += value - part.mean()
        return total

    def _own(self, term: Term, column: int, values: Floats) -> Floats:
        """The product of a term's factors on one column."""
        rows = np.broadcast_to(values[:, None], (len(values), len(self.features)))
        return Term(tuple(factor for factor in term.factors if factor.feature == column)).values(rows)
