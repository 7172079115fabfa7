"""PRIM's pictures that hold only aggregates: the boxes' outcomes, a box's limits, and the peeling trajectory."""

import math
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ..models.rules import Condition
from ..training.result import Result
from ..types import Floats
from ..wording import exact, number
from .marks import STEADY, mark_choice
from .prim_counts import BoxCounts
from .theme import GUIDE, NEGATIVE, POSITIVE, Picture, new_figure, wrapped

_LINE_HEIGHT = 16
_TRACK = "rgba(128,128,128,0.18)"


def pictures(result: Result, threshold: float | None) -> list[Picture]:
    counts = BoxCounts(result, threshold)
    if not counts.model.boxes_:
        return []
    at = "" if threshold is None else f", at the threshold {exact(threshold)}"
    return [
        Picture(f"{result.name}: the boxes in order{at}. The first that fits a row decides", outcomes_figure(counts)),
        Picture(f"{result.name}: the limits of the first box", limits_figure(counts, counts.model.boxes_[0])),
    ]


def outcomes_figure(counts: BoxCounts) -> go.Figure:
    """Each box's rate or mean on training rows as a bar, and on any test rows as a diamond."""
    places = np.arange(len(counts.names))
    labels = [f"<b>{name}</b>: {wrapped(counts.rule(box), 52)}" for box, name in enumerate(counts.names)]
    lines = max(label.count("<br>") for label in labels) + 1
    figure = new_figure(counts.measure, height=110 + len(places) * (10 + _LINE_HEIGHT * lines), barmode="overlay")
    notes = np.array(
        [
            label
            + "".join(
                f"<br>{part.title()}: {counts.figure(tally.mean[box])} in {tally.rows[box]:,} rows"
                for part, tally in counts.parts.items()
            )
            for box, label in enumerate(labels)
        ]
    )
    hover = "%{customdata}<extra></extra>"
    groups = [("Training rows", counts.result.colour, ~counts.flagged)]
    if counts.threshold is not None:
        groups = [("Flagged", POSITIVE, counts.flagged), ("Not flagged", NEGATIVE, ~counts.flagged)]
        groups = [(f"{name} (training rows)", colour, members) for name, colour, members in groups]
    for name, colour, members in groups:
        bars = {"x": counts.training.mean[members], "y": places[members], "customdata": notes[members]}
        figure.add_bar(
            **bars, orientation="h", width=0.7 / math.sqrt(lines), marker_color=colour, name=name, hovertemplate=hover
        )
    marker = {"symbol": "diamond", "size": 11, "color": "white", "line": {"color": "#14181f", "width": 1.5}}
    if "test" in counts.parts:
        diamonds = {"x": counts.test.mean, "y": places, "customdata": notes, "cliponaxis": False}
        figure.add_scatter(**diamonds, mode="markers", marker=marker, name="Test rows", hovertemplate=hover)
    figure.add_vline(counts.training.overall, line={"color": GUIDE, "dash": "dot"}, name="All rows", showlegend=True)
    ticks = {"tickvals": places, "ticktext": labels, "ticklabelstandoff": 6}
    figure.update_yaxes(range=[len(places) - 0.5, -0.5], showgrid=False, **ticks)
    return figure.update_xaxes(tickformat=_format(counts))


def limits_figure(counts: BoxCounts, conditions: Sequence[Condition], colour: str | None = None) -> go.Figure:
    """A bar for each limit. Columns are laid out by rank, so a bar's length is the share of rows that it admits.

    Rows without a value come last, hatched.
    """
    labels = [wrapped(limit, 34) for limit in counts.limits(conditions, most_levels=5)]
    lines = max(label.count("<br>") for label in labels) + 1
    figure = new_figure(
        "Share of rows",
        height=80 + len(labels) * (22 + _LINE_HEIGHT * lines),
        barmode="overlay",
        showlegend=False,
    )
    places = np.arange(len(labels))
    starts, shares, gaps = np.array([_span(condition, counts.typical) for condition in conditions]).T
    admitted_gaps = gaps * [condition.missing for condition in conditions]
    bars = {"y": places, "orientation": "h", "width": 0.55 / math.sqrt(lines)}
    figure.add_bar(x=np.ones(len(places)), marker_color=_TRACK, hoverinfo="skip", **bars)
    figure.add_bar(
        x=np.maximum(shares, 0.004 * (admitted_gaps == 0)),
        base=np.minimum(starts, 0.996),
        marker_color=colour or counts.result.colour,
        customdata=shares + admitted_gaps,
        hovertemplate="Admits %{customdata:.1%} of the rows<extra></extra>",
        **bars,
    )
    if gaps.any():
        hatching = {"shape": "/", "fgcolor": "white", "fillmode": "overlay", "size": 6, "solidity": 0.25}
        marker = {"color": np.where(admitted_gaps, colour or counts.result.colour, GUIDE), "pattern": hatching}
        figure.add_bar(x=gaps, base=1 - gaps, marker=marker, hovertemplate="Missing<extra></extra>", **bars)
    for place, condition, start, share in zip(places, conditions, starts, shares, strict=True):
        for limit, at, anchor in ((condition.low, start, "right"), (condition.high, start + share, "left")):
            has_room = at > 0.1 if anchor == "right" else at < 0.9
            if math.isfinite(limit) and condition.low < condition.high and has_room:
                figure.add_annotation(x=at, y=place, text=number(limit, 15), xanchor=anchor, showarrow=False)
    ticks = {"tickvals": places, "ticktext": labels, "ticklabelstandoff": 6}
    figure.update_yaxes(range=[len(places) - 0.5, -0.5], showgrid=False, **ticks)
    return figure.update_xaxes(range=[0, 1], tickformat=".0%", showgrid=False)


