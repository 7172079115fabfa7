"""Pictures of a mixture of experts: its gating tree, its experts' coefficients and its likelihood by iteration."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..models.hme.mixture import SearchLog
from ..palette import model_colour
from ..types import Floats
from ..wording import number, percent
from .effects import effect_text
from .hme_summary import HMESummary
from .theme import GUIDE, inert, new_figure, row_labels

MOST_INPUTS = 15
MOST_EXPERTS = 10
# Deeper than this, the reasons for a branch fit only in its hover text.
DEEPEST_LABELLED = 3
EFFECT_SCALE = ((0, "#6aaede"), (0.5, "#f1f2f4"), (1, "#f0955a"))


def gates_figure(summary: HMESummary) -> go.Figure:
    """The root on the left and an expert on each line. A branch is as thick as its share of the rows."""
    topology = summary.mixture.topology
    across, down = _places(summary)
    depth = across.max()
    figure = new_figure(height=60 + len(topology.experts) * (110 if depth <= DEEPEST_LABELLED else 76))
    colours = {topology.experts[k]: model_colour(place) for place, k in enumerate(summary.experts)}
    traces, notes = [], []
    for node in range(1, len(across)):
        gate, width = topology.parent[node], 2 + 20 * summary.shares[node]
        x, y = _curve(across[gate], down[gate], across[node], down[node])
        line = {"color": colours.get(node, GUIDE), "width": width}
        traces.append(go.Scatter(x=x, y=y, mode="lines", line=line, opacity=0.55, hoverinfo="skip"))
        if depth <= DEEPEST_LABELLED:
            text = "<br>".join(inert(reason, 56 if depth < 3 else 30) for reason in summary.reasons[node])
            side = 1 if down[node] <= down[gate] else -1
            where = {"yanchor": "bottom" if side > 0 else "top", "yshift": side * (width / 2 + 2)}
            notes.append(_note(text, across[gate] + 0.2, down[node], **where))
    notes += [_note(_node_label(summary, node), across[node], down[node], xshift=14) for node in colours]
    traces.append(_node_marks(summary, across, down, colours))
    figure.add_traces(traces)
    figure.update_xaxes(visible=False, range=[-0.1 * max(depth, 1), 1.02 * max(depth, 1)], fixedrange=True)
    figure.update_yaxes(visible=False, range=[len(topology.experts) - 0.3, -0.7], fixedrange=True)
    return figure.update_layout(annotations=notes, showlegend=False, margin={"r": 200})


def coefficients_figure(summary: HMESummary) -> go.Figure:
    """What a round step in each input does to each of the largest experts' odds or prediction."""
    nodes = summary.mixture.topology.experts[summary.experts]
    shown = np.sort(np.argsort(-summary.shares[nodes], kind="stable")[:MOST_EXPERTS])
    sway = np.abs(summary.mixture.experts[summary.experts[shown], :-1]).max(axis=0) * summary.spreads
    order = np.argsort(-sway, kind="stable")[: min(MOST_INPUTS, max(np.count_nonzero(sway), 1))]
    effects = (summary.slopes() * summary.steps)[shown][:, order].T
    # One rare level's large effect should not wash the colour out of all the others.
    limit = float(np.quantile(np.abs(effects), 0.9)) if effects.any() else 1.0
    figure = new_figure(height=110 + 27 * len(order))
    figure.add_heatmap(
        z=effects,
        text=[[effect_text(value, summary.is_classification) for value in line] for line in effects],
        texttemplate="%{text}",
        textfont={"color": "#14181f", "size": 13},
        colorscale=EFFECT_SCALE,
        zmin=-limit or -1,
        zmax=limit or 1,
        xgap=3,
        ygap=3,
        showscale=False,
        hoverinfo="skip",
    )
    headings = [_node_label(summary, node, 12 if len(shown) > 4 else 16) for node in nodes[shown]]
    # A few experts do not need the page's whole width.
    width = {"domain": [0, min(0.3 * len(shown), 1)]}
    ticks = {"tickvals": list(range(len(headings))), "ticktext": headings}
    figure.update_xaxes(side="top", tickangle=0, showgrid=False, fixedrange=True, **width, **ticks)
    return figure.update_yaxes(row_labels([inert(summary.step_names[j]) for j in order]), fixedrange=True)


