"""Which expert owns which region of two columns."""

import numpy as np
import plotly.graph_objects as go

from ..inspection.influence import scores_on_grid, typical_row
from ..inspection.inspector import Inspector
from ..palette import model_colour
from ..types import Floats, Ints
from .hme_summary import HMESummary
from .influence import edges, jittered, level_ticks, places
from .theme import new_figure

GRID_POINTS = 90
MOST_DOTS = 900
MOST_IN_LEGEND = 12


def ownership_figure(inspector: Inspector, summary: HMESummary, across: int, up: int | None) -> go.Figure:
    """The regions of a typical row, under rows that are each coloured by the expert with most of it.

    Without a column to go `up`, each expert's share of a typical row along the one column.
    """
    if up is None:
        return _shares_figure(inspector, summary, across)
    figure = new_figure(inspector.features[across].name, inspector.features[up].name, height=440)
    grids = {column: inspector.grid(column, GRID_POINTS) for column in (across, up)}
    typical, count = typical_row(inspector.features, inspector.everyday_X), len(summary.experts)
    regions = scores_on_grid(lambda X: owners(summary, X).astype(float), typical, grids)[..., 0]
    figure.add_heatmap(
        x=edges(places(inspector.features[across], grids[across])),
        y=edges(places(inspector.features[up], grids[up])),
        z=regions.T + 1,
        zmin=0.5,
        zmax=count + 0.5,
        colorscale=[((k + end) / count, model_colour(k)) for k in range(count) for end in (0, 1)],
        opacity=0.25,
        showscale=False,
        hovertemplate="Expert %{z}<extra></extra>",
    )
    dots = inspector.everyday_X[:MOST_DOTS]
    x, y, owner = jittered(inspector, dots, across), jittered(inspector, dots, up), owners(summary, dots)
    for k in np.union1d(owner, regions.astype(int)):
        marker = {"color": model_colour(k), "size": 6, "opacity": 0.85, "line": {"color": "white", "width": 0.5}}
        # A gap keeps an expert that has a region but no dots in the legend.
        place = {"x": np.append(x[owner == k], np.nan), "y": np.append(y[owner == k], np.nan)}
        figure.add_scatter(**place, mode="markers", marker=marker, name=f"Expert {k + 1}", hoverinfo="name")
    for update, column in ((figure.update_xaxes, across), (figure.update_yaxes, up)):
        ticks = level_ticks(inspector.features[column], grids[column])
        update(range=edges(places(inspector.features[column], grids[column]))[[0, -1]], showgrid=False, **ticks)
    return figure.update_layout(showlegend=count <= MOST_IN_LEGEND, legend_itemsizing="constant")


def owners(summary: HMESummary, X: Floats) -> Ints:
    """The expert with the largest share of each encoded row, counted from 0 as they are drawn."""
    return _shares(summary, X).argmax(axis=0)


def _shares(summary: HMESummary, X: Floats) -> Floats:
    return summary.mixture.reach(summary.design.compact(X))[summary.mixture.topology.experts[summary.experts]]


def _shares_figure(inspector: Inspector, summary: HMESummary, column: int) -> go.Figure:
    feature, grid = inspector.features[column], inspector.grid(column, GRID_POINTS)
    figure = new_figure(feature.name, "Share of a row", height=440, barmode="stack")
    rows = np.tile(typical_row(inspector.features, inspector.everyday_X), (len(grid), 1))
    rows[:, column] = grid
    for k, shares in enumerate(_shares(summary, rows)):
        trace = {"x": places(feature, grid), "y": shares, "name": f"Expert {k + 1}", "hovertemplate": "%{y:.0%}"}
        if feature.is_category:
            figure.add_bar(marker_color=model_colour(k), **trace)
        else:
            figure.add_scatter(mode="lines", stackgroup="all", line_color=model_colour(k), **trace)
    figure.update_xaxes(**level_ticks(feature, grid)).update_yaxes(tickformat=".0%", range=[0, 1])
    return figure.update_layout(showlegend=len(summary.experts) <= MOST_IN_LEGEND, legend_traceorder="normal")
