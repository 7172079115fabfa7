"""A fitted model with its reader, calibration and threshold inside, as an ordinary estimator."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags

from ..analysis.scoring import Scorer
from ..types import Floats, Ints
from .frames import Data, as_source


class _Predictor(BaseEstimator):
    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer

    @property
    def feature_names_in_(self) -> np.ndarray:
        return np.array(self.scorer.columns, dtype=object)

    @property
    def n_features_in_(self) -> int:
        return len(self.scorer.columns)

    def fit(self, X: Data, y: Any = None) -> Self:
        """Does nothing: like scikit-learn's FrozenEstimator, it stays as it was fitted."""
        return self

    def _scores(self, X: Data | np.ndarray) -> Floats:
        scorer = self.scorer
        if isinstance(X, np.ndarray):
            X = pd.DataFrame(X, columns=list(scorer.columns)).infer_objects()
        if isinstance(X, pd.DataFrame):
            if (external := scorer.run.external) is not None and external.takes_own_columns:
                return scorer.run.calibrated(external.score_frame(X))
            if set(scorer.columns) <= set(X.columns):
                X = X[list(scorer.columns)]
        return scorer.score(scorer.read(as_source(X)).typed)

    def __sklearn_clone__(self) -> Self:
        return type(self)(replace(self.scorer))

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"{type(self).__name__}({self.scorer.name!r})"


class ClassPredictor(ClassifierMixin, _Predictor):
    """Gives what the score command gives: `predict_proba(X)[:, 1]` is its `score`, and `predict(X)` its `flagged`.

    Attributes
    ----------
    classes_ : array
        0 and 1, where 1 is the outcome to catch.
    threshold_ : float
        Rows whose score is above it are flagged.
    feature_names_in_ : array of str
        The columns that it needs. They are found by name, and others are ignored.
    """

    @property
    def classes_(self) -> Ints:
        return np.array([0, 1])

    @property
    def threshold_(self) -> float:
        assert self.scorer.threshold is not None
        return self.scorer.threshold

    def predict_proba(self, X: Data | np.ndarray) -> Floats:
        scores = self._scores(X)
        return np.column_stack([1 - scores, scores])

    def predict(self, X: Data | np.ndarray) -> Ints:
        return (self._scores(X) > self.threshold_).astype(int)


class NumberPredictor(RegressorMixin, _Predictor):
    """Gives what the score command gives: `predict(X)` is its `score`."""

    def predict(self, X: Data | np.ndarray) -> Floats:
        return self._scores(X)
