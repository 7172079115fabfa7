"""The one splitter behind every outer and inner split."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..types import Bools, Floats, Ints


class Fold(NamedTuple):
    """Positions of the rows to fit on and of the rows held out from that fit, each in ascending order."""

    fit: Ints
    held: Ints


@dataclass(frozen=True, eq=False)
class Splitter:
    """Splits rows so that a group stays on one side and the past never learns from the future.

    Every row gets a place between 0 and 1, shared by its whole group, and each split is a cut through
    the places. With `times`, places follow time. Otherwise they are random, and spread evenly over the
    rarer class and over the rest, which stratifies every cut.
    """

    size: int
    labels: Bools | None = None
    groups: Ints | None = None
    times: Floats | None = None
    seed: int = 0

    def take(self, rows: Ints) -> "Splitter":
        """The splitter for some of the rows, whose positions then count from 0."""
        return replace(
            self,
            size=len(rows),
            labels=None if self.labels is None else self.labels[rows],
            groups=None if self.groups is None else self.groups[rows],
            times=None if self.times is None else self.times[rows],
        )

    def holdout(self, share: float) -> Fold | None:
        """Hold out about `share` of the rows (the latest, in a time split); None if no cut can be fitted."""
        places = self._places()
        cut = 1 - share
        if self.times is None:
            # However few the rare rows are, both sides get some as long as they lie in two groups.
            rare = places if self.labels is None else places[self._rare()]
            if len(rare):
                cut = float(np.clip(cut, np.nextafter(rare.min(), 1), rare.max()))
        return self._fold(places < cut, places >= cut)

    def folds(self, count: int) -> list[Fold]:
        """Up to `count` folds: fewer where rare rows or groups are few, and none if no fold can be fitted.

        A time split has `count` + 1 blocks, and each but the first is predicted from those before it.
        """
        places = self._places()
        if self.times is None:
            count = min(count, len(np.unique(places if self.labels is None else places[self._rare()])))
            block = (places * count).astype(int)
            folds = [self._fold(block != held, block == held) for held in range(count)]
        else:
            block = (places * (count + 1)).astype(int)
            folds = [self._fold(block < held, block == held) for held in range(1, count + 1)]
        return [fold for fold in folds if fold is not None]

    def _fold(self, fit: Bools, held: Bools) -> Fold | None:
        if not fit.any() or not held.any():
            return None
        if self.labels is not None and self.labels[fit].all() == self.labels[fit].any():
            return None
        return Fold(np.flatnonzero(fit), np.flatnonzero(held))

    def _rare(self) -> Bools:
        if self.labels is None:
            return np.zeros(self.size, dtype=bool)
        return self.labels if 2 * self.labels.sum() <= self.size else ~self.labels

    def _places(self) -> Floats:
        unit = np.arange(self.size) if self.groups is None else np.unique(self.groups, return_inverse=True)[1]
        sizes = np.bincount(unit)
        if self.times is not None:
            first_seen = np.full(len(sizes), np.inf)
            np.minimum.at(first_seen, unit, self.times)
            moment = np.unique(first_seen[unit], return_inverse=True)[1]
            return _midpoints(np.bincount(moment))[moment]
        rare = np.bincount(unit, weights=self._rare())
        # Seeded by the size too, so that an inner split does not repeat the draw of the split around it.
        order = np.random.default_rng([self.seed, self.size]).permutation(len(sizes))
        places = np.empty(len(sizes))
        for members, mass in ((order[rare[order] > 0], rare), (order[rare[order] == 0], sizes)):
            places[members] = _midpoints(mass[members])
        return places[unit]


def _midpoints(mass: Floats | Ints) -> Floats:
    """The centre of each item when all are laid end to end between 0 and 1."""
    return (np.cumsum(mass, dtype=float) - mass / 2) / max(mass.sum(), 1)
