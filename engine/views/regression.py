"""Pictures of predictions of a number."""

import numpy as np
import plotly.graph_objects as go

from ..evaluation.evaluation import Candidate, Evaluation
from ..types import Floats
from .theme import GUIDE, Picture, inert, new_figure

MOST_POINTS = 4000
_GUIDE_LINE = {"color": GUIDE, "dash": "dash", "width": 1.5}


def predicted_figure(evaluation: Evaluation, part: str) -> go.Figure:
    target = evaluation.subject.target
    figure = new_figure(f"Actual {target}", f"Predicted {target}", height=440, showlegend=True)
    for model in evaluation.models:
        _add_points(figure, model, *_drawn(evaluation, model, part))
    actual = evaluation.sets[part].actual
    ends = [actual.min(), actual.max()]
    return figure.add_scatter(x=ends, y=ends, mode="lines", line=_GUIDE_LINE, name="Perfect", hoverinfo="skip")


def residual_figure(evaluation: Evaluation, part: str) -> go.Figure:
    target = evaluation.subject.target
    figure = new_figure(f"Predicted {target}", "Actual minus predicted", height=440, showlegend=True)
    for model in evaluation.models:
        actual, predicted = _drawn(evaluation, model, part)
        _add_points(figure, model, predicted, actual - predicted)
    return figure.add_hline(0, line=_GUIDE_LINE)


def banded_picture(evaluation: Evaluation) -> Picture:
    """Averages over bands of rows, since a report holds none of the table's own values."""
    target = evaluation.subject.target
    figure = new_figure(f"Mean predicted {target}", f"Mean actual {target}", height=420, showlegend=True)
    ends: list[float] = []
    for model in evaluation.models:
        scored = evaluation.scored(model)
        bands = np.array_split(np.argsort(scored.scores, kind="stable"), np.clip(len(scored.scores) // 5, 1, 20))
        x, y = ([values[band].mean() for band in bands] for values in (scored.scores, scored.actual))
        figure.add_scatter(x=x, y=y, mode="lines+markers", name=inert(model.name, 30), line_color=model.colour)
        ends = [min(*ends, *x, x[0]), max(*ends, *x, x[0])]
    figure.add_scatter(x=ends, y=ends, mode="lines", line=_GUIDE_LINE, name="Perfect", hoverinfo="skip")
    return Picture(f"Actual against predicted, in bands of {evaluation.judged.title}", figure)


def _drawn(evaluation: Evaluation, model: Candidate, part: str) -> tuple[Floats, Floats]:
    scored = evaluation.scored(model, part)
    rows = np.random.default_rng(0).permutation(len(scored.actual))[: MOST_POINTS // len(evaluation.models)]
    return scored.actual[rows], scored.scores[rows]


def _add_points(figure: go.Figure, model: Candidate, x: Floats, y: Floats) -> None:
    marker = {"color": model.colour, "size": 9 if len(x) < 200 else 5, "opacity": 0.7}
    hover = "%{x:.4~r}, %{y:.4~r}"
    figure.add_scatter(x=x, y=y, mode="markers", marker=marker, name=inert(model.name, 30), hovertemplate=hover)
