"""What a forest split on, and how it improved as its trees accumulated."""

import numpy as np
import plotly.graph_objects as go

from ..models.trees import ForestClassifier, ForestRegressor
from ..training.result import Result
from .influence import MOST_BARS
from .theme import inert, new_figure, row_labels
from .tree import round_counts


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
    figure.update_yaxes(row_labels([inert(name, 44) for name in names]))
    return figure.update_xaxes(tickformat=".1~%")


def out_of_bag_figure(result: Result) -> go.Figure:
    curve = forest_model(result).out_of_bag_
    measure = "ROC AUC" if result.dataset.task == "classification" else "R²"
    figure = new_figure("Trees", f"Out-of-bag {measure}", height=340, hovermode="x")
    hover = "%{y:.3f}<extra></extra>"
    figure.add_scatter(
        x=curve.trees, y=curve.scores, mode="lines+markers", line_color=result.colour, hovertemplate=hover
    )
    return figure.update_xaxes(type="log", tickvals=round_counts(curve.trees[-1]), tickformat=",d")
