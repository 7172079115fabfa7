"""Pictures that suit any model: importance, partial dependence and score maps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..inspection.influence import Importance
from ..inspection.inspector import Inspector
from ..models.schema import Feature
from ..types import Floats
from ..wording import number
from .theme import GUIDE, POSITIVE, SCORE_SCALE, inert, labels_apart, new_figure, new_panels, row_labels

MOST_BARS = 20
MOST_DOTS = 400
_BOUNDARY = {"color": "#56607a", "width": 3}


def importance_figure(inspector: Inspector, importance: Importance) -> go.Figure:
    order = np.argsort(-np.nan_to_num(importance.mean), kind="stable")[:MOST_BARS]
    measure = "ROC AUC" if inspector.result.dataset.task == "classification" else "R²"
    figure = new_figure(
        f"Fall in {measure} on {inspector.rows_name} when the column is shuffled", height=90 + 26 * len(order)
    )
    names = [inspector.features[column].name for column in order]
    figure.add_bar(
        x=importance.mean[order],
        orientation="h",
        marker_color=inspector.result.colour,
        error_x={"array": importance.spread[order], "color": GUIDE, "thickness": 1, "width": 0},
        customdata=[inert(name) for name in names],
        hovertemplate="%{customdata}: %{x:.4f}<extra></extra>",
    )
    return figure.update_yaxes(row_labels(labels_apart(names, 60)))


def dependence_figure(inspector: Inspector, column: int, scores: Floats, threshold: float | None) -> go.Figure:
    """The mean score, within a band that holds the middle half of the rows."""
    feature, grid, colour = inspector.features[column], inspector.grid(column), inspector.result.colour
    figure = new_figure(feature.name, _score_title(inspector), height=440)
    mean, (low, high) = scores.mean(axis=1), np.quantile(scores, [0.25, 0.75], axis=1)
    hover = "%{y:.3~r}<extra></extra>"
    if feature.is_category:
        figure.add_bar(x=places(feature, grid), y=mean, marker_color=colour, name="Average", hovertemplate=hover)
        figure.update_xaxes(**level_ticks(feature, grid))
    else:
        band = {"fill": "toself", "fillcolor": colour, "opacity": 0.18, "mode": "none", "hoverinfo": "skip"}
        figure.add_scatter(x=np.r_[grid, grid[::-1]], y=np.r_[low, high[::-1]], name="Middle half of rows", **band)
        figure.add_scatter(x=grid, y=mean, name="Average", line={"color": colour, "width": 3}, hovertemplate=hover)
    if threshold is not None:
        label = f"Threshold {number(threshold)}"
        figure.add_hline(threshold, line={"color": GUIDE, "dash": "dash"}, name=label, showlegend=True)
        figure.update_yaxes(rangemode="tozero")
    return figure.update_layout(showlegend=True)


def score_map_figure(inspector: Inspector, across: int, up: int, scores: Floats, threshold: float) -> go.Figure:
    """Scores by colour, the threshold's boundary as a line, and a draw of rows as dots."""
    dataset = inspector.result.dataset
    figure = new_figure(inspector.features[across].name, inspector.features[up].name, height=480)
    _add_surface(figure, inspector, across, up, scores)
    edge = boundary(inspector, across, up, scores)
    drawn = [piece for piece in edge["pieces"] if piece[4] <= threshold < piece[5]]
    ends = {
        axis: [end for piece in drawn for end in (edge[axis][piece[k]], edge[axis][piece[k + 2]], None)] or [None]
        for k, axis in enumerate("xy")
    }
    figure.add_scatter(
        **ends, mode="lines", line=_BOUNDARY, name="Edge of what is flagged", uid="boundary", hoverinfo="skip"
    )
    for label, name, colour in ((0, dataset.negative_name, "#3a6f9a"), (1, dataset.positive_name, POSITIVE)):
        dots = inspector.X[inspector.actual == label][:MOST_DOTS]
        marker = {"color": colour, "size": 5 + 2 * label, "opacity": 0.8, "line": {"color": "white", "width": 0.6}}
        place = {"x": jittered(inspector, dots, across), "y": jittered(inspector, dots, up)}
        figure.add_scatter(**place, mode="markers", marker=marker, name=inert(name, 36), hoverinfo="skip")
    return figure


