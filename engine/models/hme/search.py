"""From one linear model to the best mixture of several starts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...progress import Monitor
from ...types import Floats
from .fitting import WINDOW, Fit
from .mixture import Topology
from .objective import Objective

OPENING_EM_ROUNDS = 2
TRIAL_ITERATIONS = 30


@dataclass(frozen=True)
class Search:
    em_alone: bool
    max_iter: int
    tol: float

    def single(self, objective: Objective, monitor: Monitor) -> Fit:
        """One expert alone. Its objective is the given one, with the noise of a numeric target filled in."""
        shared = np.zeros(objective.examples.inputs.width + 2)
        shared[-2] = objective.examples.baseline
        fit = Fit.alike(objective, Topology.balanced(0, 2), shared, _ticker(monitor))
        fit.climb(100, self._tolerance(fit))
        if not objective.examples.classification:
            fit = Fit(replace(objective, noise=float(fit.mixture().spreads[0])), fit.topology, fit.table, fit.tick)
            fit.climb(100, self._tolerance(fit))
        return fit

    def trial(self, single: Fit, topology: Topology, posterior: Floats, monitor: Monitor) -> Fit:
        fit = Fit.alike(single.objective, topology, single.table.sum(axis=0), _ticker(monitor))
        fit.assign(posterior)
        fit.em(min(OPENING_EM_ROUNDS, self.max_iter), 0.0)
        self._advance(fit, min(TRIAL_ITERATIONS, self.max_iter + 1 - len(fit.trace)))
        return fit

    def settle(self, fit: Fit, monitor: Monitor) -> None:
        fit.tick = _ticker(monitor)
        self._advance(fit, self.max_iter + 1 - len(fit.trace))

    def prune(self, fit: Fit, monitor: Monitor) -> Fit:
        """Try dropping each expert, smallest first. Each has its price, so the objective rises here too."""
        fit.tick = _ticker(monitor)
        spared = 0
        while max(spared, 1) < len(fit.topology.experts):
            smaller = fit.without(int(np.argsort(fit.shares, kind="stable")[spared]))
            self._advance(smaller, WINDOW)
            if smaller.value > fit.value:
                smaller.trace = [*fit.trace, smaller.value]
                fit = smaller
            else:
                spared += 1
        return fit

    def _advance(self, fit: Fit, iterations: int) -> None:
        (fit.em if self.em_alone else fit.climb)(iterations, self._tolerance(fit))

    def _tolerance(self, fit: Fit) -> float:
        return self.tol * fit.objective.examples.information


def best_of(fits: Iterable[Fit]) -> tuple[Fit, int, list[list[float]]]:
    """The best fit, its place, and every trace. Only the best so far is kept in memory."""
    traces, best, winner = [], None, 0
    for place, fit in enumerate(fits):
        traces.append(fit.trace)
        if best is None or fit.value > best.value:
            best, winner = fit, place
    assert best is not None
    return best, winner, traces


def _ticker(monitor: Monitor) -> Callable[[], None]:
    """Reports a progress that nears its end without knowing how many calls there will be."""
    calls = 0

    def tick() -> None:
        nonlocal calls
        calls += 1
        monitor.report(calls / (calls + 15))

    return tick
