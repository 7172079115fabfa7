"""scikit-learn's logistic and ridge regression, as the simple yardstick."""

from typing import Any, ClassVar

import numpy as np
from scipy.special import expit, logit
from sklearn.callback import FitCallback
from sklearn.linear_model import LogisticRegression, Ridge

from ..progress import Monitor
from ..storable import storable
from ..types import Floats
from .base import Classifier, Model, ModelSpec, Regressor
from .design import Design
from .parameters import Number
from .rows import TrainingRows
from .schema import Schema


class _Reporter(FitCallback):
    """Reports each step of the solver, which gives Cancel its chance."""

    def __init__(self, monitor: Monitor) -> None:
        self.monitor, self.steps = monitor, 0

    def on_fit_task_end(self, estimator: Any, context: Any) -> None:
        self.steps += 1
        # How many steps it takes is not known beforehand. A few dozen is usual.
        self.monitor.report(self.steps / (self.steps + 20))


def logistic_solver(alpha: float, monitor: Monitor) -> LogisticRegression:
    solver = LogisticRegression(solver="lbfgs", max_iter=1000)
    # scikit-learn 1.10 replaced C by its inverse.
    penalty = {"alpha": alpha} if "alpha" in solver.get_params() else {"C": 1 / alpha}
    return solver.set_params(**penalty).set_callbacks(_Reporter(monitor))


class _Linear(Model):
    attributes: ClassVar = {
        "design_": "How the columns become standardised inputs. `design_.names(model.schema_)` names them.",
        "coef_": "The coefficient of each input.",
        "intercept_": "The constant.",
    }
    coef_: Floats
    intercept_: float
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
        rows.monitor.report(0.05)
        inputs = self.design_.apply(sample.X)
        rows.monitor.report(0.1)
        if inputs.shape[1] == 0:
            mean = np.average(sample.y, weights=sample.weight)
            self.coef_, self.intercept_ = np.zeros(0), float(logit(mean) if rows.is_classification else mean)
            return
        solving = rows.monitor.part(0.1, 1)
        solver = logistic_solver(self.alpha, solving) if rows.is_classification else Ridge(self.alpha)
        solver.fit(inputs, sample.y, sample_weight=sample.weight)
        self.coef_, self.intercept_ = solver.coef_.ravel(), float(np.ravel(solver.intercept_)[0])

    def _scale_predictions(self, unit: float) -> None:
        self.coef_, self.intercept_ = self.coef_ * unit, self.intercept_ * unit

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
