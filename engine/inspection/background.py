"""The rows that stand for 'a typical row', and balanced draws from them."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from ..types import Floats, Ints
from .influence import Score

_CANDIDATES = 16


@dataclass(frozen=True, eq=False)
class Background:
    """Encoded rows in rising order of score, with `shares` that sum to 1."""

    X: Floats
    shares: Floats
    mean_score: float
    _series: dict[tuple[int, int], tuple[list[Ints], Iterator[Ints]]] = field(default_factory=dict, repr=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    @classmethod
    def of(cls, score: Score, X: Floats, weights: Floats | None = None) -> "Background":
        scores, shares = score(X), np.full(len(X), 1 / len(X)) if weights is None else weights / weights.sum()
        order = np.argsort(scores, kind="stable")
        return cls(np.asfortranarray(X[order]), shares[order], float(scores @ shares))

    @property
    def is_even(self) -> bool:
        return bool(np.ptp(self.shares) == 0)

    def draw(self, size: int, seed: int, turn: int) -> Ints:
        """One of a series of draws of about `size` positions."""
        with self._lock:
            made, more = self._series.setdefault((size, seed), ([], self._draws(size, np.random.default_rng(seed))))
            made.extend(islice(more, max(turn + 1 - len(made), 0)))
            return made[turn]

    def _draws(self, size: int, rng: np.random.Generator) -> Iterator[Ints]:
        """A small background is given whole, as many times as fit.

        From a large or a weighted one, each draw takes a row from each band of scores: the one that best offsets how
        the rows so far differ from the whole (herding). That keeps every column's spread, as a random draw would not.
        """
        while len(self.X) <= 1.5 * size and self.is_even:
            yield np.repeat(np.arange(len(self.X)), round(size / len(self.X)))
        spots = (np.arange(size * _CANDIDATES) + rng.random()) / (size * _CANDIDATES)
        candidates = np.searchsorted(self.shares.cumsum(), spots).clip(max=len(self.X) - 1).reshape(size, -1)
        marks = _marks(self.X[candidates.ravel()]).reshape(size, _CANDIDATES, -1)
        marks -= marks.mean(axis=1, keepdims=True)
        excess = marks[0, rng.integers(_CANDIDATES)].copy()
        while True:
            drawn = np.empty(size, dtype=int)
            for band in rng.permutation(size):
                best = np.argmin((marks[band] * excess).sum(axis=1))
                drawn[band] = candidates[band, best]
                excess += marks[band, best]
            yield drawn


def _marks(X: Floats) -> Floats:
    """Whether each cell is missing, or above each of a few quantiles, scaled so that rare marks count too."""
    cuts = np.sort(X, axis=0)[(len(X) * np.array([0.1, 0.3, 0.5, 0.7, 0.9])).astype(int)]
    marks = np.hstack([np.isnan(X), *(cut < X for cut in cuts)]).astype(np.float32)
    return np.asarray(marks / np.sqrt(marks.var(axis=0) + 0.02))
