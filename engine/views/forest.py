"""What a forest split on, and how it improved as its trees accumulated."""

from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from ..inspection.influence import probe_rows
from ..models.trees import ForestClassifier, ForestRegressor
from ..models.trees.out_of_bag import auc, r2
from ..training.result import Result
from ..types import Floats, Ints
from .influence import MOST_BARS
from .theme import inert, labels_apart, new_figure, row_labels
from .tree import round_counts

_MOST_ROWS, _POINTS = 20_000, 24


def forest_model(result: Result) -> ForestClassifier | ForestRegressor:
    assert isinstance(result.model, ForestClassifier | ForestRegressor)
    return result.model


def importance_figure(result: Result) -> go.Figure:
    model = forest_model(result)
    order = np.argsort(-model.feature_importances_, kind="stable")[:MOST_BARS]
    names = [model.schema_.features[column].name for column in order]
    figure = new_figure("Share of the gain from all splits", height=max(90 + 22 * len(order), 220))
    figure.add_bar(
        x=model.feature_importances_[order],
        orientation="h",
        marker_color=result.colour,
        hovertext=list(map(inert, names)),
        hovertemplate="%{hovertext}: %{x:.1%}<extra></extra>",
    )
    figure.update_yaxes(row_labels(labels_apart(names, 44)))
    return figure.update_xaxes(tickformat=".1~%")


@dataclass(frozen=True, eq=False)
class GrowthCurve:
    """ROC AUC or R² by number of trees, on the `rows` that are named."""

    rows: str
    trees: Ints
    scores: Floats


def growth_curve(result: Result) -> GrowthCurve | None:
    """Out of bag where that is honest, and otherwise on test rows. None where neither can judge the forest.

    A tree that left a row out may still have drawn its twin, its group, its future or a row made from it.
    """
    curve = forest_model(result).out_of_bag_
    if not curve.optimistic and len(curve.trees):
        return GrowthCurve("out-of-bag rows", curve.trees, curve.scores)
    return result.dataset.cache.get(("forest growth", result.key), lambda: _on_test_rows(result))


def _on_test_rows(result: Result) -> GrowthCurve | None:
    model, dataset = forest_model(result), result.dataset
    rows = np.setdiff1d(dataset.test, result.fitted_rows)
    rows = rows[probe_rows(dataset.y[rows], dataset.task, _MOST_ROWS)]
    if len(np.unique(dataset.y[rows])) < 2:
        return None
    trees = np.unique(np.geomspace(1, len(model.trees_), _POINTS).round().astype(int))
    staged = model.trees_.staged_scores(model.encode(dataset.X.iloc[rows]), trees)
    measure, actual = auc if dataset.task == "classification" else r2, dataset.y[rows].astype(float)
    return GrowthCurve("test rows", trees, np.array([measure(actual, line, np.ones(len(rows))) for line in staged]))


def growth_figure(result: Result, curve: GrowthCurve) -> go.Figure:
    measure = "ROC AUC" if result.dataset.task == "classification" else "R²"
    figure = new_figure("Trees", f"{measure} on {curve.rows}", height=340, hovermode="x")
    hover = "%{y:.3f}<extra></extra>"
    figure.add_scatter(
        x=curve.trees, y=curve.scores, mode="lines+markers", line_color=result.colour, hovertemplate=hover
    )
    return figure.update_xaxes(type="log", tickvals=round_counts(curve.trees[-1]), tickformat=",d")
