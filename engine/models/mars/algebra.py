"""Least squares and logistic fits on a basis, held as one row per term.

Sums over the table's rows are kernels rather than BLAS calls, whose rounding depends on their thread count.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ...compiled import kernel
from ...progress import Monitor
from ...types import Floats

_BLOCK = 512
# Added to a unit diagonal, so that collinear terms still give finite coefficients.
JITTER = 1e-11


@kernel(fastmath={"reassoc", "contract"})
def products(basis: Floats, vector: Floats) -> Floats:
    """basis @ vector."""
    result = np.empty(len(basis))
    for term in range(len(basis)):
        total = 0.0
        for row in range(len(vector)):
            total += basis[term, row] * vector[row]
        result[term] = total
    return result


@kernel(fastmath={"contract"})
def combine(basis: Floats, coefficients: Floats) -> Floats:
    """coefficients @ basis."""
    result = np.zeros(basis.shape[1])
    for term in range(len(basis)):
        coefficient = coefficients[term]
        for row in range(len(result)):
            result[row] += coefficient * basis[term, row]
    return result


@kernel(fastmath={"reassoc", "contract"})
def gram(basis: Floats, weight: Floats) -> Floats:
    """The weighted product of every two terms, summed in blocks of rows that stay in the cache."""
    result = np.zeros((len(basis), len(basis)))
    weighted = np.empty(_BLOCK)
    for start in range(0, len(weight), _BLOCK):
        weights = weight[start : start + _BLOCK]
        for term in range(len(basis)):
            values = basis[term, start : start + _BLOCK]
            for row in range(len(weights)):
                weighted[row] = values[row] * weights[row]
            for other in range(term + 1):
                values, total = basis[other, start : start + _BLOCK], 0.0
                for row in range(len(weights)):
                    total += weighted[row] * values[row]
                result[term, other] += total
                result[other, term] = result[term, other]
    return result


def inverse_factor(matrix: Floats) -> Floats:
    """The lower triangular F with F.T @ F equal to the inverse of a Gram matrix."""
    scale = np.sqrt(np.diag(matrix))
    scale[scale == 0] = 1.0
    factor = np.linalg.cholesky(matrix / np.outer(scale, scale) + JITTER * np.eye(len(matrix)))
    return np.tril(np.linalg.inv(factor)) / scale


class Solution(NamedTuple):
    """`loss` is the squared error or the deviance; with the ridge it is `penalised`.

    Leaving out term j raises the latter by about coefficients[j]² / covariance[j, j].
    """

    coefficients: Floats
    covariance: Floats
    loss: float
    penalised: float


def ridge_weights(basis: Floats, alpha: float) -> Floats:
    """Each coefficient's penalty: `alpha` times the term's mean square where it is not zero.

    The penalty is thus on a term's typical effect where it acts, so one that rests on a few rows is held
    back most. The constant goes free.
    """
    sizes = np.array([np.square(term).sum() / max(np.count_nonzero(term), 1) for term in basis])
    sizes[0] = 0.0
    return alpha * sizes


def least_squares(basis: Floats, y: Floats, weight: Floats, ridge: Floats) -> Solution:
    factor = inverse_factor(gram(basis, weight) + np.diag(ridge))
    coefficients, residual = np.zeros(len(basis)), y
    for _ in range(2):  # The second round removes what the normal equations lost to rounding.
        coefficients += factor.T @ (factor @ (products(basis, weight * residual) - ridge * coefficients))
        residual = y - combine(basis, coefficients)
    loss = float((weight * residual**2).sum())
    return Solution(coefficients, factor.T @ factor, loss, loss + float(ridge @ coefficients**2))


def deviance(log_odds: Floats, y: Floats, weight: Floats) -> float:
    softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
    return 2 * float((weight * (softplus - y * log_odds)).sum())


def logistic(
    basis: Floats, y: Floats, weight: Floats, ridge: Floats, start: Floats, monitor: Monitor, precision: float = 1e-8
) -> Solution:
    """Newton's method from `start`, halving any step that does not help, until less than `precision` is to gain."""

    def evaluate(coefficients: Floats) -> tuple[Floats, float, float]:
        log_odds = combine(basis, coefficients)
        loss = deviance(log_odds, y, weight)
        return log_odds, loss, loss + float(ridge @ coefficients**2)

    coefficients = start
    log_odds, loss, penalised = evaluate(coefficients)
    for _ in range(60):
        monitor.report(0)
        chance = expit(log_odds)
        factor = inverse_factor(gram(basis, weight * np.maximum(chance * (1 - chance), 1e-10)) + np.diag(ridge))
        slope = factor @ (products(basis, weight * (y - chance)) - ridge * coefficients)
        if slope @ slope < precision:
            break
        step = factor.T @ slope
        for _ in range(40):
            trial = evaluate(coefficients + step)
            if trial[2] < penalised:
                break
            step /= 2
        else:
            break
        coefficients, (log_odds, loss, penalised) = coefficients + step, trial
    return Solution(coefficients, factor.T @ factor, loss, penalised)


def flat_start(size: int, y: Floats, weight: Floats) -> Floats:
    """Logistic coefficients that give every row the base rate."""
    rate = np.clip(np.average(y, weights=weight), 1e-9, 1 - 1e-9)
    return np.append(np.log(rate / (1 - rate)), np.zeros(size - 1))
