"""The mixture's log-likelihood and its slopes, in one pass over the rows.

A table of coefficients has a line for each later branch, then one for each expert's departure from the shared
model, and last the shared model itself. A line holds the inputs' weights, the intercept and the log of the noise.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...compiled import NO_ENTRY, kernel
from ...types import Floats, Ints
from ..affine import BLOCK, Singles, sum_block
from ..design import Inputs

# Of the standardised target. Without a floor, an expert on a few equal values has an unbounded likelihood.
LEAST_SPREAD = 0.01
# Smaller odds and densities are raised to e to this power, so that a product of ten does not vanish.
LEAST_LOG = -64.0
# For kernels that only other kernels call. Sums may use vector instructions.
INNER: dict[str, Any] = {
    "fastmath": {"reassoc", "contract", "nsz"},
    # Otherwise there are two differently rounded copies, and which one runs depends on whether the cache was used.
    "forceinline": True,
    **NO_ENTRY,
}


class HMEProblem(NamedTuple):
    """Rows and a topology. The children of `gates[g]` are nodes `bounds[g]` up to `bounds[g + 1]`.

    `posterior` is each expert's responsibility for each row. It is written by every pass, unless it is `frozen`:
    the pass then gives EM's expected log-likelihood instead.
    """

    inputs: Inputs
    y: Floats
    weight: Floats
    classification: bool
    gates: Ints
    bounds: Ints
    experts: Ints
    posterior: Singles
    frozen: bool


@kernel()
def log_likelihood(problem: HMEProblem, table: Floats, slopes: Floats, curvature: Floats) -> float:
    """Also fills in the slope for each coefficient, and each line's curvature for an input that is always 1."""
    nodes, count = len(problem.gates) + len(problem.experts), len(problem.experts)
    first_expert, shared, noise = count - 1, len(table) - 1, table.shape[1] - 1
    lines = np.empty(table.shape, np.float32)
    for line in range(len(table)):
        curvature[line] = 0
        for j in range(noise + 1):
            lines[line, j] = table[line, j] + (table[shared, j] if line >= first_expert else 0.0)
            slopes[line, j] = 0
    choice, reach, owned = np.empty((nodes, BLOCK)), np.empty((nodes, BLOCK)), np.empty((nodes, BLOCK))
    error, fit = np.empty((count, BLOCK)), np.empty((count, BLOCK))
    sums, scratch = np.empty(BLOCK, np.float32), np.empty((2, BLOCK))
    total = 0.0
    for start in range(0, len(problem.y), BLOCK):
        block = sums[: min(BLOCK, len(problem.y) - start)]
        _open_gates(problem, lines, start, block, choice, reach, scratch[0])
        _ask_experts(problem, lines[first_expert:], start, block, error, fit)
        total += _share_out(problem, start, len(block), reach, fit, owned, scratch)
        _gate_slopes(problem, start, block, choice, owned, slopes, curvature)
        _expert_slopes(problem, lines[first_expert:], start, block, error, owned, slopes, curvature)
    for line in range(first_expert, shared):
        curvature[shared] += curvature[line]
        for j in range(noise + 1):
            slopes[shared, j] += slopes[line, j]
    return total


@kernel(**INNER)
def _exp(x: float) -> float:
    """e to a power of zero or less, as a series squared eight times. Unlike libm's, it vectorises."""
    x = (x if x > LEAST_LOG else LEAST_LOG) / 256
    value = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040)))))))
    for _ in range(8):
        value *= value
    return value


@kernel(**INNER)
def _spread(log_noise: float) -> float:
    return LEAST_SPREAD + math.exp(log_noise)


@kernel(**INNER)
def _exp_below_top(lines: Floats, size: int, top: Floats) -> None:
    """Replace each value by e to its distance below the largest in its column, which is left in `top`."""
    for i in range(size):
        top[i] = lines[0, i]
    for k in range(1, len(lines)):
        for i in range(size):
            top[i] = lines[k, i] if lines[k, i] > top[i] else top[i]
    for k in range(len(lines)):
        for i in range(size):
            lines[k, i] = _exp(lines[k, i] - top[i])


@kernel(**INNER)
def _open_gates(
    problem: HMEProblem, lines: Singles, start: int, sums: Singles, choice: Floats, reach: Floats, total: Floats
) -> None:
    """Each node's chance given its parent, and its chance from the root."""
    size, line = len(sums), 0
    for i in range(size):
        reach[0, i] = 1
    for g in range(len(problem.gates)):
        gate, first, stop = problem.gates[g], problem.bounds[g], problem.bounds[g + 1]
        for i in range(size):
            choice[first, i] = 0
        for child in range(first + 1, stop):
            sum_block(problem.inputs, lines[line], start, sums)
            line += 1
            for i in range(size):
                choice[child, i] = sums[i]
        _exp_below_top(choice[first:stop], size, total)
        for i in range(size):
            total[i] = 0
        for child in range(first, stop):
            for i in range(size):
                total[i] += choice[child, i]
        for child in range(first, stop):
            chance, above, below = choice[child], reach[gate], reach[child]
            for i in range(size):
                chance[i] /= total[i]
                below[i] = above[i] * chance[i]