def trajectory_figure(counts: BoxCounts, place: int, picked: int, by_coverage: bool) -> go.Figure:
    """The box's mean as it shrinks from left to right. A point's position in its curve is its step."""
    trajectory = counts.model.trajectories_[place]
    x = trajectory.coverage if by_coverage and trajectory.coverage is not None else trajectory.support
    dataset, colour = counts.result.dataset, counts.result.colour
    sought = dataset.positive_name if counts.model.goal == "high" else dataset.negative_name
    title = f"Share of all rows with {sought} in the box" if by_coverage else "Share of all training rows in the box"
    figure = new_figure(title, counts.measure, height=400, showlegend=True)
    steps = np.column_stack([np.arange(len(x)), trajectory.rows]).tolist()
    hover = f"Step %{{customdata[0]}}, %{{customdata[1]:,}} rows: %{{y:{_format(counts, 1)}}}"
    points = {"x": x, "customdata": steps, "hovertemplate": hover, **STEADY}
    if trajectory.held_out is not None and trajectory.error is not None:
        low, high = trajectory.held_out - trajectory.error, trajectory.held_out + trajectory.error
        edge = np.r_[low, high[::-1]].clip(*((0, 1) if counts.is_classification else (-np.inf, np.inf)))
        band = {"fill": "toself", "fillcolor": colour, "opacity": 0.18, "mode": "none", "hoverinfo": "skip"}
        figure.add_scatter(x=np.r_[x, x[::-1]], y=edge, showlegend=False, **band)
        style = {"mode": "lines+markers", "line": {"color": colour, "width": 3}, "marker": {"size": 5}}
        figure.add_scatter(y=trajectory.held_out, name="Cross-validated", **style, **points)
    style = {"mode": "lines+markers", "line": {"color": GUIDE, "width": 1.5}, "marker": {"size": 5}}
    figure.add_scatter(y=trajectory.mean, name="Training rows", **style, **points)
    in_use = _box_in_use(counts, place, by_coverage) if trajectory.chosen else None
    mark_choice(figure, in_use, (x[picked], trajectory.mean[picked]))
    figure.update_xaxes(autorange="reversed", tickformat=".2~p")
    if not by_coverage:
        figure.update_xaxes(type="log", tickvals=[digit / 10**power for power in range(6) for digit in (1, 0.5, 0.2)])
    return figure.update_yaxes(tickformat=_format(counts))


def _box_in_use(counts: BoxCounts, place: int, by_coverage: bool) -> tuple[float, float]:
    """The finished box's size and mean. Pasting and dropping limits move it off the curve."""
    tally = counts.training
    sought = tally.total if counts.model.goal == "high" else tally.weight - tally.total
    sizes = sought if by_coverage else tally.weight
    return float(sizes[place] / sizes.sum()), float(tally.mean[place])


def _span(condition: Condition, X: Floats) -> tuple[float, float, float]:
    """The shares of the rows whose value is below the limit, within it, and missing."""
    column = X[:, condition.feature]
    is_range = condition.codes is None and condition.low < condition.high
    below, gaps = np.mean(column <= condition.low) if is_range else 0.0, np.isnan(column)
    return float(below), float((condition.holds(X) & ~gaps).mean()), float(gaps.mean())


def _format(counts: BoxCounts, more_digits: int = 0) -> str:
    return f".{2 + more_digits}~p" if counts.is_classification else f",.{4 + more_digits}~r"
