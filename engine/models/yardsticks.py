"""Two well-known scikit-learn models to measure the others against."""

from typing import Any

import numpy as np
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge

from ..storable import storable
from ..types import Floats
from .base import Classifier, Model, ModelSpec, Regressor
from .design import Design
from .parameters import Number
from .rows import TrainingRows
from .schema import Schema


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
        solver = LogisticRegression(C=1 / self.alpha, max_iter=1000) if rows.is_classification else Ridge(self.alpha)
        solver.fit(inputs, sample.y, sample_weight=sample.weight)
        self.coef_, self.intercept_ = solver.coef_.ravel(), float(np.ravel(solver.intercept_)[0])

    def score_encoded(self, X: Floats) -> Floats:
        # Summed column by column: a matrix product rounds a row differently by its place in the batch.
        total = np.full(len(X), self.intercept_)
        for column, coefficient in zip(self.design_.apply(X).T, self.coef_, strict=True):
            total += coefficient * column
        return expit(total) if isinstance(self, Classifier) else total


@storable
class LinearClassifier(_Linear, Classifier):
    """Logistic regression on standardised columns."""


@storable
class LinearRegressor(_Linear, Regressor):
    """Ridge regression on standardised columns."""


class _Boosting(Model):
    parameters = (
        Number("rounds", "Most rounds", "Each round adds one small tree.", low=1, high=10_000, whole=True),
        Number(
            "learning_rate",
            "Learning rate",
            "How much of each tree's correction is applied. Lower is steadier and needs more rounds.",
            low=0.001,
            high=1,
            search=(0.02, 0.3),
            log=True,
        ),
        Number(
            "max_leaf_nodes",
            "Leaves per tree",
            "More leaves capture finer interactions, and more noise.",
            low=2,
            high=1024,
            whole=True,
            search=(4, 64),
            log=True,
        ),
        Number(
            "min_samples_leaf",
            "Least rows in a leaf",
            "Larger leaves give smoother scores.",
            low=1,
            high=100_000,
            whole=True,
            search=(5, 200),
            log=True,
        ),
        Number(
            "l2_regularization",
            "Ridge penalty",
            "Holds back leaves that rest on a few rare rows.",
            low=0,
            high=1e6,
            search=(0.1, 100),
            log=True,
            advanced=True,
        ),
    )

    def __init__(
        self,
        rounds: int = 200,
        learning_rate: float = 0.1,
        max_leaf_nodes: int = 15,
        min_samples_leaf: int = 20,
        l2_regularization: float = 1.0,
        random_state: Any = None,
    ) -> None:
        self.rounds = rounds
        self.learning_rate = learning_rate
        self.max_leaf_nodes = max_leaf_nodes
        self.min_samples_leaf = min_samples_leaf
        self.l2_regularization = l2_regularization
        self.random_state = random_state

    def _fit(self, rows: TrainingRows) -> None:
        fit, held = rows.holdout(0.15) or (rows.resampled(), None)
        can_stop = held is not None and np.ptp(held.y) > 0
        # A column that is empty in the fitted rows cannot be binned.
        self.empty_ = np.isnan(fit.X).all(axis=0)
        booster = HistGradientBoostingClassifier if rows.is_classification else HistGradientBoostingRegressor
        settings = self.get_params() | {"random_state": rows.seed}
        self.booster_ = booster(
            max_iter=settings.pop("rounds"),
            **settings,
            categorical_features=[feature.is_category for feature in rows.schema.features],
            early_stopping=bool(can_stop),
        )
        stopping = {}
        if held is not None and can_stop:
            stopping = {"X_val": self._filled(held.X), "y_val": held.y, "sample_weight_val": held.weight}
        weight = fit.weight if np.ptp(fit.weight) > 0 else None
        self.booster_.fit(self._filled(fit.X), fit.y, sample_weight=weight, **stopping)

    def score_encoded(self, X: Floats) -> Floats:
        if isinstance(self, Classifier):
            return self.booster_.predict_proba(self._filled(X))[:, 1]
        return self.booster_.predict(self._filled(X))

    def _filled(self, X: Floats) -> Floats:
        return np.where(self.empty_, 0.0, X) if self.empty_.any() else X


@storable
class BoostingClassifier(_Boosting, Classifier):
    """scikit-learn's histogram gradient boosting, stopped on rows held out by the common splitter."""


@storable
class BoostingRegressor(_Boosting, Regressor):
    """The same for a numeric target."""


LINEAR = ModelSpec(
    "logistic",
    "Linear",
    "Logistic or linear regression: the simple yardstick that any other model should beat.",
    LinearClassifier,
    LinearRegressor,
)
BOOSTING = ModelSpec(
    "boosting",
    "Boosting",
    "scikit-learn's gradient boosting: a strong yardstick that is hard to explain.",
    BoostingClassifier,
    BoostingRegressor,
)