@kernel(**INNER)
def _ask_experts(problem: HMEProblem, lines: Singles, start: int, sums: Singles, error: Floats, fit: Floats) -> None:
    """Each expert's residual, and its probability of the actual class or its log-density of the actual number."""
    y = problem.y[start:]
    for k in range(len(error)):
        sum_block(problem.inputs, lines[k], start, sums)
        if problem.classification:
            for i in range(len(sums)):
                sign = 2 * y[i] - 1
                margin = sign * sums[i]
                odds = _exp(-abs(margin))
                fit[k, i] = (1.0 if margin > 0 else odds) / (1 + odds)
                error[k, i] = sign * (1 - fit[k, i])
        else:
            spread = _spread(lines[k, -1])
            peak, precision = -math.log(spread * math.sqrt(2 * math.pi)), 1 / (spread * spread)
            for i in range(len(sums)):
                error[k, i] = y[i] - sums[i]
                fit[k, i] = peak - 0.5 * precision * error[k, i] * error[k, i]


@kernel(**INNER)
def _share_out(
    problem: HMEProblem, start: int, size: int, reach: Floats, fit: Floats, owned: Floats, scratch: Floats
) -> float:
    """Bayes' rule: how much of each row's weight each node owns, given its outcome. Returns the log-likelihood."""
    weight, top, mixed, total = problem.weight[start:], scratch[0], scratch[1], 0.0
    if not problem.classification:
        _exp_below_top(fit, size, top)
        for i in range(size):
            total += weight[i] * top[i]
    for i in range(size):
        mixed[i] = 0
    for k in range(len(fit)):
        arrived = reach[problem.experts[k]]
        for i in range(size):
            fit[k, i] *= arrived[i]
            mixed[i] += fit[k, i]
    if not problem.frozen:
        for i in range(size):
            total += weight[i] * math.log(mixed[i])
    for k in range(len(fit)):
        posterior, mine = problem.posterior[k, start:], owned[problem.experts[k]]
        if problem.frozen:
            for i in range(size):
                mine[i] = weight[i] * posterior[i]
                total += mine[i] * math.log(fit[k, i])
        else:
            for i in range(size):
                share = fit[k, i] / mixed[i]
                posterior[i], mine[i] = share, weight[i] * share
    for g in range(len(problem.gates) - 1, -1, -1):
        mine = owned[problem.gates[g]]
        for i in range(size):
            mine[i] = 0
        for child in range(problem.bounds[g], problem.bounds[g + 1]):
            for i in range(size):
                mine[i] += owned[child, i]
    return total


@kernel(**INNER)
def _gate_slopes(
    problem: HMEProblem, start: int, pull: Singles, choice: Floats, owned: Floats, slopes: Floats, curvature: Floats
) -> None:
    line = 0
    for g in range(len(problem.gates)):
        gate = problem.gates[g]
        for child in range(problem.bounds[g] + 1, problem.bounds[g + 1]):
            bend = 0.0
            for i in range(len(pull)):
                gap = owned[child, i] - owned[gate, i] * choice[child, i]
                pull[i] = gap
                bend += owned[gate, i] * choice[child, i] * (1 - choice[child, i]) if problem.frozen else gap * gap
            curvature[line] += bend
            _add_slopes(problem.inputs, start, pull, slopes[line])
            line += 1


@kernel(**INNER)
def _expert_slopes(
    problem: HMEProblem,
    lines: Singles,
    start: int,
    pull: Singles,
    error: Floats,
    owned: Floats,
    slopes: Floats,
    curvature: Floats,
) -> None:
    for k in range(len(error)):
        line, mine, spread = len(error) - 1 + k, owned[problem.experts[k]], _spread(lines[k, -1])
        precision = 1.0 if problem.classification else 1 / (spread * spread)
        weight = squares = 0.0
        for i in range(len(pull)):
            pull[i] = mine[i] * error[k, i] * precision
            weight += mine[i]
            squares += mine[i] * error[k, i] * error[k, i]
        _add_slopes(problem.inputs, start, pull, slopes[line])
        if problem.classification:
            curvature[line] += squares
        else:
            curvature[line] += weight * precision
            slopes[line, -1] += (squares * precision - weight) * (1 - LEAST_SPREAD / spread)


@kernel(**INNER)
def _add_slopes(inputs: Inputs, start: int, pull: Singles, slopes: Floats) -> None:
    """The reverse of `sum_block`: each input, and the intercept, times each row's `pull`."""
    total = np.float32(0)
    for i in range(len(pull)):
        # Denormal numbers would slow every product below.
        pull[i] = pull[i] if abs(pull[i]) > np.float32(1e-20) else np.float32(0)
        total += pull[i]
    slopes[inputs.width] += total
    for k in range(len(inputs.dense)):
        values, total = inputs.dense[k, start:], np.float32(0)
        for i in range(len(pull)):
            total += pull[i] * values[i]
        slopes[inputs.dense_at[k]] += total
    for k in range(len(inputs.slots)):
        slots = inputs.slots[k, start:]
        for i in range(len(pull)):
            if slots[i] < inputs.width:
                slopes[slots[i]] += pull[i]
