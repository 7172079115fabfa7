"""The forward pass: grow the model by the best product of a term with a hinge pair, a step or a set of levels."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from ...progress import Monitor
from ...wording import short_decimal_between
from ..evidence import set_cost
from ..rules import Condition
from .algebra import combine, flat_start, gram, inverse_factor, logistic, products, ridge_weights
from .candidates import (
    GAPS,
    LEVELS,
    PAIR,
    STEP_UP,
    STRAIGHT,
    TOLERANCE,
    Prices,
    TermCandidate,
    best_candidate,
    rank_levels,
)
from .grid import Grid
from .problem import MARSProblem, MARSSettings
from .scan import SUMS, Scan, absorb, measure
from .screen import promising_lines
from .terms import ABOVE, BELOW, LINE, Factor, Hinge, Term

# Friedman's chance of a knot being drawn to a run of noise, from which the automatic spans follow.
_RUN_CHANCE = 0.05
# New logistic weights void every scan, so they wait until the model has grown by this factor.
_REWEIGH_GROWTH = 1.5
# A cautious search ends when no gain is worth this many parameters, which is half of what pruning asks.
_LEAST_WORTH = 0.5
# Up to this many columns are taken to be there for a reason. In a wider table most are likely to be noise.
_CHOSEN_COLUMNS = 60


@dataclass
class Growth:
    """The terms in the order found. Term i rests on the choices `lineage[i]`, each worth `costs` parameters."""

    terms: list[Term] = field(default_factory=lambda: [Term()])
    lineage: list[tuple[int, ...]] = field(default_factory=lambda: [()])
    costs: list[float] = field(default_factory=list)


@dataclass(eq=False)
class _Parent:
    term: Term
    lineage: tuple[int, ...]
    scan: Scan | None = None
    absorbed: int = 0


class ForwardPass:
    """`vectors[0]` is the target and `vectors[1:]` an orthonormal basis of the terms, both under `weight`."""

    def __init__(self, problem: MARSProblem, grid: Grid, settings: MARSSettings, monitor: Monitor) -> None:
        self.problem, self.grid, self.settings, self.monitor = problem, grid, settings, monitor
        self.growth = Growth()
        self.parents = [_Parent(Term(), ())]
        self.basis = np.empty((settings.max_terms, len(problem.y)))
        self.basis[0] = 1.0
        self.vectors = np.empty((settings.max_terms + 1, len(problem.y)))
        self.shares = np.ones(settings.max_terms + 1)
        self.coefficients = flat_start(1, problem.y, problem.weight) if settings.likelihood else np.zeros(1)
        self.screened = settings.steps or settings.max_degree == 1
        self.total = self._reweigh()

    @property
    def size(self) -> int:
        return len(self.growth.terms)

    def run(self) -> Growth:
        while self.size < self.settings.max_terms and self.error > 1e-12 * self.total:
            if self.settings.likelihood and self.size >= _REWEIGH_GROWTH * len(self.coefficients):
                self._reweigh()
            if self._grow():
                continue
            if self.settings.likelihood and self.size > len(self.coefficients):
                self._reweigh()
            elif not self._admit_lines():
                break
        return self.growth

    def _admit_lines(self) -> bool:
        """Once, let a few straight lines be parents though they are no terms."""
        if self.screened:
            return False
        self.screened = True
        residual = combine(self.vectors[: self.size + 1], self.shares[: self.size + 1])
        known = [parent.term for parent in self.parents]
        lines = [Term((line,)) for line in promising_lines(self.problem.X, self.grid, self.weight * residual)]
        self.parents += [_Parent(line, ()) for line in lines if line not in known]
        return len(self.parents) > len(known)

    def _reweigh(self) -> float:
        """Set the least-squares problem that the next terms are to solve, and return the loss so far.

        For the likelihood it is the logistic fit's own quadratic approximation. A row's variance is taken
        two thirds as expected and one third as observed, which matches the likelihood ratio to third order:
        with the expected variance alone, two rare rows in a column's tail would pass for a discovery.
        """
        y, weight, basis = self.problem.y, self.problem.weight, self.basis[: self.size]
        if self.settings.likelihood:
            start = np.append(self.coefficients, np.zeros(self.size - len(self.coefficients)))
            ridge = ridge_weights(basis, self.settings.alpha)
            fit = logistic(basis, y, weight, ridge, start, self._progress(), precision=0.1)
            chance = expit(combine(basis, fit.coefficients))
            variance = np.maximum((2 * chance * (1 - chance) + (y - chance) ** 2) / 3, 1e-6)
            self.coefficients, self.weight, self.vectors[0] = (
                fit.coefficients,
                weight * variance,
                (y - chance) / variance,
            )
        else:
            self.weight, self.vectors[0] = weight, y - np.average(y, weights=weight)
        for index, row in enumerate(inverse_factor(gram(basis, self.weight))):
            self.vectors[index + 1] = combine(basis[: index + 1], row)
        along = products(self.vectors[: self.size + 1], self.weight * self.vectors[0])
        self.shares[1 : self.size + 1] = -along[1:]
        self.error = along[0] - along[1:] @ along[1:]
        for parent in self.parents:
            parent.scan = None
        return fit.loss if self.settings.likelihood else self.error

    def _progress(self) -> Monitor:
        done = (self.size / self.settings.max_terms) ** 2
        return self.monitor.part(done, done)

    def _grow(self) -> bool:
        """Add the best candidate, unless none is worth having."""
        settings = self.settings
        noise = 1.0 if settings.likelihood else self.error / self.problem.weight.sum()
        offers = [(self._offer(parent, noise), parent) for parent in self.parents]
        offers = [(candidate, parent) for candidate, parent in offers if candidate.gain > settings.tol * self.total]
        offers.sort(key=lambda offer: 2 * noise * self._search_cost(offer[1]) - offer[0].score)
        for candidate, parent in offers:
            if settings.caution and candidate.score < 2 * noise * (self._search_cost(parent) + _LEAST_WORTH):
                return False
            if self._add(parent, candidate):
                return True
        return False

    def _search_cost(self, parent: _Parent) -> float:
        """The best of many candidates looks good by chance, by about the log of their number."""
        columns = len(self.grid.mode)
        is_interaction = parent.term.factors and not self.settings.steps
        tries = len(self.parents) * columns if is_interaction else max(columns / _CHOSEN_COLUMNS, 1) ** 2
        return self.settings.caution * math.log(tries)

    def _offer(self, parent: _Parent, noise: float) -> TermCandidate:
        self._progress().report(0)
        end_span = self._end_span(parent.term)
        if parent.scan is None:
            parent.scan, parent.absorbed = self._start_scan(parent.term, end_span), 0
        steps, vectors = self.settings.steps, self.size + 1
        absorb(self.grid, parent.scan, steps, self.vectors, self.shares, parent.absorbed, vectors)
        parent.absorbed = vectors
        caution = self.settings.caution
        prices = Prices(
            knot=2 * noise * caution * (self.settings.penalty + 0.5),
            parameter=2 * noise,
            design_effects=np.maximum(self.settings.design_effects, self.settings.design_effect(parent.term)),
        )
        return best_candidate(self.grid, parent.scan, steps, vectors, end_span, prices)

    def _end_span(self, term: Term) -> int:
        if self.settings.end_span is not None:
            return self.settings.end_span
        span = int(3 - math.log2(_RUN_CHANCE / len(self.grid.mode)))
        # A product of hinges grows fastest in a corner, where rows are fewest.
        span *= 2 if term.factors and not self.settings.steps else 1
        return max(min(span, len(self.problem.y) // 5), 1)

    def _start_scan(self, term: Term, end_span: int) -> Scan:
        grid, settings = self.grid, self.settings
        values = term.values(self.problem.X)
        rows = np.flatnonzero(values)
        columns = np.full(len(grid.mode), len(term.features) < settings.max_degree)
        columns[list(term.features)] = settings.steps
        scan = Scan(
            rows,
            values[rows],
            values[rows] * self.weight[rows],
            columns,
            np.zeros(len(grid.knot), dtype=bool),
            np.zeros((len(grid.knot), SUMS)),
            np.zeros((len(self.vectors), grid.first_level[-1])),
        )
        tries = len(columns) * max(len(rows), 1)
        min_span = settings.min_span or int(-math.log2(-math.log1p(-_RUN_CHANCE) / tries) / 2.5)
        measure(grid, scan, settings.steps, min_span, end_span)
        return scan

    def _add(self, parent: _Parent, candidate: TermCandidate) -> bool:
        factors, cost = self._factors(parent, candidate)
        lineage = (*parent.lineage, len(self.growth.costs))
        children = [parent.term.times(factor) for factor in factors]
        added = [child for child in children if self.size < self.settings.max_terms and self._extend(child, lineage)]
        if not added:
            return False
        self.growth.costs.append((cost + self._search_cost(parent)) * self.settings.design_effect(added[0]))
        if self.settings.steps:
            self.parents.remove(parent)
        # A child that the model already spans is no new term, but its products may be.
        for child in children:
            has_room = len(self.parents) < self.settings.max_parents and len(child.features) < self.settings.max_degree
            fertile = self.settings.steps or has_room
            if fertile and all(child != other.term for other in self.parents):
                self.parents.append(_Parent(child, lineage))
        return True

    def _extend(self, term: Term, lineage: tuple[int, ...]) -> bool:
        """Take a term into the basis by Gram-Schmidt, unless the basis spans it."""
        vector = self.basis[self.size] = term.values(self.problem.X)
        known = self.vectors[1 : self.size + 1]
        length = left = (self.weight * vector**2).sum()
        for _ in range(2):
            before = left
            vector = vector - combine(known, products(known, self.weight * vector))
            left = (self.weight * vector**2).sum()
            if left > 1e-3 * before:  # Little cancelled, so a second round has nothing to mend.
                break
        if not left > TOLERANCE * length:
            return False
        self.vectors[self.size + 1] = vector = vector / math.sqrt(left)
        along = (self.weight * vector * self.vectors[0]).sum()
        self.shares[self.size + 1] = -along
        self.error -= along**2
        self.growth.terms.append(term)
        self.growth.lineage.append(lineage)
        return True

    def _factors(self, parent: _Parent, candidate: TermCandidate) -> tuple[list[Factor], float]:
        """The candidate and its mirror image, with the parameters that choosing them is worth."""
        _, _, kind, column, place = candidate
        if kind == LEVELS:
            assert parent.scan is not None
            first, end = self.grid.start[column : column + 2]
            ranked = rank_levels(parent.scan.sums, first, end) - first
            chosen = set((ranked[:place] if place > 0 else ranked[place:]).tolist())
            sides = sorted((chosen, set(range(end - first)) - chosen), key=len)
            gap = int(end - first - 1)
            sets: list[Factor] = [Condition(column, codes=tuple(sorted(s - {gap})), missing=gap in s) for s in sides]
            return sets, set_cost(len(ranked), abs(place))
        if kind == GAPS:
            return [Condition(column, low=0.0, high=0.0, missing=True), Condition(column)], 0.0
        knot = float(self.grid.knot[place])
        if kind == STRAIGHT:
            return [Hinge(column, knot, LINE)], 0.0
        if kind == PAIR:
            return [Hinge(column, knot, ABOVE), Hinge(column, knot, BELOW)], self.settings.penalty
        cells = self.problem.X[:, column]
        lower = cells[cells < knot]
        cut = short_decimal_between(float(lower.max()), knot) if len(lower) else -math.inf
        up = kind == STEP_UP
        return [
            Condition(column, low=cut, missing=not up),
            Condition(column, high=cut, missing=up),
        ], self.settings.penalty
