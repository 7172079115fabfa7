"""Which expert owns which region of two columns."""

import numpy as np
import plotly.graph_objects as go

from ..analysis.probe import Probe
from ..evaluation.influence import scores_on_grid, typical_row
from ..types import Floats, Ints
from .hme_reading import Reading
from .influence import edges, jittered, level_ticks
from .theme import model_colour, new_figure

GRID_POINTS = 90
MOST_DOTS = 900
MOST_IN_LEGEND = 12


def ownership_figure(probe: Probe, reading: Reading, across: int, up: int | None) -> go.Figure:
    """The regions of a typical row, under rows that are each coloured by the expert with most of it.

    Without a column to go `up`, each expert's share of a typical row along the one column.
    """
    if up is None:
        return _shares_figure(probe, reading, across)
    figure = new_figure(probe.features[across].name, probe.features[up].name, height=440)
    grids = {column: probe.grid(column, GRID_POINTS) for column in (across, up)}
    typical, count = typical_row(probe.features, probe.everyday_X), len(reading.experts)
    regions = scores_on_grid(lambda X: owners(reading, X).astype(float), typical, grids)[..., 0]
    figure.add_heatmap(
        x=edges(grids[across]),
        y=edges(grids[up]),
        z=regions.T + 1,
        zmin=0.5,
        zmax=count + 0.5,
        colorscale=[((k + end) / count, model_colour(k)) for k in range(count) for end in (0, 1)],
        opacity=0.25,
        showscale=False,
        hovertemplate="Expert %{z}<extra></extra>",
    )
    dots = probe.everyday_X[:MOST_DOTS]
    x, y, owner = jittered(probe, dots, across), jittered(probe, dots, up), owners(reading, dots)
    for k in np.union1d(owner, regions.astype(int)):
        marker = {"color": model_colour(k), "size": 6, "opacity": 0.85, "line": {"color": "white", "width": 0.5}}
        # A gap keeps an expert that has a region but no dots in the legend.
        place = {"x": np.append(x[owner == k], np.nan), "y": np.append(y[owner == k], np.nan)}
        figure.add_scatter(**place, mode="markers", marker=marker, name=f"Expert {k + 1}", hoverinfo="name")
    for update, column in ((figure.update_xaxes, across), (figure.update_yaxes, up)):
        ticks = level_ticks(probe.features[column], grids[column])
        update(range=edges(grids[column])[[0, -1]], showgrid=False, **ticks)
    return figure.update_layout(showlegend=count <= MOST_IN_LEGEND, legend_itemsizing="constant")


def owners(reading: Reading, X: Floats) -> Ints:
    """The expert with the largest share of each encoded row, counted from 0 as they are drawn."""
    return _shares(reading, X).argmax(axis=0)


def _shares(reading: Reading, X: Floats) -> Floats:
    return reading.mixture.reach(reading.design.compact(X))[reading.mixture.topology.experts[reading.experts]]


def _shares_figure(probe: Probe, reading: Reading, column: int) -> go.Figure:
    feature, grid = probe.features[column], probe.grid(column, GRID_POINTS)
    figure = new_figure(feature.name, "Share of a row", height=440, barmode="stack")
    rows = np.tile(typical_row(probe.features, probe.everyday_X), (len(grid), 1))
    rows[:, column] = grid
    for k, shares in enumerate(_shares(reading, rows)):
        trace = {"x": grid, "y": shares, "name": f"Expert {k + 1}", "hovertemplate": "%{y:.0%}"}
        if feature.is_category:
            figure.add_bar(marker_color=model_colour(k), **trace)
        else:
            figure.add_scatter(mode="lines", stackgroup="all", line_color=model_colour(k), **trace)
    figure.update_xaxes(**level_ticks(feature, grid)).update_yaxes(tickformat=".0%", range=[0, 1])
    return figure.update_layout(showlegend=len(reading.experts) <= MOST_IN_LEGEND, legend_traceorder="normal")
