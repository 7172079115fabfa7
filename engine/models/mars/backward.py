"""The backward pass: drop terms one by one, and score every size on the way."""

from dataclasses import dataclass

import numpy as np

from ...progress import Monitor
from ...types import Floats, Ints
from ..rows import Sample
from .algebra import Solution, combine, deviance, flat_start, least_squares, logistic, ridge_weights
from .forward import Growth
from .problem import MARSProblem, MARSSettings
from .terms import basis_matrix

# The deviance may drift this far along its quadratic approximation before the logistic fit is redone.
_TRUSTED_DRIFT = 12.0


@dataclass(frozen=True, eq=False)
class Path:
    """The model of k terms holds the terms `order[:k]`; its `loss` and `parameters` are at position k − 1."""

    order: Ints
    loss: Floats
    parameters: Floats
    rows: float

    def kept(self, size: int) -> Ints:
        return np.sort(self.order[:size])

    def gcv(self, likelihood: bool) -> Floats:
        """RSS / (n (1 − C/n)²), or (deviance + 2C) / n, which is its form for a loss of known scale."""
        if likelihood:
            return (self.loss + 2 * self.parameters) / self.rows
        room = 1 - self.parameters / self.rows
        return np.divide(self.loss, self.rows * room**2, out=np.full(len(room), np.inf), where=room > 0)


class Ledger:
    """What the terms cost in parameters: one each, and the knots and sets that they rest on, each counted once."""

    def __init__(self, growth: Growth, settings: MARSSettings) -> None:
        self.own = np.array([settings.design_effect(term) for term in growth.terms])
        self.choices = np.array(growth.costs)
        self.rests_on = np.zeros((len(self.own), len(self.choices)))
        for term, lineage in enumerate(growth.lineage):
            self.rests_on[term, list(lineage)] = 1

    def total(self, terms: Ints) -> float:
        return float(self.own[terms].sum() + self.choices[self.rests_on[terms].any(axis=0)].sum())

    def freed(self, terms: Ints) -> Floats:
        """The parameters saved by dropping each one of the terms."""
        rests_on = self.rests_on[terms]
        return self.own[terms] + (rests_on * self.choices * (rests_on.sum(axis=0) == 1)).sum(axis=1)


def solve(
    basis: Floats, problem: MARSProblem, likelihood: bool, ridge: Floats, monitor: Monitor, start: Floats | None = None
) -> Solution:
    """Fit the terms from scratch, or more roughly from `start`."""
    y, weight = problem.y, problem.weight
    if not likelihood:
        return least_squares(basis, y, weight, ridge)
    if start is None:
        return logistic(basis, y, weight, ridge, flat_start(len(basis), y, weight), monitor)
    return logistic(basis, y, weight, ridge, start, monitor, precision=0.05)


def final_coefficients(
    growth: Growth, kept: Ints, problem: MARSProblem, settings: MARSSettings, monitor: Monitor
) -> Floats:
    """Least squares on the kept terms, or for classes a logistic fit."""
    basis = basis_matrix([growth.terms[term] for term in kept], problem.X)
    ridge = ridge_weights(basis, settings.alpha) * Ledger(growth, settings).own[kept]
    return solve(basis, problem, settings.classes, ridge, monitor).coefficients


def backward_pass(growth: Growth, problem: MARSProblem, settings: MARSSettings, monitor: Monitor) -> Path:
    """Each round drops the term that adds the least loss for each parameter that it frees."""
    basis, ledger = basis_matrix(growth.terms, problem.X), Ledger(growth, settings)
    ridge = ridge_weights(basis, settings.alpha) * ledger.own
    alive = np.arange(len(basis))
    fit = solve(basis, problem, settings.likelihood, ridge, monitor.part(0, 0))
    dropped: list[int] = []
    losses, parameters, drift = [], [], 0.0
    while True:
        done = len(dropped) / len(basis)
        monitor.report(done)
        losses.append(fit.penalised)
        parameters.append(ledger.total(alive))
        if len(alive) == 1:
            order = np.array([0, *dropped[::-1]])
            return Path(order, np.array(losses[::-1]), np.array(parameters[::-1]), float(problem.weight.sum()))
        rises = fit.coefficients**2 / np.diag(fit.covariance)
        worst = 1 + int(np.argmin((rises / ledger.freed(alive))[1:]))
        dropped.append(alive[worst])
        alive, fit, drift = np.delete(alive, worst), _without(fit, worst), drift + rises[worst]
        # Downdating loses digits after a term that was nearly a copy of the others.
        unsound = not (np.diag(fit.covariance) > 0).all()
        if unsound or (settings.likelihood and drift > _TRUSTED_DRIFT):
            step = monitor.part(done, done)
            fit, drift = solve(basis[alive], problem, settings.likelihood, ridge[alive], step, fit.coefficients), 0.0


def held_out_errors(
    growth: Growth, path: Path, problem: MARSProblem, held: Sample, settings: MARSSettings, monitor: Monitor
) -> Floats:
    """The error per held-out row of the path's models of 1, 2, ... terms."""
    terms = [growth.terms[term] for term in path.order]
    basis, held_basis = basis_matrix(terms, problem.X), basis_matrix(terms, held.X)
    ridge = ridge_weights(basis, settings.alpha) * Ledger(growth, settings).own[path.order]
    errors, start = [], None
    for size in range(1, len(terms) + 1):
        monitor.report(0)
        coefficients = solve(basis[:size], problem, settings.likelihood, ridge[:size], monitor, start).coefficients
        total, start = combine(held_basis[:size], coefficients), np.append(coefficients, 0.0)
        squares = (held.weight * (held.y - total) ** 2).sum()
        errors.append(deviance(total, held.y, held.weight) if settings.likelihood else squares)
    return np.array(errors) / held.weight.sum()


def _without(fit: Solution, term: int) -> Solution:
    """The solution with one coefficient held at zero: exact for least squares, and Wald's estimate otherwise."""
    link = fit.covariance[term] / fit.covariance[term, term]
    rise = fit.coefficients[term] ** 2 / fit.covariance[term, term]
    others = np.arange(len(link)) != term
    coefficients = fit.coefficients - link * fit.coefficients[term]
    covariance = fit.covariance - np.outer(link, fit.covariance[term])
    return Solution(coefficients[others], covariance[np.ix_(others, others)], fit.loss + rise, fit.penalised + rise)
