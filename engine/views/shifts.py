"""Pictures of how new rows differ from earlier ones."""

import math
from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from ..evaluation.gauges import GAUGES, Trend
from ..evaluation.shift import Shift
from ..wording import shorten_apart
from .theme import GUIDE, inert, new_figure, new_panels, row_labels

_MOST_LABELS = 10
# Above the panels' own headings.
_LEGEND = {"y": 1, "yref": "container", "yanchor": "top"}
_IN_TRENDS = ("recall", "precision", "alert_rate", "base_rate", "mae", "bias", "mean_score")


def shifts_figure(shifts: Mapping[str, Shift], before: str, colour: str, columns: int = 2) -> go.Figure:
    """For each, the share of rows in every bin. Of many labels, those that changed most."""
    figure = new_panels(list(shifts), columns, 270)
    columns = min(columns, len(shifts))
    for at, shift in enumerate(shifts.values()):
        shown = np.arange(len(shift.labels))
        if not shift.is_ordered:
            shown = np.argsort(-np.abs(shift.now - shift.before), kind="stable")[:_MOST_LABELS]
        labels, place = (
            [inert(shift.labels[each], 26) for each in shown],
            {"row": at // columns + 1, "col": at % columns + 1},
        )
        for name, shares, fill in ((before, shift.before, GUIDE), ("New rows", shift.now, colour)):
            figure.add_bar(
                x=shares[shown],
                y=list(range(len(shown))),
                orientation="h",
                name=inert(name),
                legendgroup=name,
                showlegend=not at,
                marker={"color": fill, "opacity": 0.55 if fill == GUIDE else 1},
                customdata=labels,
                hovertemplate="%{customdata}: %{x:.1%} of rows",
                **place,
            )
        figure.update_yaxes(row_labels(labels), **place)
    figure.update_xaxes(tickformat=".0%", showgrid=True)
    # Each panel's labels stand in the gap to its left.
    for at, axis in enumerate(figure.select_xaxes()):
        axis.domain = (at % columns / columns + 0.14 * (at % columns > 0), (at % columns + 1) / columns - 0.03)
    return figure.update_layout(bargap=0.25, margin={"t": 60}, legend=_LEGEND)


def trend_figure(trend: Trend, before: str, colour: str) -> go.Figure:
    """Each measure with its interval, over a band for that of the rows that judged the model."""
    names = [name for name in _IN_TRENDS if any(name in period.measures for period in trend.periods)]
    figure = new_panels([GAUGES[name].title for name in names], 2, 240) if names else new_figure()
    places, labels = list(range(len(trend.periods))), [period.label for period in trend.periods]
    for at, name in enumerate(names):
        gauge, place = GAUGES[name], {"row": at // 2 + 1, "col": at % 2 + 1}
        value, low, high = np.array([period.measures.get(name, (math.nan,) * 3) for period in trend.periods]).T
        if (then := trend.before.get(name)) is not None:
            ends = [-0.5, len(places) - 0.5]
            band = {"fill": "toself", "fillcolor": "rgba(138,145,156,0.18)", "line_width": 0, "showlegend": False}
            edges = [then.low] * 2 + [then.high] * 2
            figure.add_scatter(x=ends + ends[::-1], y=edges, mode="lines", hoverinfo="skip", **band, **place)
            line = {"line": {"color": GUIDE, "dash": "dash"}, "name": inert(before), "showlegend": not at}
            figure.add_scatter(x=ends, y=[then.value] * 2, mode="lines", hoverinfo="skip", **line, **place)
        figure.add_scatter(
            x=places,
            y=value,
            mode="lines+markers",
            name="New rows",
            showlegend=not at,
            line={"color": colour},
            error_y={"array": high - value, "arrayminus": value - low, "thickness": 1, "width": 0, "color": colour},
            text=[f"{inert(label)}: {gauge.said(figure_)}" for label, figure_ in zip(labels, value, strict=True)],
            hovertemplate="%{text}<extra></extra>",
            **place,
        )
        figure.update_yaxes(tickformat=".3~%" if gauge.is_share else None, rangemode="tozero", **place)
    ticks = [inert(text) for text in shorten_apart(labels, 14)]
    step = math.ceil(len(places) / (6 if max(map(len, ticks)) < 10 else 4))
    figure.update_xaxes(tickvals=places[::step], ticktext=ticks[::step], tickangle=0)
    figure.update_xaxes(showgrid=False, range=[-0.5, len(places) - 0.5])
    return figure.update_layout(margin={"t": 60}, legend=_LEGEND)
