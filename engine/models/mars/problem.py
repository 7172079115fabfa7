"""The rows and settings that both passes work from."""

from dataclasses import dataclass

import numpy as np

from ...types import Floats, Ints
from ..evidence import evidence_weights, landmarks, locate, rare_rows
from ..rows import Sample, TrainingRows
from .terms import Term


@dataclass(frozen=True, eq=False)
class MARSSettings:
    """An estimator's parameters with the automatic ones worked out. The spans stay None, as they vary by term."""

    classes: bool
    likelihood: bool
    steps: bool
    max_terms: int
    max_degree: int
    max_parents: int
    penalty: float
    caution: float
    alpha: float
    tol: float
    min_span: int | None
    end_span: int | None
    design_effects: Floats

    def design_effect(self, term: Term) -> float:
        return float(self.design_effects[list(term.features)].max(initial=1.0))


@dataclass(frozen=True, eq=False)
class MARSProblem:
    """Rows whose weights count evidence. The first `real` are real, and `rare` are those of the rarer class."""

    X: Floats
    y: Floats
    weight: Floats
    real: int
    rare: Ints | None

    @classmethod
    def of(cls, sample: Sample, classes: bool, most: int | None = None, seed: int = 0) -> "MARSProblem":
        """At most `most` of the sample's rows. The common class is thinned first, which moves only the intercept."""
        X, y, weight, real = sample.X, sample.y, evidence_weights(sample, classes), len(sample.index)
        if most is not None and len(y) > most:
            # A stream of its own: a table that was generated from the same seed must not steer the draw.
            priority = np.random.default_rng([seed, len(y), most]).random(len(y))
            if classes:
                rare = rare_rows(y)
                priority[rare] = np.where(priority[rare] * len(rare) < most / 2, -1.0, 2.0)
            kept = np.sort(np.argpartition(priority, most)[:most])
            X, y, weight, real = X.T.take(kept, axis=1).T, y[kept], weight[kept], int(np.searchsorted(kept, real))
        return cls(X, np.array(y, dtype=float), weight, real, rare_rows(y) if classes else None)


def design_effects(rows: TrainingRows) -> Floats:
    """For each column, how many times a chance gain in it is larger than it would be among independent rows.

    Flights on one stormy day share their weather and their fate, so they say little more about wind than one
    flight does, though still much about airlines. The ratio is that of the variances of the column's score,
    summed by group (or by moment in time) and by row.
    """
    effects = np.ones(rows.X.shape[1])
    shared = rows.splitter.times if rows.splitter.groups is None else rows.splitter.groups
    if shared is None:
        return effects
    group = np.unique(shared, return_inverse=True)[1]
    residual = rows.weight * (rows.y - np.average(rows.y, weights=rows.weight))
    for position, column in enumerate(rows.X.T):
        rows.monitor.report(0)
        rank = locate(column, landmarks(column, None, 16))
        score = residual * (rank - rank.mean())
        score -= score.mean()
        if score.any():
            effects[position] = max(np.square(np.bincount(group, score)).sum() / np.square(score).sum(), 1.0)
    return effects
