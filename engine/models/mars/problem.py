"""The rows and settings that both passes work from."""

from dataclasses import dataclass

import numpy as np

from ...types import Floats, Ints
from ..evidence import evidence_weights, rare_rows
from ..rows import Sample


@dataclass(frozen=True)
class Settings:
    """An estimator's parameters with the automatic ones worked out. The spans stay None, as they vary by term."""

    max_terms: int
    max_degree: int
    steps: bool
    likelihood: bool
    penalty: float
    caution: float
    alpha: float
    tol: float
    min_span: int | None
    end_span: int | None


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows whose weights count evidence. The first `real` are real, and `rare` are those of the rarer class."""

    X: Floats
    y: Floats
    weight: Floats
    real: int
    rare: Ints | None

    @classmethod
    def of(cls, sample: Sample, classes: bool, most: int | None = None, seed: int = 0) -> "Problem":
        """At most `most` of the sample's rows. The common class is thinned first, which moves only the intercept."""
        X, y, weight, real = sample.X, sample.y, evidence_weights(sample, classes), len(sample.index)
        if most is not None and len(y) > most:
            order = np.random.default_rng(seed).random(len(y))
            if classes:
                rare = rare_rows(y)
                order[rare[np.argsort(order[rare])[: most // 2]]] = -1.0
                order[rare[order[rare] >= 0]] = 2.0
            kept = np.sort(np.argpartition(order, most)[:most])
            X, y, weight, real = X.T.take(kept, axis=1).T, y[kept], weight[kept], int(np.searchsorted(kept, real))
        return cls(X, np.array(y, dtype=float), weight, real, rare_rows(y) if classes else None)
