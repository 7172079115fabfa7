"""What the mixture of experts and the network share: standardised inputs, target and weights."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ..types import Floats, Ints
from .base import Classifier, Model
from .design import Design, Inputs, mean_and_spread
from .evidence import evidence_weights
from .parameters import Flag
from .rows import Sample, TrainingRows

SCORED_TOGETHER = 16_384
SEARCH_ROWS = 20_000

COMPRESS_TAILS = Flag(
    "compress_tails",
    "Compress extreme values",
    "Counts a column's outlying values on a logarithmic scale, so that a few huge amounts do not decide the fit.",
    advanced=True,
)
SCALES = {
    "design_": "How the columns become standardised inputs.",
    "target_centre_": "What is added to a numeric prediction; 0 for classes.",
    "target_scale_": "What it is first multiplied by; 1 for classes.",
}


class Examples(NamedTuple):
    """Rows ready for arithmetic. A numeric target is standardised, and weights add up to what the rows can prove."""

    inputs: Inputs
    y: Floats
    weight: Floats
    classification: bool

    @property
    def mean(self) -> float:
        return float(np.average(self.y, weights=self.weight))

    @property
    def information(self) -> float:
        """One over the variance of a standardised input's coefficient: for classes, about the number of rare rows."""
        return float(self.weight.sum()) * (self.mean * (1 - self.mean) if self.classification else 1.0)

    @property
    def baseline(self) -> float:
        """The best constant: the base rate's log-odds, or the mean."""
        return float(logit(self.mean)) if self.classification else self.mean


class StandardisedModel(Model):
    """A model fills in `_score_inputs`, whose answer is a probability or a standardised prediction."""

    compress_tails: bool
    target_centre_: float
    target_scale_: float

    @abstractmethod
    def _score_inputs(self, inputs: Inputs) -> Floats: ...

    def score_encoded(self, X: Floats) -> Floats:
        scores = np.empty(len(X))
        for start in range(0, len(X), SCORED_TOGETHER):
            block = slice(start, start + SCORED_TOGETHER)
            scores[block] = self._score_inputs(self.design_.compact(X[block]))
        return self.target_centre_ + self.target_scale_ * scores

    def _scale_predictions(self, unit: float) -> None:
        self.target_centre_ *= unit
        self.target_scale_ *= unit

    def _learn_scales(self, rows: TrainingRows) -> None:
        target = rows.y if self.compress_tails else None
        self.design_ = Design.learn(rows.X, rows.weight, rows.schema, compress_for=target)
        scaling = (0.0, 1.0) if rows.is_classification else mean_and_spread(rows.y, rows.weight)
        self.target_centre_, self.target_scale_ = scaling
        rows.monitor.report(0.01)

    def _examples(self, sample: Sample) -> Examples:
        y = (sample.y - self.target_centre_) / self.target_scale_
        classes = isinstance(self, Classifier)
        return Examples(self.design_.compact(sample.X), y, evidence_weights(sample, classes), classes)


def respond(sums: Floats, classification: bool) -> Floats:
    """Log-odds as probabilities, and a numeric prediction as it is."""
    return expit(sums, dtype=float) if classification else sums.astype(float)


def search_sample(sample: Sample, classes: bool, rng: np.random.Generator) -> Sample:
    """At most SEARCH_ROWS rows that stand for the whole. Up to half are of the rare class, and weigh less for it."""
    if len(sample.y) <= SEARCH_ROWS:
        return sample
    strata = sorted((np.flatnonzero(sample.y == label) for label in (0, 1)), key=len) if classes else []
    drawn: list[Ints] = []
    weight = sample.weight.copy()
    for members in strata or [np.arange(len(weight))]:
        room = SEARCH_ROWS - len(drawn[0]) if drawn else SEARCH_ROWS // (1 + classes)
        drawn.append(rng.choice(members, min(room, len(members)), replace=False))
        weight[drawn[-1]] *= weight[members].sum() / weight[drawn[-1]].sum()
    rows, real = np.sort(np.concatenate(drawn)), len(sample.index)
    synthetic = None if sample.synthetic is None else sample.synthetic[rows[rows >= real] - real]
    return Sample(sample.source, sample.index[rows[rows < real]], sample.y[rows], weight[rows], synthetic)
