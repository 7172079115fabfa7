"""A quick look for pairs of numbers that matter only together.

The forward pass multiplies terms that it already has. A cautious one stops before it has taken the useless
terms through which the textbook's would stumble on such a pair.
"""

import numpy as np

from ...types import Floats
from .algebra import gram
from .grid import Grid
from .terms import LINE, Hinge

_MOST_LINES = 4
# Rows are thinned to keep the cells copied, and the products taken, under these.
_MOST_CELLS, _MOST_PRODUCTS = 5e6, 2e9


def promising_lines(X: Floats, grid: Grid, residual: Floats) -> list[Hinge]:
    """The straight lines whose product with some other number follows the weighted residual best."""
    numbers = np.flatnonzero(~grid.is_category).tolist()
    if len(numbers) < 2:
        return []
    lines = [Hinge(column, float(grid.knot[grid.middle[column]]), LINE) for column in numbers]
    stride = 1 + int(len(X) * len(lines) * max(1 / _MOST_CELLS, len(lines) / _MOST_PRODUCTS))
    values = np.array([line.values(X[::stride]) for line in lines])
    spread = values.std(axis=1, keepdims=True)
    values = np.divide(values, spread, out=np.zeros_like(values), where=spread > 0).clip(-3, 3)
    strength = np.abs(np.triu(gram(values, residual[::stride].copy()), 1)).max(axis=1)
    return [lines[index] for index in np.argsort(-strength, kind="stable")[:_MOST_LINES] if strength[index] > 0]
