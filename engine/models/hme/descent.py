"""Limited-memory BFGS on the penalised likelihood, with exact zeros.

scipy's has no lasso, and returns to Python at every step, where it would queue for the interpreter behind every
other fit. This is the orthant-wise method of Andrew and Gao, with curvature taken among the free coefficients only.
"""

import math
from typing import NamedTuple

import numpy as np

from ...compiled import NO_ENTRY, kernel
from ...types import Floats, Ints
from .likelihood import INNER, HMEProblem, log_likelihood

MEMORY = 8
HALVINGS = 12


class Penalty(NamedTuple):
    """Coefficient w costs ridge w² / 2 + lasso knee log(1 + |w| / knee), with a value of each for each.

    The second term is a lasso that eases off past the knee: it holds noise at zero, but lets a real gate be
    sharp. `power` is the mean square of each coefficient's input.
    """

    ridge: Floats
    lasso: Floats
    knee: Floats
    power: Floats


class Memory(NamedTuple):
    """The latest steps and the changes in slope that they brought, of which there were ever `stored[0]`.

    `cost[0]`, `slope` and `bend` describe the present point, unless that cost is NaN.
    """

    steps: Floats
    changes: Floats
    stored: Ints
    cost: Floats
    slope: Floats
    bend: Floats

    @classmethod
    def empty(cls, size: int) -> "Memory":
        steps, changes = np.zeros((2, MEMORY, size))
        return cls(steps, changes, np.zeros(1, dtype=np.int64), np.full(1, np.nan), np.empty(size), np.empty(size))


@kernel()
def descend(problem: HMEProblem, penalty: Penalty, table: Floats, memory: Memory, costs: Floats) -> int:
    """Improve `table` in place, by at most one step for each of `costs` after the first, and return how many.

    `costs` gets the penalised negative log-likelihood before the first step and after each. It always falls.
    """
    now, size, slope, bend = table.reshape(table.size), table.size, memory.slope, memory.bend
    before, old_slope, steepest, direction = np.empty(size), np.empty(size), np.empty(size), np.empty(size)
    costs[0] = _cost(problem, penalty, table, slope, bend) if math.isnan(memory.cost[0]) else memory.cost[0]
    taken = 0
    while taken + 1 < len(costs):
        _steepest(penalty, now, slope, steepest)
        _direction(memory, now, steepest, bend, direction)
        for j in range(size):
            before[j], old_slope[j] = now[j], slope[j]
        length, improved = 1.0, False
        for _ in range(HALVINGS):
            promised = _move(penalty, before, direction, length, steepest, now)
            cost = _cost(problem, penalty, table, slope, bend)
            improved = cost < costs[taken] + 1e-4 * min(promised, 0.0)
            if improved:
                break
            length *= 0.3
        if improved:
            taken += 1
            costs[taken] = cost
            place = memory.stored[0] % MEMORY
            memory.stored[0] += 1
            for j in range(size):
                memory.steps[place, j], memory.changes[place, j] = now[j] - before[j], slope[j] - old_slope[j]
        else:
            for j in range(size):
                now[j] = before[j]
            _cost(problem, penalty, table, slope, bend)
            if memory.stored[0] == 0:
                break
            memory.stored[0] = 0
    memory.cost[0] = costs[taken]
    return taken


# Not inlined, or the whole likelihood would be compiled again for each call.
@kernel(**NO_ENTRY)
def _cost(problem: HMEProblem, penalty: Penalty, table: Floats, slope: Floats, bend: Floats) -> float:
    """Also fills in the slope without the lasso, and a guess at each coefficient's own curvature."""
    slopes, curvature, width = np.empty(table.shape), np.empty(len(table)), table.shape[1]
    cost = -log_likelihood(problem, table, slopes, curvature)
    for line in range(len(table)):
        for column in range(width):
            j, value = line * width + column, table[line, column]
            if value != 0:
                cost += penalty.ridge[j] * value * value / 2
                cost += penalty.lasso[j] * penalty.knee[j] * math.log(1 + abs(value) / penalty.knee[j])
            slope[j] = penalty.ridge[j] * value - slopes[line, column]
            own = curvature[line] if column < width - 1 else len(problem.y)
            bend[j] = penalty.ridge[j] + own * penalty.power[j] + 1e-3
    return cost


@kernel(**INNER)
def _steepest(penalty: Penalty, now: Floats, slope: Floats, steepest: Floats) -> None:
    """The slope with the lasso, which at zero resists a move either way."""
    for j in range(len(now)):
        lasso = penalty.lasso[j] / (1 + abs(now[j]) / penalty.knee[j])
        if now[j] > 0 or (now[j] == 0 and slope[j] < -lasso):
            steepest[j] = slope[j] + lasso
        elif now[j] < 0 or slope[j] > lasso:
            steepest[j] = slope[j] - lasso
        else:
            steepest[j] = 0


@kernel(**INNER)
def _direction(memory: Memory, now: Floats, steepest: Floats, bend: Floats, direction: Floats) -> None:
    """The two-loop recursion, leaving out the coefficients that the lasso holds at zero."""
    size, count = len(now), memory.stored[0]
    free, shares, products = np.empty(size), np.empty(MEMORY), np.empty(MEMORY)
    for j in range(size):
        free[j] = 1.0 if now[j] != 0 or steepest[j] != 0 else 0.0
        direction[j] = -steepest[j]
    stretch = 0.0
    for age in range(min(count, MEMORY)):
        step, change = memory.steps[(count - 1 - age) % MEMORY], memory.changes[(count - 1 - age) % MEMORY]
        product = along = square = 0.0
        for j in range(size):
            product += free[j] * step[j] * change[j]
            along += step[j] * direction[j]
            square += free[j] * change[j] * change[j] / bend[j]
        products[age] = product
        if product > 1e-12:
            shares[age] = along / product
            stretch = stretch or product / square
            for j in range(size):
                direction[j] -= shares[age] * free[j] * change[j]
    stretch = stretch or 0.3
    for j in range(size):
        direction[j] *= stretch / bend[j]
    for age in range(min(count, MEMORY) - 1, -1, -1):
        if products[age] > 1e-12:
            step, change = memory.steps[(count - 1 - age) % MEMORY], memory.changes[(count - 1 - age) % MEMORY]
            along = 0.0
            for j in range(size):
                along += change[j] * direction[j]
            for j in range(size):
                direction[j] += (shares[age] - along / products[age]) * free[j] * step[j]


@kernel(**INNER)
def _move(penalty: Penalty, before: Floats, direction: Floats, length: float, steepest: Floats, now: Floats) -> float:
    """A coefficient under the lasso stops at zero rather than cross it. Returns the change that the slope promises."""
    promised = 0.0
    for j in range(len(now)):
        now[j] = before[j] + length * direction[j]
        side = before[j] if before[j] != 0 else -steepest[j]
        if penalty.lasso[j] > 0 and now[j] * side <= 0:
            now[j] = 0
        promised += steepest[j] * (now[j] - before[j])
    return promised
