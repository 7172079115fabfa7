"""The backward pass: drop terms one by one, and score every size on the way."""

from dataclasses import dataclass

import numpy as np

from ...progress import Monitor
from ...types import Floats, Ints
from .algebra import Solution, flat_start, least_squares, logistic, ridge_weights
from .forward import Growth
from .problem import Problem, Settings
from .terms import basis_matrix

# The deviance may drift this far along its quadratic approximation before the logistic fit is redone.
_TRUSTED_DRIFT = 12.0


@dataclass(frozen=True, eq=False)
class Path:
    """The model of k terms holds the terms `order[:k]`; its `loss` and `parameters` are at position k − 1."""

    order: Ints
    loss: Floats
    parameters: Floats

    def kept(self, size: int) -> Ints:
        return np.sort(self.order[:size])

    def gcv(self, rows: float, likelihood: bool) -> Floats:
        """RSS / (n (1 − C/n)²), or (deviance + 2C) / n, which is its form for a loss of known scale."""
        if likelihood:
            return (self.loss + 2 * self.parameters) / rows
        room = 1 - self.parameters / rows
        return np.divide(self.loss, rows * room**2, out=np.full(len(room), np.inf), where=room > 0)


def solve(
    basis: Floats, problem: Problem, likelihood: bool, alpha: float, monitor: Monitor, start: Floats | None = None
) -> Solution:
    """Fit the terms from scratch, or roughly from `start`."""
    y, weight, ridge = problem.y, problem.weight, ridge_weights(basis, alpha)
    if not likelihood:
        return least_squares(basis, y, weight, ridge)
    if start is None:
        return logistic(basis, y, weight, ridge, flat_start(len(basis), y, weight), monitor)
    return logistic(basis, y, weight, ridge, start, monitor, precision=0.05)


def backward_pass(growth: Growth, problem: Problem, settings: Settings, monitor: Monitor) -> Path:
    """Each round drops the term that adds the least loss for each parameter that it frees."""
    basis = basis_matrix(growth.terms, problem.X)
    costs = np.array(growth.costs)
    rests_on = np.zeros((len(basis), len(costs)))
    for term, choices in enumerate(growth.lineage):
        rests_on[term, list(choices)] = 1
    alive = np.arange(len(basis))
    fit = solve(basis, problem, settings.likelihood, settings.alpha, monitor.part(0, 0))
    dropped, losses, parameters, drift = [], [], [], 0.0
    while True:
        done = len(dropped) / len(basis)
        monitor.report(done)
        users = rests_on[alive].sum(axis=0)
        losses.append(fit.penalised)
        parameters.append(len(alive) + costs[users > 0].sum())
        if len(alive) == 1:
            return Path(np.array([0, *dropped[::-1]]), np.array(losses[::-1]), np.array(parameters[::-1]))
        rises = fit.coefficients**2 / np.diag(fit.covariance)
        freed = 1 + rests_on[alive] @ (costs * (users == 1))
        worst = 1 + int(np.argmin((rises / freed)[1:]))
        dropped.append(alive[worst])
        alive, fit, drift = np.delete(alive, worst), _without(fit, worst), drift + rises[worst]
        # Downdating loses digits after a term that was nearly a copy of the others.
        unsound = not (np.diag(fit.covariance) > 0).all()
        if unsound or (settings.likelihood and drift > _TRUSTED_DRIFT):
            step = monitor.part(done, done)
            fit, drift = solve(basis[alive], problem, settings.likelihood, settings.alpha, step, fit.coefficients), 0.0


def _without(fit: Solution, term: int) -> Solution:
    """The solution with one coefficient held at zero: exact for least squares, and Wald's estimate otherwise."""
    link = fit.covariance[term] / fit.covariance[term, term]
    rise = fit.coefficients[term] ** 2 / fit.covariance[term, term]
    others = np.arange(len(link)) != term
    coefficients = fit.coefficients - link * fit.coefficients[term]
    covariance = fit.covariance - np.outer(link, fit.covariance[term])
    return Solution(coefficients[others], covariance[np.ix_(others, others)], fit.loss + rise, fit.penalised + rise)
