"""The user's own scikit-learn estimator, fitted and judged on the same folds as ours."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import clone, is_classifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from ..errors import InputError
from ..models.base import Model
from ..models.design import Design
from ..models.schema import Schema
from ..types import Floats


@dataclass(frozen=True, eq=False)
class ExternalModel:
    """Stands in for a `Model` in a job. `inputs` has the table's predictors as the user gave them.

    An estimator gets those columns, so that a pipeline finds them by name and type. One that cannot take their text,
    dates or gaps gets them scaled, filled and one-hot encoded by `encoding`. One of ours comes this way only to be
    given a `sampler` that cannot be saved.
    """

    estimator: Any
    inputs: pd.DataFrame | None = None
    sampler: Any = None
    encoding: tuple[Schema, Design] | None = None

    @property
    def takes_own_columns(self) -> bool:
        return self.encoding is None and not isinstance(self.estimator, Model)

    @property
    def shifts_base_rate(self) -> bool:
        """Whether the scores need correcting before they are probabilities."""
        is_ours = isinstance(self.estimator, Model)
        return self.sampler is not None if is_ours else not hasattr(self.estimator, "predict_proba")

    def seeded(self, seed: int) -> "ExternalModel":
        """An unfitted copy, in which every seed that the user left open is set."""
        estimator = clone(self.estimator)
        values = estimator.get_params()
        open_seeds = [name for name, value in values.items() if name.endswith("random_state") and value is None]
        return replace(self, estimator=estimator.set_params(**dict.fromkeys(open_seeds, seed)))

    def fit(self, X: pd.DataFrame, y: Floats, sample_weight: ArrayLike | None, **options: Any) -> "ExternalModel":
        """`X` is the dataset's, whose index gives each row's place in the table."""
        target = y.astype(int) if is_classifier(self.estimator) else y
        if isinstance(self.estimator, Model):
            self.estimator.fit(X, target, sample_weight, **options | {"sampler": self.sampler})
            return self
        assert self.inputs is not None
        weights, awkward = self._weight_option(sample_weight), _awkward_rows(self.inputs)
        try:
            fitted = replace(self, estimator=clone(self.estimator).fit(self.inputs.iloc[X.index], target, **weights))
            fitted.score_own(awkward)
            return fitted
        except Exception as error:
            refusal = InputError(f"The estimator failed with {type(error).__name__}: {error}", "estimator-failed")
            if awkward.select_dtypes("number").shape == awkward.dropna().shape:
                raise refusal from error
            schema = Schema.learn(X)
            design = Design.learn(encoded := schema.encode(X), np.ones(len(X)), schema)
            try:
                self.estimator.fit(design.apply(encoded), target, **weights)
            except Exception:
                raise refusal from error
            return replace(self, encoding=(schema, design))

    def score_rows(self, X: pd.DataFrame) -> Floats:
        if self.takes_own_columns:
            assert self.inputs is not None
            return self.score_own(self.inputs.iloc[X.index])
        return self.score_own(X if self.encoding is None else self.encoding[1].apply(self.encoding[0].encode(X)))

    def score_table(self, typed: pd.DataFrame, features: pd.DataFrame) -> Floats:
        """For new rows that were read from a file."""
        return self.score_frame(plain_frame(typed)) if self.takes_own_columns else self.score_rows(features)

    def without_rows(self) -> "ExternalModel":
        return self if self.inputs is None else replace(self, inputs=self.inputs.iloc[:0].copy())

    def score_frame(self, frame: pd.DataFrame) -> Floats:
        """For the user's own new rows, if it `takes_own_columns`. They are found by name, and typed as in training."""
        assert self.inputs is not None
        if missing := [name for name in self.inputs.columns if name not in frame]:
            raise InputError(f"The rows lack the column {missing[0]!r}, which the model needs.")
        categories = {name: kind for name, kind in self.inputs.dtypes.items() if isinstance(kind, pd.CategoricalDtype)}
        return self.score_own(frame[self.inputs.columns].astype(categories))

    def score_own(self, rows: Any) -> Floats:
        """For rows in the form that the estimator was fitted on."""
        if not is_classifier(self.estimator):
            return np.asarray(self.estimator.predict(rows), dtype=float).ravel()
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(self.estimator.predict_proba(rows)[:, 1], dtype=float)
        return expit(self.estimator.decision_function(rows))

    def _weight_option(self, weights: ArrayLike | None) -> dict[str, ArrayLike]:
        prefix, last = "", self.estimator
        while isinstance(last, Pipeline):
            prefix, last = f"{prefix}{last.steps[-1][0]}__", last.steps[-1][1]
        if weights is not None and not has_fit_parameter(last, "sample_weight"):
            raise InputError(f"The rows have weights, and {type(last).__name__} takes no sample_weight.")
        return {} if weights is None else {f"{prefix}sample_weight": weights}


def plain_frame(typed: pd.DataFrame) -> pd.DataFrame:
    """A table's columns as pandas would have read them from its file, with categories as text."""
    return typed.astype(dict.fromkeys(typed.select_dtypes("category"), "str"))


def _awkward_rows(inputs: pd.DataFrame) -> pd.DataFrame:
    """Each column's first row with a gap, so that an estimator which refuses gaps does so in every fold alike."""
    return inputs.iloc[np.unique(inputs.isna().to_numpy().argmax(axis=0))]
