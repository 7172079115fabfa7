"""From one linear model to the best mixture of several starts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...progress import Monitor
from ...types import Floats
from ..standardised import Examples
from .fitting import WINDOW, MixtureFit
from .mixture import Mixture, SearchLog, Topology
from .objective import PenalisedLikelihood

OPENING_EM_ROUNDS = 2
# A trial runs for at least the first number of iterations, and on to the second while it gains quickly.
TRIAL_ITERATIONS = (20, 120)
QUICK_GAIN = 0.02
FINISHING_ITERATIONS = 60
# In log-likelihood: what a mixture must gain over one expert to be searched further, and what a round must then add.
CLEAR_MIXTURE, CLEAR_GAIN = 50.0, 2.0
# The full lasso would hold a gate to the few columns that it started with.
LOOSE_SPARSITY = 0.1

# A shape, and each of its experts' share of each row.
Start = tuple[Topology, Floats]
# Starts made from the gates of fitted mixtures, the best of which comes first.
Recombiner = Callable[[list[Mixture]], Iterable[Start]]


@dataclass(frozen=True)
class HMESearch:
    em_alone: bool
    max_iter: int
    tol: float
    n_init: int
    prunes: bool
    rounds: int

    def single(self, objective: PenalisedLikelihood, monitor: Monitor) -> MixtureFit:
        """One expert alone. Its objective is the given one, with the noise of a numeric target filled in."""
        shared = np.zeros(objective.examples.inputs.width + 2)
        shared[-2] = objective.examples.baseline
        fit = MixtureFit.alike(objective, Topology.balanced(0, 2), shared, _ticker(monitor))
        fit.climb(100, self._tolerance(fit))
        if not objective.examples.classification:
            fit = MixtureFit(
                replace(objective, noise=float(fit.mixture().spreads[0])), fit.topology, fit.table, fit.tick
            )
            fit.climb(100, self._tolerance(fit))
        return fit

    def best(
        self, single: MixtureFit, starts: Iterable[Start], recombine: Recombiner, monitor: Monitor
    ) -> tuple[MixtureFit, SearchLog]:
        """Give each start a short trial, and run the best to the end. Only the best so far is kept in memory."""
        traces: list[list[float]] = []
        found: list[Mixture] = []
        best, winner, alone, marks = single, 0, single.value, np.linspace(0, 0.45, self.n_init + 1)
        for place, start in enumerate(starts):
            fit = self._trial(single, *start, monitor.part(marks[place], marks[place + 1]))
            traces.append(fit.trace)
            found.append(fit.mixture())
            if place == 0 or fit.value > best.value:
                best, winner = fit, place
        self._settle(best, monitor.part(0.45, 0.5))
        is_clear = best.value > alone + CLEAR_MIXTURE * single.objective.price
        for done in range(self.rounds if is_clear else 0):
            part = monitor.part(0.5, 0.8).part(done / self.rounds, (done + 1) / self.rounds)
            rival, found = self._best_of(single, list(recombine([best.mixture(), *found])), part)
            if rival.value < best.value + CLEAR_GAIN:
                break
            best, rival.trace = rival, [*best.trace, rival.value]
        if self.prunes:
            best = self._prune(best, monitor.part(0.8, 0.95))
            self._settle(best, monitor.part(0.95, 1))
            if alone > best.value:
                best, single.trace = single, [*best.trace, alone]
        traces[winner], rows = best.trace, float(single.objective.examples.weight.sum())
        em_rounds = len(best.trace) if self.em_alone else OPENING_EM_ROUNDS
        return best, SearchLog(tuple(np.array(trace) / rows for trace in traces), winner, em_rounds, alone / rows)

    def finish(self, fit: MixtureFit, examples: Examples, monitor: Monitor) -> MixtureFit:
        """Carry a mixture that was found on a sample over to all the rows."""
        fit = MixtureFit(replace(fit.objective, examples=examples), fit.topology, fit.table, _ticker(monitor))
        self._advance(fit, min(self.max_iter, FINISHING_ITERATIONS))
        return fit

    def _best_of(self, single: MixtureFit, starts: list[Start], monitor: Monitor) -> tuple[MixtureFit, list[Mixture]]:
        """Trials under a loose lasso: the best of them settled under the real one, and all their mixtures."""
        objective, share = single.objective, 1 / (len(starts) + 1)
        sparsity = LOOSE_SPARSITY if objective.sparsity is None else min(objective.sparsity, LOOSE_SPARSITY)
        loose = MixtureFit(replace(objective, sparsity=sparsity), single.topology, single.table, single.tick)
        fits = [self._trial(loose, *start, monitor.part(k * share, (k + 1) * share)) for k, start in enumerate(starts)]
        best = max(fits, key=lambda fit: fit.value)
        best = MixtureFit(objective, best.topology, best.table, best.tick)
        self._settle(best, monitor.part(1 - share, 1))
        return best, [fit.mixture() for fit in fits]

    def _trial(self, single: MixtureFit, topology: Topology, posterior: Floats, monitor: Monitor) -> MixtureFit:
        fit = MixtureFit.alike(single.objective, topology, single.table.sum(axis=0), _ticker(monitor))
        fit.assign(posterior)
        fit.em(min(OPENING_EM_ROUNDS, self.max_iter), 0.0)
        for limit, tol in zip(TRIAL_ITERATIONS, (self.tol, max(self.tol, QUICK_GAIN)), strict=True):
            replace(self, tol=tol)._advance(fit, min(limit, self.max_iter) + 1 - len(fit.trace))
        return fit

    def _settle(self, fit: MixtureFit, monitor: Monitor) -> None:
        fit.tick = _ticker(monitor)
        self._advance(fit, self.max_iter + 1 - len(fit.trace))

    def _prune(self, fit: MixtureFit, monitor: Monitor) -> MixtureFit:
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

    def _advance(self, fit: MixtureFit, iterations: int) -> None:
        (fit.em if self.em_alone else fit.climb)(iterations, self._tolerance(fit))

    def _tolerance(self, fit: MixtureFit) -> float:
        return self.tol * fit.objective.examples.information


def _ticker(monitor: Monitor) -> Callable[[], None]:
    """Reports a progress that nears its end without knowing how many calls there will be."""
    calls = 0

    def tick() -> None:
        nonlocal calls
        calls += 1
        monitor.report(calls / (calls + 15))

    return tick
