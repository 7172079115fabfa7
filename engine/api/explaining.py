"""Reasons for a row's score, from Python."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ..analysis.scoring import Scorer
from ..data.features import feature_frame
from ..inspection.attribution import estimator_contributions, frame_contributions, model_contributions
from ..inspection.explainer import input_columns
from ..models.base import Features, Model
from .frames import as_source
from .predictor import ClassPredictor, NumberPredictor


def contributions(estimator: Any, rows: Features, background: Features, *, random_state: int = 0) -> pd.DataFrame:
    """Share each row's score among its columns, as Shapley values.

    A column's value is how much the score moves, on average, when a background row takes that column from the row.
    The values are sampled, and describe the model, not causes in the world.

    Parameters
    ----------
    estimator : fitted estimator
        Any scikit-learn regressor, binary classifier or pipeline, or ``view.predictor(name)``. Its score is the
        probability of ``classes_[1]``, or else its ``decision_function``, or else its prediction.
    rows : DataFrame or array of shape (n_rows, n_columns)
        The rows to explain, as the estimator takes them.
    background : DataFrame or array of shape (n_background, n_columns)
        The rows to compare with, usually training rows. Any number will do.
    random_state : int, default=0
        The same seed gives a row the same values, whichever rows are explained with it.

    Returns
    -------
    DataFrame of shape (n_rows, n_columns)
        With the index of `rows`, and a column for each predictor. Each row sums to its score less the
        background's mean score.

    Examples
    --------
    >>> import pandas as pd
    >>> from sklearn.linear_model import LinearRegression
    >>> from skewlens import contributions
    >>> flats = pd.DataFrame({"rooms": [1, 2, 3, 2], "floor": [0, 4, 1, 3]})
    >>> model = LinearRegression().fit(flats, 100 * flats["rooms"] + 5 * flats["floor"])
    >>> contributions(model, flats.tail(2), flats).round(6) + 0
       rooms  floor
    2  100.0   -5.0
    3    0.0    5.0
    """
    if not isinstance(estimator, ClassPredictor | NumberPredictor):
        return estimator_contributions(estimator, rows, background, random_state)
    scorer = estimator.scorer
    frame, others = (_needed(table, scorer) for table in (rows, background))
    if frame.empty or others.empty or (scorer.run.external is not None and scorer.run.external.takes_own_columns):
        return estimator_contributions(estimator, frame, others, random_state)
    # Read once: the reader would take the mixed rows for a file whose columns have shifted.
    new, typical = (scorer.read(as_source(table)).typed for table in (frame, others))
    if not isinstance(model := scorer.run.model, Model):
        found = frame_contributions(
            lambda mixed: scorer.score(replace(new, frame=mixed)), new.frame, typical.frame, random_state
        )
        return found.set_axis(frame.index)
    X, background_X = (model.encode(feature_frame(table, scorer.columns)) for table in (new, typical))
    column_of = input_columns(scorer.table, scorer.columns)
    values = model_contributions(model, scorer.run.correction, X, background_X, column_of, random_state)
    return pd.DataFrame(values, frame.index, scorer.columns)


def _needed(rows: Features, scorer: Scorer) -> pd.DataFrame:
    if not isinstance(rows, pd.DataFrame):
        return pd.DataFrame(rows, columns=list(scorer.columns)).infer_objects()
    return rows[list(scorer.columns)] if set(scorer.columns) <= set(rows.columns) else rows
