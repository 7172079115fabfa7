"""Runs imbalanced-learn's samplers on rows that have categories, gaps and columns on any scale."""

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from imblearn.over_sampling import ADASYN, SMOTE, SMOTEN, BorderlineSMOTE, RandomOverSampler
from imblearn.under_sampling import EditedNearestNeighbours, RandomUnderSampler, TomekLinks
from joblib import cpu_count

from ..errors import InputError
from ..magnitudes import unit_of
from ..models.rows import Sample
from ..models.schema import Schema
from ..types import Bools, Floats, Ints
from .neighbours import MixedNeighbours

NEIGHBOURS = 5
# Neighbour searches grow with the square of the rows, so a larger table is resampled in random blocks.
# Plain SMOTE searches among the rare rows only, and so can take far larger ones.
BLOCK_ROWS = 5000
SMOTE_BLOCK_ROWS = 50_000
RARE_IN_BLOCK = (30, 3000)


def resample(
    method: str, ratio: float, real: Sample, rare: Bools, schema: Schema, seed: int
) -> tuple[Ints, Floats | None]:
    """The positions of the real rows to keep, and any new rare rows."""
    if method in ("under", "over"):
        sampler = (RandomUnderSampler if method == "under" else RandomOverSampler)(
            sampling_strategy=ratio, random_state=seed
        )
        sampler.fit_resample(np.zeros((len(rare), 1)), rare.astype(int))
        return np.sort(sampler.sample_indices_), None
    if method != "tomek" and rare.sum() < 2:
        return resample("over", ratio, real, rare, schema, seed)
    if method != "tomek" and ratio * len(rare) * len(schema.features) > 1e9:
        raise InputError("The synthetic rows would not fit in memory. Lower the sampling ratio, or undersample.")

    def within(block: Ints) -> tuple[Ints, Floats]:
        rows = _Neighbourhood.of(real.source[real.index[block]], rare[block], schema)
        keep, new = rows.resample(method, int(ratio * (~rows.rare).sum()), seed)
        return block[keep], rows.restore(new)

    with ThreadPoolExecutor(cpu_count()) as pool:
        blocks = _blocks(rare, SMOTE_BLOCK_ROWS if method == "smote" else BLOCK_ROWS, seed)
        kept, made = zip(*pool.map(within, blocks), strict=True)
    return np.sort(np.concatenate(kept)), np.concatenate(made)


