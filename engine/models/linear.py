"""scikit-learn's logistic and ridge regression, as the simple yardstick."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression, Ridge

from ..progress import Monitor
from ..storable import storable
from ..types import Floats
from .base import Classifier, Model, ModelSpec, Regressor
from .design import Design
from .parameters import Number
from .rows import TrainingRows
from .schema import Schema


@dataclass
class _Reporter:
    """A scikit-learn callback that reports each step of the solver, which gives Cancel its chance."""

    monitor: Monitor
    steps: int = 0

    def on_fit_task_end(self, estimator: Any, context: Any) -> None:
        self.steps += 1
        # How many steps it takes is not known beforehand. A few dozen is usual.
        self.monitor.report(self.steps / (self.steps + 20))

    def setup(self, estimator: Any, context: Any) -> None:
        """Required by the protocol, like its two aliases."""

    teardown = on_fit_task_begin = setup


class _Linear(Model):
    parameters = (
        Number(
            "alpha",
            "Ridge penalty",
            "Larger values pull the coefficients towards zero, which steadies a model with many columns.",
            low=1e-6,
            high=1e6,
            search=(0.01, 1000),
            log=True,
        ),
    )

    def __init__(self, alpha: float = 1.0, random_state: Any = None) -> None:
        self.alpha = alpha
        self.random_state = random_state

    def memory_needed(self, rows: int, schema: Schema) -> float:
        return 16.0 * rows * Design.width(schema)

    def _fit(self, rows: TrainingRows) -> None:
        sample = rows.resampled()
        self.design_ = Design.learn(rows.X, rows.weight, rows.schema)
        inputs = self.design_.apply(sample.X)
        if inputs.shape[1] == 0:
            mean = np.average(sample.y, weights=sample.weight)
            self.coef_, self.intercept_ = np.zeros(0), float(logit(mean) if rows.is_classification else mean)
            return
        solver = Ridge(self.alpha)
        if rows.is_classification:
            solver = LogisticRegression(C=1 / self.alpha, max_iter=1000).set_callbacks(_Reporter(rows.monitor))
        solver.fit(inputs, sample.y, sample_weight=sample.weight)
        self.coef_, self.intercept_ = solver.coef_.ravel(), float(np.ravel(solver.intercept_)[0])

    def score_encoded(self, X: Floats) -> Floats:
        # Summed column by column: a matrix product rounds a row differently by its place in the batch.
        total = np.full(len(X), self.intercept_)
        for column, coefficient in zip(self.design_.apply(X).T, self.coef_, strict=True):
            total += coefficient * column
        return expit(total) if isinstance(self, Classifier) else total


@storable("linear-classifier")
class LinearClassifier(_Linear, Classifier):
    """Logistic regression on standardised columns."""


@storable("linear-regressor")
class LinearRegressor(_Linear, Regressor):
    """Ridge regression on standardised columns."""


LINEAR = ModelSpec(
    "logistic",
    "Linear",
    "Logistic or linear regression: the simple yardstick that any other model should beat.",
    LinearClassifier,
    LinearRegressor,
)
