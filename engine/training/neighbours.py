"""Nearest neighbours among rows of numbers and category codes, for imbalanced-learn's samplers.

scikit-learn needs a column for every level, which makes a search several times as long.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.neighbors import NearestNeighbors

from ..compiled import kernel
from ..models.evidence import insert_in_order
from ..types import Floats, Ints

# Rows compared together: few enough to stay in the processor's cache while every query passes over them.
_TILE = 512


class _Rows(NamedTuple):
    """One line for each column."""

    numbers: Any
    codes: Any


class MixedNeighbours(NearestNeighbors):
    """The first `numbers` columns are Euclidean. In each later one, two different codes lie `gap` apart."""

    def __init__(self, n_neighbors: int, numbers: int, gap: float = 1.0, n_jobs: None = None) -> None:
        super().__init__(n_neighbors=n_neighbors, n_jobs=n_jobs)
        self.numbers, self.gap = numbers, gap

    def fit(self, X: Floats, y: object = None) -> Self:
        self._known = self._rows(X)
        return self

    def kneighbors(self, X: Floats, return_distance: bool = False) -> Ints:
        """Positions only, nearest first, so a known row finds itself. Of equally near rows, the earlier comes first."""
        nearest = np.zeros((len(X), self.n_neighbors), dtype=np.int64)
        distances = np.full(nearest.shape, np.inf, dtype=np.float32)
        _search(self._rows(X), self._known, np.float32(self.gap**2), nearest, distances)
        return nearest

    def _rows(self, X: Floats) -> _Rows:
        numbers, codes = np.split(X.T, [self.numbers])
        return _Rows(np.ascontiguousarray(numbers, np.float32), np.ascontiguousarray(codes, np.int16))


@kernel()
def _search(queries: _Rows, known: _Rows, penalty: np.float32, nearest: Ints, distances: Any) -> None:
    count, last = known.codes.shape[1], nearest.shape[1] - 1
    all_squares, unequal = np.empty(_TILE, dtype=np.float32), np.empty(_TILE, dtype=np.int16)
    for start in range(0, count, _TILE):
        squares = all_squares[: min(_TILE, count - start)]
        for query in range(len(nearest)):
            _measure(queries, query, known, start, penalty, unequal, squares)
            for index in range(len(squares) if _any_below(squares, distances[query, last]) else 0):
                if squares[index] < distances[query, last]:
                    insert_in_order(nearest[query], distances[query], last, start + index, squares[index])


@kernel(_nrt=False)
def _measure(queries: _Rows, query: int, known: _Rows, start: int, penalty: Any, unequal: Any, squares: Any) -> None:
    """The squared distances from one query to the known rows from `start` on."""
    for index in range(len(squares)):
        unequal[index] = 0
    for column in range(len(known.codes)):
        code, codes = queries.codes[column, query], known.codes[column, start:]
        for index in range(len(squares)):
            unequal[index] += codes[index] != code
    for index in range(len(squares)):
        squares[index] = penalty * np.float32(unequal[index])
    for column in range(len(known.numbers)):
        own, others = queries.numbers[column, query], known.numbers[column, start:]
        for index in range(len(squares)):
            squares[index] += (others[index] - own) * (others[index] - own)


@kernel(_nrt=False)
def _any_below(values: Any, limit: float) -> bool:
    """Without an early exit, so that it runs on vectors."""
    found = False
    for index in range(len(values)):
        found |= values[index] < limit
    return found