def _blocks(rare: Bools, size: int, seed: int) -> list[Ints]:
    fewest, most = RARE_IN_BLOCK
    count = max(min(math.ceil(len(rare) / size), int(rare.sum()) // fewest), math.ceil(rare.sum() / most))
    shuffled = np.random.default_rng(seed).permutation(len(rare))
    by_class = shuffled[np.argsort(rare[shuffled], kind="stable")]
    return [np.sort(by_class[start::count]) for start in range(count)]


@dataclass(frozen=True, eq=False)
class _Neighbourhood:
    """Rows in the form that neighbours are found in: standardised numbers first, then category codes.

    A gap in a category is one more level. A gap in a number is its mean, beside a yes-or-no category
    that records the gap, so that new rows have gaps as the real ones do.
    """

    cells: Floats
    rare: Bools
    is_number: Bools
    gappy: Ints
    centre: Floats
    scale: Floats
    whole: Bools

    @classmethod
    def of(cls, X: Floats, rare: Bools, schema: Schema) -> "_Neighbourhood":
        is_number = np.array([not feature.is_category for feature in schema.features])
        numbers, gaps = X[:, is_number], np.isnan(X[:, is_number])
        known = np.maximum((~gaps).sum(axis=0), 1)
        centre = np.nansum(numbers, axis=0) / known
        deviations = np.where(gaps, 0.0, numbers - centre)
        units = np.array([unit_of(column) for column in deviations.T])
        scale = units * np.sqrt(((deviations / units) ** 2).sum(axis=0) / known)
        scale[scale == 0] = 1
        gappy = np.flatnonzero(gaps.any(axis=0))
        cells = np.column_stack([deviations / scale, np.nan_to_num(X[:, ~is_number], nan=-1), gaps[:, gappy]])
        return cls(cells, rare, is_number, gappy, centre, scale, (gaps | (numbers % 1 == 0)).all(axis=0))

    @property
    def numbers(self) -> int:
        return len(self.centre)

    def restore(self, cells: Floats) -> Floats:
        """Back to the models' encoding. Counts stay whole, or a tree could tell new rows by their fractions."""
        numbers = cells[:, : self.numbers] * self.scale + self.centre
        numbers[:, self.whole] = numbers[:, self.whole].round()
        codes, gaps = cells[:, self.numbers : len(self.is_number)], cells[:, len(self.is_number) :]
        numbers[:, self.gappy] = np.where(gaps == 1, np.nan, numbers[:, self.gappy])
        X = np.empty((len(cells), len(self.is_number)))
        X[:, self.is_number], X[:, ~self.is_number] = numbers, np.where(codes < 0, np.nan, codes)
        return X

    def resample(self, method: str, wanted: int, seed: int) -> tuple[Ints, Floats]:
        everyone, nothing = np.arange(len(self.rare)), self.cells[:0]
        if method == "tomek":
            kept = np.flatnonzero(~self._linked())
            return everyone if self.rare[kept].all() else kept, nothing
        if wanted <= self.rare.sum():
            return everyone, nothing
        if method in ("borderline", "adasyn"):
            return everyone, self._near_the_border(method, wanted, seed)
        new = self._smote(wanted, seed)
        return self._edited(new) if method == "smoteenn" else (everyone, new)

    def _linked(self) -> Bools:
        """The common rows in Tomek links. Only rare rows and their nearest neighbours need a search."""
        search = MixedNeighbours(2, self.numbers).fit(self.cells)
        nearest = np.arange(len(self.rare))
        for _ in range(2):
            rows = np.unique(nearest[self.rare])
            first, second = search.kneighbors(self.cells[rows]).T
            # A row that has a copy need not come first among its own neighbours.
            nearest[rows] = np.where(first == rows, second, first)
        return TomekLinks.is_tomek(self.rare.astype(int), nearest, [0])

    def _smote(self, wanted: int, seed: int) -> Floats:
        """Gives the rows that SMOTE and SMOTENC give.

        SMOTENC spends ten times as long assigning levels in sparse matrices, and a pruned tree resamples 66
        times. The vote needs each new row's parent, which SMOTE does not tell, so the draw is made here.
        """
        if self.numbers == 0:
            sampler = SMOTEN(k_neighbors=self._neighbours, sampling_strategy={1: wanted}, random_state=seed)
            return self._made_by(sampler, self.cells, self.rare)
        cells = self.cells[self.rare]
        numbers = cells[:, : self.numbers]
        search = MixedNeighbours(self._neighbours + 1, self.numbers, np.median(numbers.std(axis=0)) or 1.0)
        neighbours = search.fit(cells).kneighbors(cells)[:, 1:]
        draws = np.random.RandomState(seed)
        parents, chosen = np.divmod(draws.randint(neighbours.size, size=wanted - len(cells)), self._neighbours)
        steps = draws.uniform(size=(len(parents), 1))
        blends = numbers[parents] + steps * (numbers[neighbours[parents, chosen]] - numbers[parents])
        # SMOTE-NC: a new row takes each level from the vote of its parent's neighbours, with ties drawn at random.
        levels = cells[neighbours, self.numbers :]
        votes = (levels[:, :, None] == levels[:, None]).sum(axis=2)[parents]
        winner = (votes + np.random.default_rng(seed).random(votes.shape)).argmax(axis=1)
        return np.hstack([blends, levels[parents[:, None], winner, np.arange(levels.shape[2])]])

    def _near_the_border(self, method: str, wanted: int, seed: int) -> Floats:
        """Neither method has a variant for categories, so a new row takes each level from its nearer parent."""
        settings = {"sampling_strategy": {1: wanted}, "random_state": seed}
        spread = self._spread()
        near = MixedNeighbours(self._neighbours + 1, spread.shape[1])
        if method == "adasyn":
            sampler = ADASYN(n_neighbors=near, **settings)
        else:
            around = MixedNeighbours(min(2 * NEIGHBOURS + 1, len(spread)), spread.shape[1])
            sampler = BorderlineSMOTE(k_neighbors=near, m_neighbors=around, **settings)
        try:
            new = self._made_by(sampler, spread, self.rare)
        except (RuntimeError, ValueError):
            # ADASYN refuses classes that do not touch. Every rare row is then equally hard, which is SMOTE.
            return self._smote(wanted, seed)
        columns, start = [new[:, : self.numbers]], self.numbers
        for levels in self._levels:
            columns.append(levels[new[:, start : start + len(levels)].argmax(axis=1)][:, None])
            start += len(levels)
        return np.hstack(columns)

    def _edited(self, new: Floats) -> tuple[Ints, Floats]:
        labels = np.append(self.rare, np.ones(len(new), dtype=bool))
        search = MixedNeighbours(min(4, len(labels)), self.numbers)
        editor = EditedNearestNeighbours(sampling_strategy="all", n_neighbors=search)
        editor.fit_resample(np.vstack([self.cells, new]), labels.astype(int))
        kept = editor.sample_indices_
        if np.bincount(labels[kept], minlength=2).min() < 2:
            kept = np.arange(len(labels))  # Where the classes overlap entirely, editing would leave only one.
        is_real = kept < len(self.rare)
        return kept[is_real], new[kept[~is_real] - len(self.rare)]

    @property
    def _neighbours(self) -> int:
        return min(NEIGHBOURS, int(self.rare.sum()) - 1)

    @cached_property
    def _levels(self) -> list[Floats]:
        return [np.unique(column) for column in self.cells[:, self.numbers :].T]

    def _spread(self) -> Floats:
        """One column per level, which can be blended. Two different levels lie a standard deviation apart."""
        codes = self.cells[:, self.numbers :].T
        marks = [(column[:, None] == levels) / 2**0.5 for column, levels in zip(codes, self._levels, strict=True)]
        return np.hstack([self.cells[:, : self.numbers], *marks])

    @staticmethod
    def _made_by(sampler: SMOTE, cells: Floats, rare: Bools) -> Floats:
        return np.asarray(sampler.fit_resample(cells, rare.astype(int))[0][len(cells) :], dtype=float)
