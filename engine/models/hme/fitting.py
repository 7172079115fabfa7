"""One mixture on its way to an optimum, by EM rounds and by direct steps on the penalised likelihood."""

from collections.abc import Callable

import numpy as np

from ...types import Floats
from .descent import Memory, descend
from .likelihood import LEAST_SPREAD, HMEProblem
from .mixture import Mixture, Topology
from .objective import PenalisedLikelihood

STEPS_PER_M_STEP = 6
# Convergence is judged by the gain over this many iterations.
WINDOW = 10
# Rows times lines times inputs in one call of the compiled descent, between which progress is reported.
WORK_PER_CALL = 4e8


class MixtureFit:
    """`table` holds the coefficients as likelihood.py lays them out. `trace` is the objective after each iteration."""

    def __init__(
        self, objective: PenalisedLikelihood, topology: Topology, table: Floats, tick: Callable[[], None]
    ) -> None:
        self.objective, self.topology, self.table, self.tick = objective, topology, table.copy(), tick
        self.trace: list[float] = []
        gates, experts, examples = topology.gates, topology.experts, objective.examples
        bounds = np.searchsorted(topology.parent, np.append(gates, len(topology.parent)))
        posterior = np.empty((len(experts), len(examples.y)), dtype=np.float32)
        self._problem = HMEProblem(*examples, gates, bounds, experts, posterior, False)
        self._penalty = objective.penalty(len(experts))
        self._memory = Memory.empty(table.size)
        self._price = objective.price * (len(experts) - 1)

    @classmethod
    def alike(
        cls, objective: PenalisedLikelihood, topology: Topology, shared: Floats, tick: Callable[[], None]
    ) -> "MixtureFit":
        """Even gates, over experts that all equal the `shared` line."""
        table = np.zeros((2 * len(topology.experts), len(shared)))
        table[-1] = shared
        return cls(objective, topology, table, tick)

    @property
    def value(self) -> float:
        return self.trace[-1]

    @property
    def shares(self) -> Floats:
        """Each expert's part of the responsibility for the rows."""
        return np.einsum("ki,i->k", self._problem.posterior, self._problem.weight) / self._problem.weight.sum()

    def assign(self, posterior: Floats) -> None:
        """Break the symmetry: fit gates and experts to these responsibilities."""
        self._problem.posterior[:] = posterior
        self._m_step(2 * STEPS_PER_M_STEP)
        self.trace = [self._e_step()]

    def em(self, rounds: int, tolerance: float) -> None:
        """Generalised EM: each M step improves the expected log-likelihood, and so the likelihood itself."""
        self.trace = self.trace or [self._e_step()]
        for _ in range(rounds):
            before = self.table.copy()
            self._m_step(STEPS_PER_M_STEP)
            value = self._e_step()
            if value <= self.value:
                # Only rounding error is left.
                self.table[:] = before
                self._e_step()
                return
            self.trace.append(value)
            if self._settled(tolerance):
                return

    def climb(self, steps: int, tolerance: float) -> None:
        """Quasi-Newton steps on the objective itself, which near an optimum are far quicker than EM."""
        self.trace = self.trace or [self._e_step()]
        for done in range(0, steps, WINDOW):
            wanted = min(WINDOW, steps - done)
            values = self._descend(self._problem, self._memory, wanted)
            self.trace += values
            if len(values) < wanted or self._settled(tolerance):
                return

    def without(self, expert: int) -> "MixtureFit":
        """The mixture less one expert. Its siblings take its rows, and a gate left with one branch goes too."""
        old, branches = self.topology, self.mixture().branches
        node = int(old.experts[expert])
        children = {int(gate): [int(c) for c in old.children(gate) if c != node] for gate in old.gates}
        heir = np.arange(len(old.parent))
        gate = int(old.parent[node])
        if len(children[gate]) == 1:
            heir[gate] = children[gate][0]
            children[gate] = children.get(int(heir[gate]), [])
        topology, kept = Topology.of(children)
        later = topology.later_branches
        first = np.searchsorted(topology.parent, topology.parent[later])
        gates = np.pad(branches[kept[later]] - branches[kept[first]], ((0, 0), (0, 1)))
        lines = len(old.experts) - 1 + np.searchsorted(old.experts, heir[kept[topology.experts]])
        return MixtureFit(self.objective, topology, np.vstack([gates, self.table[lines], self.table[-1]]), self.tick)

    def mixture(self) -> Mixture:
        count = len(self.table) // 2
        branches = np.zeros((len(self.topology.parent), self.table.shape[1] - 1))
        branches[self.topology.later_branches] = self.table[: count - 1, :-1]
        experts = self.table[count - 1 : -1] + self.table[-1]
        return Mixture(self.topology, branches, experts[:, :-1].copy(), LEAST_SPREAD + np.exp(experts[:, -1]))

    def _settled(self, tolerance: float) -> bool:
        return len(self.trace) > WINDOW and self.value - self.trace[-1 - WINDOW] < tolerance

    def _e_step(self) -> float:
        self._memory = Memory.empty(self.table.size)
        descend(self._problem, self._penalty, self.table, self._memory, np.empty(1))
        return -float(self._memory.cost[0]) - self._price

    def _m_step(self, steps: int) -> None:
        self._descend(self._problem._replace(frozen=True), Memory.empty(self.table.size), steps)

    def _descend(self, problem: HMEProblem, memory: Memory, steps: int) -> list[float]:
        inputs = problem.inputs
        work = len(problem.y) * len(self.table) * (len(inputs.dense) + 10 * len(inputs.slots) + 40)
        values: list[float] = []
        while len(values) < steps:
            self.tick()
            costs = np.empty(1 + min(steps - len(values), max(int(WORK_PER_CALL / work), 1)))
            taken = descend(problem, self._penalty, self.table, memory, costs)
            values += (-costs[1 : taken + 1] - self._price).tolist()
            if taken + 1 < len(costs):
                break
        return values
