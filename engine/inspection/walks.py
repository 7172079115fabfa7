"""Shapley credits for any score, by walks from background rows to the row that is explained.

A walk swaps the columns in one at a time, and credits each with the change in score. Each order is also walked
backwards, which is exact where columns interact only in pairs, and the orders come from Latin squares, so that every
column takes every place.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..compiled import kernel
from ..types import Bools, Floats, Ints
from .background import Background
from .influence import Score

# A round has about this many pairs of walks, or more where columns are so few that it would have fewer steps than this.
PAIRS, _LEAST_STEPS = 200, 2000
_CELLS_TOGETHER = 500_000


@dataclass(frozen=True, eq=False)
class WalkSampler:
    """The score is the mean of `parts`, and each walk asks only one of them."""

    parts: Sequence[Score]
    background: Background
    column_of: Ints
    seed: int
    pairs: int = PAIRS
    doubt: float = 0.25
    most_rounds: int = 5

    def credits(self, X: Floats, wanted: Bools, turn: int) -> Floats:
        rng, columns = np.random.default_rng([self.seed, turn]), wanted.shape[1]
        start, sums = (
            self.background.draw(max(self.pairs, _LEAST_STEPS // (2 * columns)), self.seed, turn),
            np.zeros(wanted.shape),
        )
        for position, part in enumerate(self.parts):
            chosen = start[(position + turn) % len(self.parts) :: len(self.parts)]
            references = self.background.X[chosen]
            game = _Game(part, X, part(X), references, part(references), self.column_of)
            for walks in _plan(np.arange(len(chosen)), columns, X.shape[1], rng):
                together = max(_CELLS_TOGETHER // (walks.order.size * X.shape[1]), 1)
                for rows in np.array_split(np.arange(len(X)), -(-len(X) // together)):
                    sums[rows] += game.credits(rows, wanted[rows], walks)
        return sums / (2 * len(start))


@dataclass(frozen=True, eq=False)
class _Walks:
    """Walk w leaves background row `start[w]`, and swaps column `order[w, k]` in at step k."""

    start: Ints
    order: Ints


@dataclass(frozen=True, eq=False)
class _Game:
    """One score, with what it gives the rows `X` (`own`) and the `background` (`outset`)."""

    score: Score
    X: Floats
    own: Floats
    background: Floats
    outset: Floats
    column_of: Ints

    def credits(self, rows: Ints, wanted: Bools, walks: _Walks) -> Floats:
        """By row and column, summed over the walks. Only the steps on each side of a `wanted` column are scored."""
        X, references, columns = self.X[rows], np.ascontiguousarray(self.background[walks.start]), wanted.shape[1]
        places = np.ascontiguousarray(walks.order.argsort(axis=1)[:, self.column_of])
        # A step that swaps a value for itself changes nothing, and after the last other one the score is the row's own.
        row, walk, step = np.nonzero(_moves(X, references, places, columns))
        is_last = np.diff(row * len(references) + walk, append=-1) != 0
        cell = row * columns + walks.order[walk, step]
        counts = wanted.ravel()[cell]
        after, needed = self.own[rows][row], ~is_last & (counts | np.roll(counts, -1))
        if needed.any():
            after[needed] = self.score(_mix(X, references, places, row[needed], walk[needed], step[needed]).T)
        before = np.where(np.roll(is_last, 1), self.outset[walks.start][walk], np.roll(after, 1))
        return np.bincount(cell[counts], (after - before)[counts], wanted.size).astype(float).reshape(wanted.shape)


def _plan(start: Ints, columns: int, inputs: int, rng: np.random.Generator) -> Iterator[_Walks]:
    """A pair of walks from each of `start`, in batches that fit in memory however wide the table is."""
    order = np.empty((len(start), columns), dtype=int)
    for square in (order[first : first + columns] for first in range(0, len(start), columns)):
        names, across, down = (rng.permutation(columns) for _ in range(3))
        square[:] = names[(down[: len(square), None] + across) % columns]
    size = max(_CELLS_TOGETHER // (2 * columns * inputs), 1)
    for batch in (slice(first, first + size) for first in range(0, len(start), size)):
        yield _Walks(np.tile(start[batch], 2), np.concatenate([order[batch], order[batch, ::-1]]))


@kernel()
def _moves(X: Floats, references: Floats, places: Ints, steps: int) -> Bools:
    """By row, walk and step, whether a value changes. A walk swaps input j at step `places[walk, j]`."""
    moves = np.zeros((len(X), len(references), steps), dtype=np.bool_)
    for row in range(len(X)):
        for walk in range(len(references)):
            for j in range(X.shape[1]):
                ours, theirs = X[row, j], references[walk, j]
                moves[row, walk, places[walk, j]] |= (ours != theirs) & ~(np.isnan(ours) & np.isnan(theirs))
    return moves


@kernel()
def _mix(X: Floats, references: Floats, places: Ints, row: Ints, walk: Ints, step: Ints) -> Floats:
    """The rows that the walks pass through, with a line for each input."""
    mixed = np.empty((X.shape[1], len(row)))
    for j in range(X.shape[1]):
        for i in range(len(row)):
            ours, theirs = X[row[i], j], references[walk[i], j]
            mixed[j, i] = ours if places[walk[i], j] <= step[i] else theirs
    return mixed
