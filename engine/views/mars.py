"""MARS's pictures: each column's curve with its knots, interaction surfaces, and the error by size."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..models.mars.estimators import SizeCurve
from ..palette import model_colour
from ..types import Floats
from ..wording import number
from .marks import STEADY, mark_choice
from .mars_summary import MARSSummary
from .theme import GUIDE, NEGATIVE, POSITIVE, inert, new_figure, new_panels, wrapped

_PANELS_ACROSS = 3
_MOST_LINES = 8
_MOST_DOTS = 600
_EFFECT_SCALE = ((0.0, "#2b6a9e"), (0.5, "#f1f1ee"), (1.0, "#b84400"))
_VALUE = ",.4~r"


def curves_figure(summary: MARSSummary, columns: Sequence[int]) -> go.Figure:
    """One panel for each column, all on one scale."""
    figure = new_panels([summary.features[column].name for column in columns], _PANELS_ACROSS, panel_height=235)
    for position, column in enumerate(columns):
        where = {"row": position // _PANELS_ACROSS + 1, "col": position % _PANELS_ACROSS + 1}
        (_add_levels if summary.features[column].is_category else _add_curve)(figure, summary, column, where)
    figure.update_yaxes(matches="y", zeroline=True, zerolinecolor=GUIDE, zerolinewidth=1)
    figure.update_yaxes(title_text="Effect", col=1)
    return figure.update_annotations(font={"weight": 600, "size": 13}).update_layout(showlegend=False)


def _add_curve(figure: go.Figure, summary: MARSSummary, column: int, where: dict[str, int]) -> None:
    colour, hover = summary.result.colour, f"%{{x:{_VALUE}}}: %{{y:+,.3~r}}"
    grid, knots = summary.grid(column, 60), np.array(summary.knots(column))
    line = {"mode": "lines", "line": {"color": colour, "width": 3}, "hovertemplate": f"{hover}<extra></extra>"}
    figure.add_scatter(x=grid, y=summary.effect({column: grid}), **line, **where)
    # A label is left to the hover where it would run into the one before it.
    apart = np.diff(knots, prepend=-np.inf) > 0.12 * np.ptp(grid)
    before, at, after = (summary.effect({column: knots + side * 1e-3 * np.ptp(grid)}) for side in (-1, 0, 1))
    figure.add_scatter(
        x=knots,
        y=at,
        mode="markers+text",
        text=[number(knot, 5) if shown else "" for knot, shown in zip(knots, apart, strict=True)],
        textposition=np.where(before + after > 2 * at, "bottom center", "top center").tolist(),  # Outside the bend.
        cliponaxis=False,
        marker={"size": 9, "color": "white", "line": {"color": colour, "width": 2.5}},
        hovertemplate=f"Knot at {hover}<extra></extra>",
        **where,
    )
    if summary.gaps[column]:
        level = summary.effect({column: np.full(2, np.nan)})
        style = {"mode": "lines+text", "line": {"color": GUIDE, "dash": "dot"}, "textposition": "top left"}
        hover = "Missing: %{y:+,.3~r}<extra></extra>"
        figure.add_scatter(x=grid[[0, -1]], y=level, text=["", "if missing"], hovertemplate=hover, **style, **where)


def _add_levels(figure: go.Figure, summary: MARSSummary, column: int, where: dict[str, int]) -> None:
    groups = summary.level_groups(column)
    effects = summary.effect({column: np.array(list(groups.values()))})
    order = np.argsort(effects, kind="stable")
    labels = [list(groups)[index] for index in order]
    figure.add_bar(
        y=effects[order],
        width=0.6,
        marker_color=summary.result.colour,
        customdata=[wrapped(label, 50) for label in labels],
        hovertemplate="%{customdata}: %{y:+,.3~r}<extra></extra>",
        **where,
    )
    width = max(44 // len(labels), 5)
    ticks = {"tickvals": list(range(len(labels))), "ticktext": [wrapped(label, width, 2) for label in labels]}
    figure.update_xaxes(showgrid=False, tickangle=0, tickfont_size=11, **ticks, **where)


def interaction_figure(summary: MARSSummary, pair: tuple[int, ...], solid: bool = False) -> go.Figure:
    """Two numbers as a surface, flat or `solid`; a number and a category as a curve per group; else a table."""
    first, second = sorted(pair, key=lambda column: summary.features[column].is_category)
    names = [summary.features[column].name for column in (first, second)]
    (x, x_labels), (y, y_labels) = (_axis_values(summary, column) for column in (first, second))
    effect, title = summary.effect({first: x, second: y}).T, f"Effect on {summary.outcome}"
    if x_labels is None and y_labels is not None and len(y) <= _MOST_LINES:
        figure = new_figure(names[0], title, height=480, legend_title_text=inert(names[1], 36))
        for index, (label, curve) in enumerate(zip(y_labels, effect, strict=True)):
            line = {"color": (NEGATIVE, POSITIVE)[index] if len(y) == 2 else model_colour(index), "width": 3}
            hover = f"%{{x:{_VALUE}}}: %{{y:+,.3~r}}"
            figure.add_scatter(x=x, y=curve, mode="lines", line=line, name=inert(label, 40), hovertemplate=hover)
        return figure
    bar = {"title": {"text": inert(title, 50), "side": "right"}, "thickness": 12, "outlinewidth": 0}
    hover = f"%{{x:{_VALUE}}}, %{{y:{_VALUE}}}: %{{z:+,.3~r}}<extra></extra>"
    # An empty corner, where a product is largest, must not wash out the rest.
    reach = float(np.quantile(np.abs(effect), 0.92)) or 1.0
    colours = {"colorscale": _EFFECT_SCALE, "cmin": -reach, "cmax": reach, "colorbar": bar}
    figure = new_figure(names[0], names[1], height=480, coloraxis=colours, showlegend=False)
    if y_labels is not None:
        x = x if x_labels is None else np.arange(len(x), dtype=float)
        figure.add_heatmap(x=x, z=effect, coloraxis="coloraxis", hovertemplate="%{z:+,.3~r}<extra></extra>")
        return figure.update_xaxes(**_ticks(x_labels)).update_yaxes(**_ticks(y_labels))
    if solid:
        figure.add_surface(x=x, y=y, z=effect, coloraxis="coloraxis", hovertemplate=hover)
        axes = {f"{axis}axis_title_text": inert(name, 28) for axis, name in zip("xyz", [*names, "Effect"], strict=True)}
        camera = {"eye": {"x": -1.35, "y": -1.45, "z": 0.7}, "center": {"z": -0.2}}
        return figure.update_scenes(aspectmode="cube", camera=camera, **axes).update_layout(height=540)
    figure.add_heatmap(x=x, y=y, z=effect, coloraxis="coloraxis", zsmooth="best", hovertemplate=hover)
    dots, marker = summary.X[:_MOST_DOTS], {"color": "rgba(20,24,31,0.35)", "size": 3.5}
    figure.add_scatter(x=dots[:, first], y=dots[:, second], mode="markers", marker=marker, hoverinfo="skip")
    figure.update_xaxes(range=x[[0, -1]], showgrid=False).update_yaxes(range=y[[0, -1]], showgrid=False)
    for add_line, column in ((figure.add_vline, first), (figure.add_hline, second)):
        for knot in summary.knots(column):
            add_line(knot, line={"color": "#14181f", "dash": "dot", "width": 1})
    return figure


def _axis_values(summary: MARSSummary, column: int) -> tuple[Floats, list[str] | None]:
    if not summary.features[column].is_category:
        return np.linspace(*summary.span(column), 81), None
    groups = summary.level_groups(column)
    return np.array(list(groups.values())), list(groups)


def _ticks(labels: list[str] | None) -> dict[str, Any]:
    if labels is None:
        return {}
    return {"tickvals": list(range(len(labels))), "ticktext": [wrapped(label, 22, 3) for label in labels]}


def size_figure(sizes: SizeCurve, in_use: int, picked: int, colour: str) -> go.Figure:
    """The error of the best equation of each size. A point's x is its number of terms."""
    error = "Deviance per row" if sizes.likelihood else "Mean squared error"
    figure = new_figure("Terms, counting the constant", error, height=420)
    terms = np.arange(1, len(sizes.gcv) + 1)
    curves = {"Training rows": sizes.training, "GCV": sizes.gcv, "Cross-validated": sizes.held_out}
    deciding = sizes.gcv if sizes.held_out is None else sizes.held_out
    for name, curve in curves.items():
        if curve is not None:
            line = {"color": colour, "width": 3} if curve is deciding else {"color": GUIDE, "width": 1.5}
            line["dash"] = "dot" if curve is sizes.training else "solid"
            y, hover = np.where(np.isfinite(curve), curve, np.nan), f"%{{x}} terms: %{{y:{_VALUE}}}"
            figure.add_scatter(x=terms, y=y, name=name, mode="lines+markers", line=line, hovertemplate=hover, **STEADY)
    mark_choice(figure, (in_use, deciding[in_use - 1]), (picked, deciding[picked - 1]))
    # On few rows GCV soars with the size, and would flatten the part that matters.
    low, high = sizes.training.min(), min(np.nanmax(deciding), 1.3 * deciding[0])
    low = min(low, deciding.min())
    pad = 0.06 * (high - low)
    return figure.update_yaxes(range=[low - pad, high + pad] if pad > 0 else None).update_xaxes(tickformat="d")
