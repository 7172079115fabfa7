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
from ..models.trees.structure import Tree
from ..types import Floats, Ints
from .background import Background
from .forest_credits import ForestSampler, as_forest
from .influence import Score
from .shapley import CreditSampler, shapley_values
from .walks import PAIRS, WalkSampler

_TREES_IN_A_PART = 50


def estimator_contributions(estimator: Any, rows: Features, background: Features, seed: int) -> pd.DataFrame:
    """For a scikit-learn estimator, on rows as it takes them."""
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
    if not isinstance(estimator, Model):
        return frame_contributions(lambda table: _score_of(estimator, as_given(table)), frame, others, seed)
    X, typical = estimator.encode(as_given(frame)), estimator.encode(as_given(others))
    values = model_contributions(estimator, None, X, typical, np.arange(X.shape[1]), seed)
    return pd.DataFrame(values, frame.index, frame.columns)


def frame_contributions(
    score_frame: Callable[[pd.DataFrame], Floats], rows: pd.DataFrame, background: pd.DataFrame, seed: int
) -> pd.DataFrame:
    codes, decode = _coded(pd.concat([rows, background], ignore_index=True))

    def score(X: Floats) -> Floats:
        return score_frame(decode(X))

    sampler = WalkSampler([score], Background.of(score, codes[len(rows) :]), np.arange(rows.shape[1]), seed)
    return pd.DataFrame(shapley_values(score, codes[: len(rows)], sampler), rows.index, rows.columns)


def model_contributions(
    model: Model, correction: Score | None, X: Floats, background: Floats, column_of: Ints, seed: int
) -> Floats:
    score = _corrected(model.score_encoded, correction)
    return shapley_values(score, X, sampler_for(model, correction, Background.of(score, background), column_of, seed))


def _corrected(score: Score, correction: Score | None) -> Score:
    return lambda X: (correction or np.asarray)(score(X).astype(float))


def sampler_for(
    model: Model, correction: Score | None, background: Background, column_of: Ints, seed: int
) -> CreditSampler:
    """The quickest way to a model's Shapley values, on its score after any correction."""
    if isinstance(tree := getattr(model, "tree_", None), Tree):
        return ForestSampler(as_forest(tree, (correction or np.asarray)(tree.values)), background, column_of, seed)
    trees = getattr(model, "trees_", None)
    if isinstance(trees, Ensemble) and correction is None:
        return ForestSampler(trees, background, column_of, seed)
    if isinstance(trees, Ensemble) and len(trees) >= 2 * _TREES_IN_A_PART:
        return WalkSampler(
            [_corrected(part, correction) for part in _parts(trees)], background, column_of, seed, PAIRS // 2
        )
    # A list of rules is all steps, so its walks differ most, but they cost least.
    pairs = 2 * PAIRS if hasattr(model, "rules") else PAIRS
    return WalkSampler([_corrected(model.score_encoded, correction)], background, column_of, seed, pairs)


def _parts(trees: Ensemble) -> list[Score]:
    """Groups of trees differ less than orders of columns do, so more walks through fewer trees err less."""

    def part(first: int, stop: int) -> Score:
        starts = trees.starts[first : stop + 1]
        nodes, sets = trees.nodes[starts[0, 0] : starts[-1, 0]], trees.sets[starts[0, 1] : starts[-1, 1]]
        some = replace(trees, nodes=nodes, sets=sets, starts=starts - starts[0])
        return partial(some.score, threads=1)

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


def _score_of(estimator: Any, rows: Any) -> Floats:
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(rows), dtype=float)[:, -1]
    predict = estimator.decision_function if hasattr(estimator, "decision_function") else estimator.predict
    scores = np.asarray(predict(rows))
    if scores.size != len(rows):
        raise InputError("Only an estimator with one output for each row can be explained.")
    classes = getattr(estimator, "classes_", None)
    is_label = classes is not None and not hasattr(estimator, "decision_function")
    return np.asarray(scores == estimator.classes_[-1] if is_label else scores, dtype=float).ravel()