def likelihood_figure(log: SearchLog, colour: str) -> go.Figure:
    """Every start in grey, and the one that was kept in the model's colour."""
    figure = new_figure("Iteration", "Penalised log-likelihood per row", height=420)
    hover = "Iteration %{x}: %{y:.5~r}<extra></extra>"
    others = [trace for place, trace in enumerate(log.starts) if place != log.winner]
    for place, trace in enumerate(others):
        style = {"line": {"color": GUIDE, "width": 1.2}, "legendgroup": "others", "showlegend": place == 0}
        figure.add_scatter(y=trace, mode="lines", name="Other starts", hovertemplate=hover, **style)
    best = log.starts[log.winner]
    figure.add_scatter(y=best, mode="lines", name="Best start", line={"color": colour, "width": 3}, hovertemplate=hover)
    marker = {"color": colour, "size": 8 if log.em_rounds < 30 else 4}
    figure.add_scatter(y=best[: log.em_rounds + 1], mode="markers", name="EM rounds", marker=marker, hoverinfo="skip")
    alone = {"x": [0, max(map(len, log.starts)) - 1], "y": [log.single] * 2, "line": {"color": GUIDE, "dash": "dash"}}
    figure.add_scatter(**alone, mode="lines", name="One expert alone", hovertemplate="%{y:.5~r}<extra></extra>")
    return figure


def _places(summary: HMESummary) -> tuple[Floats, Floats]:
    """Each node's level and line. All experts stand in the last level, and a gate amid its children."""
    topology = summary.mixture.topology
    across, down = np.zeros((2, len(topology.parent)))
    for node in range(1, len(across)):
        across[node] = across[topology.parent[node]] + 1
    across[topology.experts] = across.max()
    down[topology.experts[summary.experts]] = np.arange(len(topology.experts))
    for gate in topology.gates[::-1]:
        down[gate] = down[topology.children(gate)[[0, -1]]].mean()
    return across, down


def _curve(x0: float, y0: float, x1: float, y1: float) -> tuple[Floats, Floats]:
    """An S-bend just after the gate, and then a level stretch for the label."""
    along = np.linspace(0, 1, 16)
    return np.append(x0 + 0.2 * along, x1), np.append(y0 + (y1 - y0) * along**2 * (3 - 2 * along), y1)


def _node_marks(summary: HMESummary, across: Floats, down: Floats, colours: dict[Any, str]) -> go.Scatter:
    nodes = range(len(across))
    return go.Scatter(
        x=across,
        y=down,
        mode="markers+text",
        text=["" if node in colours else percent(round(summary.shares[node], 2)) for node in nodes],
        textfont={"color": "white", "size": 12},
        marker={
            "color": [colours.get(node, "#566070") for node in nodes],
            "size": [22 if node in colours else 42 for node in nodes],
            "symbol": ["square" if node in colours else "circle" for node in nodes],
            "opacity": 1,
            "line": {"width": 0},
        },
        hovertext=["<br>".join([_node_label(summary, node), *map(inert, summary.reasons[node])]) for node in nodes],
        hoverinfo="text",
    )


def _node_label(summary: HMESummary, node: int, room: int = 22) -> str:
    name, value = inert(summary.outcome_name, room), summary.outcome(node)
    if summary.is_classification:
        outcome = f"{value} {name if len(summary.outcome_name) <= room else 'positive'}"
    else:
        outcome = f"mean {name} {value}"
    experts = summary.mixture.topology.experts.tolist()
    if node in experts and not summary.is_classification:
        # Two experts under one gate may differ in nothing else.
        outcome += f"<br>noise ± {number(summary.mixture.spreads[experts.index(node)] * summary.target_scaling[1], 2)}"
    return f"<b>{summary.title(node)}</b><br>{percent(summary.shares[node])} of rows<br>{outcome}"


def _note(text: str, x: float, y: float, **place: Any) -> dict[str, Any]:
    style = {"showarrow": False, "align": "left", "xanchor": "left", "font": {"size": 13}}
    return {"text": text, "x": x, "y": y, **style, **place}
