"""What pushed each row's score up or down, for any fitted estimator."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..models.base import Features, Model
from ..models.trees.ensemble import Ensemble
from ..types import Floats, Ints
from .background import Background
from .forest_credits import ForestSampler
from .influence import Score
from .shapley import CreditSampler, shapley_values
from .walks import WalkSampler

_TREES_IN_A_PART = 50


def contributions(estimator: Any, rows: Features, background: Features, *, random_state: int = 0) -> pd.DataFrame:
    """Share each row's score among its columns, as Shapley values.

    A column's value is how much the score moves, on average, when a background row takes that column from the row.
    The values are sampled, and describe the model, not causes in the world.

    Parameters
    ----------
    estimator : fitted estimator
        Any scikit-learn regressor, binary classifier or pipeline. Its score is the probability of ``classes_[1]``,
        or else its ``decision_function``, or else its prediction.
    rows : DataFrame or array of shape (n_rows, n_columns)
        The rows to explain, as the estimator takes them.
    background : DataFrame or array of shape (n_background, n_columns)
        The rows to compare with, usually training rows. Any number will do.
    random_state : int, default=0
        The same seed gives a row the same values, whichever rows are explained with it.

    Returns
    -------
    DataFrame of shape (n_rows, n_columns)
        With the index and columns of `rows`. Each row sums to its score less the background's mean score.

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
    frame, others = _as_frame(rows, "rows"), _as_frame(background, "background")
    if not isinstance(background, pd.DataFrame) or not isinstance(rows, pd.DataFrame):
        others = others.set_axis(frame.columns, axis=1) if frame.shape[1] == others.shape[1] else others
    if set(frame.columns) != set(others.columns) or others.empty:
        raise InputError("background must have at least one row, and the same columns as rows.")
    if len(getattr(estimator, "classes_", ())) > 2:
        raise InputError(f"Only binary classifiers are explained, and this one has {len(estimator.classes_)} classes.")
    if frame.empty:
        return pd.DataFrame(index=frame.index, columns=frame.columns, dtype=float)
    others = others if others.columns.equals(frame.columns) else others[frame.columns]
    as_given = (lambda table: table) if isinstance(rows, pd.DataFrame) else pd.DataFrame.to_numpy
    column_of = np.arange(frame.shape[1])
    if isinstance(estimator, Model):
        X, score = estimator.encode(as_given(frame)), estimator.score_encoded
        typical = Background.of(score, estimator.encode(as_given(others)))
        sampler = sampler_for(estimator, None, typical, column_of, random_state)
    else:
        codes, decode = _coded(pd.concat([frame, others], ignore_index=True))
        X, score = codes[: len(frame)], partial(_score_of, estimator, lambda X: as_given(decode(X)))
        sampler = WalkSampler([score], Background.of(score, codes[len(frame) :]), column_of, random_state)
    return pd.DataFrame(shapley_values(score, X, sampler), frame.index, frame.columns)


def sampler_for(
    model: Model, correction: Score | None, background: Background, column_of: Ints, seed: int
) -> CreditSampler:
    """The quickest way to a model's Shapley values, on its score after any correction."""
    trees, correct = getattr(model, "trees_", None), correction or np.asarray
    if isinstance(trees, Ensemble) and correction is None:
        return ForestSampler(trees, background, column_of, seed)
    if isinstance(trees, Ensemble) and len(trees) >= 2 * _TREES_IN_A_PART:
        return WalkSampler(_parts(trees, correct), background, column_of, seed)
    return WalkSampler([lambda X: correct(model.score_encoded(X).astype(float))], background, column_of, seed)


def _parts(trees: Ensemble, correct: Score) -> list[Score]:
    """Groups of trees differ less than orders of columns do, so more walks through fewer trees err less."""

    def part(first: int, stop: int) -> Score:
        starts = trees.starts[first : stop + 1]
        nodes, sets = trees.nodes[starts[0, 0] : starts[-1, 0]], trees.sets[starts[0, 1] : starts[-1, 1]]
        some = replace(trees, nodes=nodes, sets=sets, starts=starts - starts[0])
        return lambda X: correct(some.score(X, 1))

    cuts = np.linspace(0, len(trees), min(len(trees) // _TREES_IN_A_PART, 20) + 1).astype(int)
    return [part(first, stop) for first, stop in pairwise(cuts)]


def _as_frame(rows: Features, name: str) -> pd.DataFrame:
    if isinstance(rows, pd.DataFrame):
        return rows
    if np.ndim(rows) != 2:
        raise InputError(f"{name} must be a DataFrame or a dense table of rows. For one row, use rows.iloc[[i]].")
    return pd.DataFrame(rows).add_prefix("x")


def _coded(frame: pd.DataFrame) -> tuple[Floats, Callable[[Floats], pd.DataFrame]]:
    """Each cell as its rank among its column's values, and the way back, which keeps every column's type."""
    codes = [pd.factorize(column, sort=True, use_na_sentinel=False)[0] for _, column in frame.items()]
    values = [frame.iloc[np.unique(code, return_index=True)[1], j] for j, code in enumerate(codes)]

    def decode(X: Floats) -> pd.DataFrame:
        columns = [cells.take(X[:, j].astype(int)).reset_index(drop=True) for j, cells in enumerate(values)]
        return pd.concat(columns, axis=1)

    return np.column_stack(codes).astype(float), decode


def _score_of(estimator: Any, decode: Callable[[Floats], Features], X: Floats) -> Floats:
    rows = decode(X)
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(rows), dtype=float)[:, -1]
    predict = estimator.decision_function if hasattr(estimator, "decision_function") else estimator.predict
    scores = np.asarray(predict(rows))
    if scores.size != len(X):
        raise InputError("Only an estimator with one output for each row can be explained.")
    classes = getattr(estimator, "classes_", None)
    is_label = classes is not None and not hasattr(estimator, "decision_function")
    return np.asarray(scores == estimator.classes_[-1] if is_label else scores, dtype=float).ravel()
