"""What a sampler does to the training rows, flattened to two dimensions for drawing."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA

from ..data.dataset import Dataset
from ..models.design import Design
from ..models.rows import Sample
from ..models.schema import Schema
from ..types import Bools, Floats
from .sampling import Sampling

MOST_ROWS = 8000


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points with their classes. `totals` are the negative and positive weight, scaled to all training rows."""

    points: Floats
    is_positive: Bools
    is_synthetic: Bools
    totals: tuple[float, float]


def preview_sampling(dataset: Dataset, sampling: Sampling) -> tuple[Cloud, Cloud]:
    """Before and after."""
    # Every k-th row in order of class keeps the balance, and at least one row of each.
    by_class = dataset.train[np.argsort(dataset.y[dataset.train], kind="stable")]
    rows = by_class[np.linspace(0, len(by_class) - 1, min(len(by_class), MOST_ROWS)).astype(int)]
    frame = dataset.X.iloc[rows]
    schema = Schema.learn(frame)
    before = Sample(schema.encode(frame), np.arange(len(rows)), dataset.y[rows], np.ones(len(rows)))
    design = Design.learn(before.X, before.weight, schema)

    def spread(sample: Sample) -> Floats:
        return np.pad(np.clip(design.apply(sample.X), -4, 4), ((0, 0), (0, 2)))

    plane = PCA(2, random_state=0).fit(spread(before))

    def cloud(sample: Sample) -> Cloud:
        negative, positive = np.bincount(sample.y.astype(int), sample.weight) * len(dataset.train) / len(rows)
        is_synthetic = np.arange(len(sample.y)) >= len(sample.index)
        return Cloud(plane.transform(spread(sample)), sample.y == 1, is_synthetic, (negative, positive))

    return cloud(before), cloud(sampling(before, schema, dataset.question.seed))
