"""Pictures of a network: its layers, and its loss by epoch."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

from ..models.mlp.network import History, Network
from ..models.mlp.settings import ACTIVATION_NAMES
from ..types import Floats, Ints
from ..wording import count
from .theme import GUIDE, NEGATIVE, POSITIVE, inert, labels_apart, new_figure

MOST_UNITS = 12
# Links are drawn in this many thicknesses, and one weaker than the thinnest is left out.
STRENGTHS = (0.08, 0.35, 0.65)


def loss_figure(history: History, colour: str, is_classification: bool, target_scale: float) -> go.Figure:
    """A numeric target's loss is shown as a root mean squared error, in its own units."""
    figure = new_figure("Epoch", "Log loss" if is_classification else "Root mean squared error", height=420)
    curves = {"Training loss": (history.training, GUIDE), "Validation loss": (history.validation, colour)}
    for name, (losses, line_colour) in curves.items():
        if len(losses):
            figure.add_scatter(
                x=np.arange(1, len(losses) + 1),
                y=losses if is_classification else np.sqrt(losses) * target_scale,
                name=name,
                mode="lines+markers" if len(losses) <= 40 else "lines",
                line={"color": line_colour, "width": 2.5},
                hovertemplate="%{y:.4~r}",
            )
    if len(history.validation):
        line = {"color": colour, "dash": "dash", "width": 1.5}
        figure.add_vline(history.best_epoch, line=line, name=f"Kept: epoch {history.best_epoch}", showlegend=True)
    if len(history.training) < 12:
        figure.update_xaxes(dtick=1)
    return figure.update_layout(showlegend=True, hovermode="x unified")


def architecture_figure(network: Network, names: Sequence[str], spreads: Floats, output_name: str) -> go.Figure:
    """The inputs and units that carry the most weight, and their strongest links."""
    layers = [layer[:, :-1].astype(float) for layer in network.layers]
    layers[0] = layers[0] * spreads
    shown = [*(np.argsort(-sway, kind="stable")[:MOST_UNITS] for sway in _sways(layers)), np.zeros(1, dtype=int)]
    heights = [np.arange(len(units)) - (len(units) - 1) / 2 for units in shown]
    figure = new_figure(height=150 + 30 * max(map(len, shown)), margin={"r": 30})
    _add_links(figure, layers, shown, heights)
    for level, height in enumerate(heights):
        is_last = level == len(layers)
        marker = {"color": GUIDE, "size": 26 if is_last else 15, "symbol": "circle" if level else "square"}
        place = {"x": [level] * len(height), "y": height}
        figure.add_scatter(**place, mode="markers", marker=marker, showlegend=False, hoverinfo="skip")
    activation = ACTIVATION_NAMES[network.activation].split()[0]
    titles = [f"<b>{count(network.sizes[0], 'input')}</b>"]
    titles += [f"<b>{count(units, 'unit')}</b><br>{activation}" for units in network.sizes[1:]]
    titles += [f"<b>Output</b><br>{inert(output_name, 24)}"]
    still = {"showgrid": False, "fixedrange": True}
    span = [-0.03 * len(layers), 1.1 * len(layers)]
    figure.update_xaxes(side="top", tickvals=list(range(len(titles))), ticktext=titles, range=span, **still)
    labels = labels_apart((names[j] for j in shown[0]), 36)
    figure.update_yaxes(autorange="reversed", tickvals=heights[0], ticktext=labels, **still)
    return figure.update_layout(legend={"y": 0, "yanchor": "top"})


def _sways(layers: list[Floats]) -> list[Floats]:
    """For each input and hidden unit, the summed size of all paths from an input through it to the output."""
    arriving, leaving = [np.ones(layers[0].shape[1])], [np.ones(1)]
    for forwards, backwards in zip(layers, layers[::-1], strict=True):
        arriving.append(np.abs(forwards) @ arriving[-1])
        leaving.insert(0, leaving[0] @ np.abs(backwards))
    return [before * after for before, after in zip(arriving[:-1], leaving[:-1], strict=True)]


def _add_links(figure: go.Figure, layers: list[Floats], shown: list[Ints], heights: list[Floats]) -> None:
    """One trace for each sign and thickness, since a trace for each link would be slow to draw."""
    links = []
    for level, (before, after) in enumerate(pairwise(shown)):
        weights = layers[level][np.ix_(after, before)]
        weights = weights / (np.abs(weights).max(initial=0) or 1)
        links += [(level, heights[level][j], heights[level + 1][i], w) for (i, j), w in np.ndenumerate(weights)]
    level, start, end, weight = np.array(links).reshape(-1, 4).T
    grades = np.searchsorted(STRENGTHS, np.abs(weight))
    for grade in range(1, len(STRENGTHS) + 1):
        for sign, colour, name in ((1, POSITIVE, "Positive weight"), (-1, NEGATIVE, "Negative weight")):
            chosen = (grades == grade) & (np.sign(weight) == sign)
            gaps = np.full(chosen.sum(), np.nan)
            figure.add_scatter(
                x=np.column_stack([level[chosen], level[chosen] + 1, gaps]).ravel(),
                y=np.column_stack([start[chosen], end[chosen], gaps]).ravel(),
                mode="lines",
                line={"color": colour, "width": 0.9 * grade},
                opacity=0.3 * grade,
                name=name,
                legendgroup=name,
                showlegend=grade == len(STRENGTHS),
                hoverinfo="skip",
            )
