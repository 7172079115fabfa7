"""Pictures of how a model is fitted: live loss, resampling and tuning."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..data.dataset import Dataset
from ..models.parameters import Number, Parameter
from ..progress import Curves
from ..training.preview import Cloud
from ..training.study import Study
from ..training.tuning import TUNING_MEASURES, Trial
from ..types import Task
from ..wording import number
from .theme import NEGATIVE, POSITIVE, inert, labels_apart, new_figure, new_panels

MOST_POINTS = 2500
SYNTHETIC = "#E6B000"


def live_curves_figure(curves: Curves) -> go.Figure:
    figure = new_figure("Epoch", "Loss", height=190)
    for name, values in curves.items():
        figure.add_scatter(x=list(range(1, len(values) + 1)), y=list(values), name=name, mode="lines")
    return figure


def sampling_figure(clouds: tuple[Cloud, Cloud], dataset: Dataset, only_weighs: bool = False) -> go.Figure:
    titles = [
        f"{when}: {cloud.totals[1]:,.0f} positive, {cloud.totals[0]:,.0f} negative"
        for when, cloud in zip(("Before", "After"), clouds, strict=True)
    ]
    if only_weighs:
        (negative, positive), (negative_after, positive_after) = (cloud.totals for cloud in clouds)
        times = (positive_after / positive) / (negative_after / negative)
        titles[1] = f"After: the same rows, with a positive weighing {number(times, 2)} times a negative"
    figure = new_panels(titles, columns=2, panel_height=290)
    shown_share = min(MOST_POINTS / max(len(cloud.points) for cloud in clouds), 1)
    for column, cloud in enumerate(clouds, start=1):
        drawn = np.random.default_rng(0).random(len(cloud.points)) < shown_share
        for name, colour, members in (
            (dataset.negative_name, NEGATIVE, ~cloud.is_positive & ~cloud.is_synthetic),
            ("synthetic", SYNTHETIC, cloud.is_synthetic),
            (dataset.positive_name, POSITIVE, cloud.is_positive & ~cloud.is_synthetic),
        ):
            x, y = cloud.points[members & drawn].T
            marker = {"color": colour, "size": 4, "opacity": 0.6}
            labels = {"name": inert(name, 30), "legendgroup": colour, "showlegend": column == 2, "hoverinfo": "skip"}
            figure.add_scatter(x=x, y=y, mode="markers", marker=marker, row=1, col=column, **labels)
    figure.update_xaxes(visible=False, matches="x").update_yaxes(visible=False, matches="y")
    return figure.update_layout(legend={"y": 0, "yanchor": "top", "itemsizing": "constant"})


def tuning_figure(
    trials: Sequence[Trial], parameters: Sequence[Parameter], start: Mapping[str, Any], task: Task, colour: str
) -> go.Figure:
    """A panel for each setting, with the best trial as a star. `start` holds the settings of the first trial."""
    figure = new_panels([parameter.label for parameter in parameters], columns=2, panel_height=190)
    best = max(trials, key=lambda trial: trial.score)
    for position, parameter in enumerate(parameters):
        pairs = [(trial.params.get(parameter.name, start[parameter.name]), trial) for trial in trials]
        where = {"row": position // 2 + 1, "col": position % 2 + 1}
        if isinstance(parameter, Number):
            pairs = [(value, trial) for value, trial in pairs if value not in parameter.named]
            is_log = parameter.log and all(value > 0 for value, _ in pairs)
            figure.update_xaxes(type="log" if is_log else "linear", tickangle=0, **where)
            if is_log and pairs:
                figure.update_xaxes(tickvals=_log_ticks([value for value, _ in pairs]), tickformat=",~g", **where)
        else:
            pairs = [(inert(parameter.show(value), 18), trial) for value, trial in pairs]
            figure.update_xaxes(type="category", **where)
        figure.add_scatter(
            x=[value for value, _ in pairs],
            y=[trial.score for _, trial in pairs],
            mode="markers",
            marker={
                "color": [POSITIVE if trial is best else colour for _, trial in pairs],
                "symbol": ["star" if trial is best else "circle" for _, trial in pairs],
                "size": [15 if trial is best else 7 for _, trial in pairs],
            },
            hovertemplate="%{x}: %{y:.3f}<extra></extra>",
            **where,
        )
    figure.update_yaxes(matches="y").update_yaxes(title_text=TUNING_MEASURES[task], col=1)
    return figure.update_layout(showlegend=False)


def _log_ticks(values: Sequence[float]) -> list[float]:
    """Both ends and the middle, since Plotly's own ticks crowd a narrow logarithmic axis."""
    return [float(f"{tick:.2g}") for tick in np.geomspace(min(values), max(values), 3)]


def study_figure(study: Study) -> go.Figure:
    """Samplers by models, coloured by the gain over the plain model. Only a clear gain or loss gets a mark.

    The samplers run down, since there are more of them and a phone is narrow.
    """
    models = list(dict.fromkeys(cell.model for cell in study.cells))
    samplings = list(dict.fromkeys(cell.sampling for cell in study.cells))
    gains = np.full((len(samplings), len(models)), np.nan)
    labels, hovers = np.full(gains.shape, "", dtype=object), np.full(gains.shape, "", dtype=object)
    for cell in study.cells:
        at = samplings.index(cell.sampling), models.index(cell.model)
        gains[at] = cell.gain
        labels[at] = f"{cell.average_precision:.3f}{' ▲' if cell.low > 0 else ' ▼' if cell.high < 0 else ''}"
        hovers[at] = f"Change {cell.gain:+.3f} ({cell.low:+.3f} to {cell.high:+.3f})"
    # Never narrower than the intervals, so that noise stays pale.
    reach = max([0.01, *(max(abs(cell.gain), cell.high - cell.low) for cell in study.cells if math.isfinite(cell.low))])
    figure = new_figure(height=130 + 34 * len(samplings))
    figure.add_heatmap(
        z=gains,
        x=labels_apart(models, 24),
        y=[sampling.title for sampling in samplings],
        text=labels,
        texttemplate="%{text}",
        textfont={"color": "#14181f"},
        customdata=hovers,
        hovertemplate="%{x}, %{y}<br>%{customdata}<extra></extra>",
        colorscale=[(0, "#f0955a"), (0.5, "#f1f2f4"), (1, "#6aaede")],
        zmin=-reach,
        zmax=reach,
        xgap=3,
        ygap=3,
        showscale=False,
    )
    figure.update_xaxes(side="top", showgrid=False, autotickangles=[0, -90], type="category")
    return figure.update_yaxes(autorange="reversed", showgrid=False, type="category")