def conditioned_figure(inspector: Inspector, across: int, up: int, third: int | None, scores: Floats) -> go.Figure:
    """One fitted surface for each band of the third column, on one colour scale. `scores` is indexed likewise."""
    titles = (
        [""] if third is None else [_band_title(inspector.features[third], value) for value in inspector.bands(third)]
    )
    figure = new_panels(titles, columns=3, panel_height=400)
    for panel in range(len(titles)):
        _add_surface(
            figure, inspector, across, up, scores if third is None else scores[..., panel], row=1, col=panel + 1
        )
    figure.update_xaxes(title_text=inert(inspector.features[across].name, 30))
    figure.update_yaxes(showticklabels=False)
    return figure.update_yaxes(title_text=inert(inspector.features[up].name, 40), showticklabels=True, col=1)


def _add_surface(figure: go.Figure, inspector: Inspector, across: int, up: int, scores: Floats, **where: int) -> None:
    x, y = (places(inspector.features[column], inspector.grid(column)) for column in (across, up))
    hover = "%{x:.4~r}, %{y:.4~r}: %{z:.3~r}<extra></extra>"
    figure.add_heatmap(x=edges(x), y=edges(y), z=scores.T, coloraxis="coloraxis", hovertemplate=hover, **where)
    bar = {"title": {"text": inert(_score_title(inspector), 36), "side": "right"}, "thickness": 12, "outlinewidth": 0}
    figure.update_layout(coloraxis={"colorscale": SCORE_SCALE, "colorbar": bar})
    for update, column, grid in ((figure.update_xaxes, across, x), (figure.update_yaxes, up, y)):
        ticks = level_ticks(inspector.features[column], inspector.grid(column))
        update(range=edges(grid)[[0, -1]], showgrid=False, **ticks, **where)


def partners(inspector: Inspector, across: int, columns: Sequence[int]) -> list[int]:
    """The other columns in their order, but last any near copy of `across`, against which all rows lie on a line."""
    rows = pd.DataFrame(inspector.everyday_X)
    others = [column for column in columns if column != across]
    with np.errstate(invalid="ignore", divide="ignore"):
        is_copy = rows[others[:MOST_BARS]].corrwith(rows[across]).abs() > 0.97
    return sorted(others, key=lambda column: is_copy.get(column, False))


def edges(grid: Floats) -> Floats:
    half = np.diff(grid) / 2 if len(grid) > 1 else np.array([0.5])
    return np.r_[grid[0] - half[0], grid[:-1] + half[: len(grid) - 1], grid[-1] + half[-1]]


def boundary(inspector: Inspector, across: int, up: int, scores: Floats) -> dict[str, Any]:
    """The cell edges that some threshold would draw, as boundary_scene.js takes them.

    A contour would blur a tree's steps and the levels.
    """
    x, y = (edges(places(inspector.features[column], inspector.grid(column))).tolist() for column in (across, up))
    cells = scores.tolist()
    pieces = [
        [i + di, j + dj, i + 1, j + 1, *sorted((cells[i][j], cells[i + di][j + dj]))]
        for axis, (di, dj) in enumerate(((1, 0), (0, 1)))
        for i, j in np.argwhere(np.diff(scores, axis=axis)).tolist()
    ]
    extent = [float(scores.min()), float(scores.max())]
    return {"kind": "boundary", "x": x, "y": y, "pieces": pieces, "range": extent, "line": _BOUNDARY}


def places(feature: Feature, grid: Floats) -> Floats:
    """Where a grid's values stand on an axis: numbers at themselves, and levels one after another."""
    return np.arange(len(grid), dtype=float) if feature.is_category else grid


def jittered(inspector: Inspector, rows: Floats, column: int) -> Floats:
    """A row whose level is not on the axis has no place."""
    values = rows[:, column]
    if not inspector.features[column].is_category:
        return values
    found = pd.Index(inspector.grid(column)).get_indexer(pd.Index(values))
    return np.where(found < 0, np.nan, found) + np.random.default_rng(column).uniform(-0.35, 0.35, len(rows))


def level_ticks(feature: Feature, grid: Floats) -> dict[str, Any]:
    if feature.levels is None:
        return {}
    labels = labels_apart((feature.levels[int(code)] for code in grid), 20)
    return {"tickvals": places(feature, grid), "ticktext": labels}


def _band_title(feature: Feature, value: float) -> str:
    return f"{feature.name} = {number(value) if feature.levels is None else feature.levels[int(value)]}"


def _score_title(inspector: Inspector) -> str:
    dataset = inspector.result.dataset
    return f"Score for {dataset.positive_name}" if dataset.task == "classification" else dataset.question.target
