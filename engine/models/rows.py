"""The training rows as a model sees them, with the only ways to split or resample them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.splitter import Fold, Splitter
from ..progress import Monitor
from ..types import Floats, Ints
from .schema import Schema


@dataclass(frozen=True, eq=False)
class Sample:
    """Some real rows, which may repeat, followed by any synthetic ones. `y` and `weight` cover both."""

    source: Floats
    index: Ints
    y: Floats
    weight: Floats
    synthetic: Floats | None = None

    @cached_property
    def X(self) -> Floats:
        """The encoded rows, column-major."""
        return self.gather(self.source, lambda synthetic: synthetic)

    def gather(self, converted: NDArray[Any], convert: Callable[[Floats], NDArray[Any]]) -> NDArray[Any]:
        """These rows out of `converted`, which is `convert(source)`, so that folds share one conversion."""
        if np.array_equal(self.index, np.arange(len(converted))):
            real = converted
        elif converted.flags.f_contiguous:
            real = converted.T.take(self.index, axis=-1).T
        else:
            real = converted.take(self.index, axis=0)
        if self.synthetic is None:
            return real
        order: Any = "F" if converted.flags.f_contiguous else "C"
        return np.asarray(np.concatenate([real, convert(self.synthetic)]), order=order)


Sampler = Callable[[Sample, Schema, int], Sample]


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """Real rows only: `X` is encoded by `schema`, `y` is 0 or 1 for classes, and weights are positive.

    A model fits on `resampled()`, and makes its own choices (pruning, box size, stopping) through
    `folds` or `holdout`. These resample after splitting, so a held-out row is never a copy or a blend of
    a fitted one.
    """

    X: Floats
    y: Floats
    weight: Floats
    schema: Schema
    splitter: Splitter
    sampler: Sampler | None = None
    monitor: Monitor = field(default_factory=Monitor)

    @property
    def seed(self) -> int:
        return self.splitter.seed

    @property
    def is_classification(self) -> bool:
        return self.splitter.labels is not None

    def take(self, index: Ints) -> "TrainingRows":
        """Some of the rows, to be split further."""
        part = self._real(index)
        return replace(self, X=part.X, y=part.y, weight=part.weight, splitter=self.splitter.take(index))

    def resampled(self) -> Sample:
        """All the rows, after the user's sampling if there is any."""
        return self._resample(self._real(np.arange(len(self.y))))

    def folds(self, count: int) -> Iterator[tuple[Sample, Sample]]:
        """Up to `count` pairs of rows to fit on and rows to judge by. Very few rows give none."""
        return (self.divide(fold) for fold in self.splitter.folds(count))

    def holdout(self, share: float) -> tuple[Sample, Sample] | None:
        """One pair of rows to fit on and rows to judge by, or None where there are too few to split."""
        fold = self.splitter.holdout(share)
        return None if fold is None else self.divide(fold)

    def divide(self, fold: Fold) -> tuple[Sample, Sample]:
        """The resampled rows to fit on, and the real held-out rows weighted to the same class balance.

        Without the weights, a loss on the held-out rows would measure the shift in base rate, not the model.
        """
        real, held = self._real(fold.fit), self._real(fold.held)
        fit = self._resample(real)
        if fit is not real:
            shift = _odds(fit) / _odds(real)
            held = replace(held, weight=held.weight * np.where(held.y == 1, shift, 1.0))
        return fit, held

    def _real(self, index: Ints) -> Sample:
        return Sample(self.X, index, self.y[index], self.weight[index])

    def _resample(self, real: Sample) -> Sample:
        return real if self.sampler is None else self.sampler(real, self.schema, self.seed)


def _odds(sample: Sample) -> float:
    return float(sample.weight[sample.y == 1].sum() / sample.weight[sample.y == 0].sum())
