"""scikit-learn's gradient boosting, as the strong yardstick."""

import weakref
from typing import Any, ClassVar

import numpy as np
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from ...progress import Monitor
from ...storable import storable
from ...types import Floats
from ..base import Classifier, Model, ModelSpec, Regressor
from ..parameters import Number
from ..rows import TrainingRows
from .ensemble import BoostedTrees


class _Boosting(Model):
    attributes: ClassVar = {"trees_": "The trees of all rounds, as plain arrays."}
    trees_: BoostedTrees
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
        # A column that is empty in the fitted rows cannot be binned; as a constant, it is never split on.
        empty = np.isnan(fit.X).all(axis=0)
        X = np.where(empty, 0.0, fit.X)
        stopping = {}
        if held is not None and np.ptp(held.y) > 0:
            stopping = {"X_val": np.where(empty, 0.0, held.X), "y_val": held.y, "sample_weight_val": held.weight}
        settings = self.get_params() | {"random_state": rows.seed}
        booster = (HistGradientBoostingClassifier if rows.is_classification else HistGradientBoostingRegressor)(
            max_iter=settings.pop("rounds"),
            categorical_features=[feature.is_category for feature in rows.schema.features],
            # Without rows to stop by, the check after each round is still made, but never ends the fit.
            early_stopping=True,
            validation_fraction=None,
            n_iter_no_change=10 if stopping else self.rounds + 1,
            # The least gain is in the target's units, and would stop the fit of a small target at once.
            tol=1e-7 if rows.is_classification else min(1e-7, 1e-3 * float(rows.y.var())),
            **settings,
        )
        _report_rounds(booster, rows.monitor)
        booster.fit(X, fit.y, sample_weight=fit.weight if np.ptp(fit.weight) > 0 else None, **stopping)
        self.trees_ = BoostedTrees.of(booster, X)

    def _scale_predictions(self, unit: float) -> None:
        self.trees_ = self.trees_.times(unit)

    def score_encoded(self, X: Floats) -> Floats:
        total = self.trees_.total(X)
        return expit(total) if isinstance(self, Classifier) else total


def _report_rounds(booster: Any, monitor: Monitor) -> None:
    """The booster takes no callbacks, so progress and Cancel ride on the check that it makes after each round."""
    should_stop, rounds, itself = type(booster)._should_stop, booster.max_iter, weakref.proxy(booster)

    def report_and_check(scores: list[float]) -> bool:
        monitor.report(len(scores) / rounds)
        return bool(should_stop(itself, scores))

    booster._should_stop = report_and_check


@storable("boosting-classifier")
class BoostingClassifier(_Boosting, Classifier):
    """scikit-learn's histogram gradient boosting, stopped on rows held out by the common splitter."""


@storable("boosting-regressor")
class BoostingRegressor(_Boosting, Regressor):
    """The same for a numeric target."""


BOOSTING = ModelSpec(
    "boosting",
    "Boosting",
    "scikit-learn's gradient boosting: a strong yardstick that is hard to explain.",
    BoostingClassifier,
    BoostingRegressor,
)
