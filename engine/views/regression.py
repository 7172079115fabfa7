"""Pictures of predictions of a number."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ..data.dataset import Dataset
from ..training.result import Result
from ..types import Floats, Part
from .theme import GUIDE, inert, new_figure

MOST_POINTS = 4000
_GUIDE_LINE = {"color": GUIDE, "dash": "dash", "width": 1.5}


def predicted_figure(results: Sequence[Result], part: Part) -> go.Figure:
    target = results[0].dataset.question.target
    figure = new_figure(f"Actual {target}", f"Predicted {target}", height=440, showlegend=True)
    for result in results:
        _add_points(figure, result, *_drawn(result, part, len(results)))
    actual = results[0].scored(part).actual
    ends = [actual.min(), actual.max()]
    return figure.add_scatter(x=ends, y=ends, mode="lines", line=_GUIDE_LINE, name="Perfect", hoverinfo="skip")


def residual_figure(results: Sequence[Result], part: Part) -> go.Figure:
    target = results[0].dataset.question.target
    figure = new_figure(f"Predicted {target}", "Actual minus predicted", height=440, showlegend=True)
    for result in results:
        actual, predicted = _drawn(result, part, len(results))
        _add_points(figure, result, predicted, actual - predicted)
    return figure.add_hline(0, line=_GUIDE_LINE)


def report_figures(results: Sequence[Result], dataset: Dataset) -> list[tuple[str, go.Figure]]:
    """Averages over bands of rows, since a report holds none of the table's own values."""
    target = dataset.question.target
    figure = new_figure(f"Mean predicted {target}", f"Mean actual {target}", height=420, showlegend=True)
    ends: list[float] = []
    for result in results:
        scored = result.scored("test")
        bands = np.array_split(np.argsort(scored.scores, kind="stable"), np.clip(len(scored.scores) // 5, 1, 20))
        x, y = ([values[band].mean() for band in bands] for values in (scored.scores, scored.actual))
        figure.add_scatter(x=x, y=y, mode="lines+markers", name=inert(result.name, 30), line_color=result.colour)
        ends = [min(*ends, *x, x[0]), max(*ends, *x, x[0])]
    figure.add_scatter(x=ends, y=ends, mode="lines", line=_GUIDE_LINE, name="Perfect", hoverinfo="skip")
    return [("Actual against predicted, in bands of test rows", figure)]


def _drawn(result: Result, part: Part, among: int) -> tuple[Floats, Floats]:
    scored = result.scored(part)
    rows = np.random.default_rng(0).permutation(len(scored.actual))[: MOST_POINTS // among]
    return scored.actual[rows], scored.scores[rows]


def _add_points(figure: go.Figure, result: Result, x: Floats, y: Floats) -> None:
    marker = {"color": result.colour, "size": 9 if len(x) < 200 else 5, "opacity": 0.7}
    hover = "%{x:.4~r}, %{y:.4~r}"
    figure.add_scatter(x=x, y=y, mode="markers", marker=marker, name=inert(result.name, 30), hovertemplate=hover)
