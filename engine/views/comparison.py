"""Pictures that set models side by side."""

import html
import math
from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from ..evaluation.comparison import Estimate
from ..evaluation.counts import Confusion
from ..evaluation.reliability import Reliability
from ..wording import number, percent, shorten, whole
from .theme import GUIDE, NEGATIVE, POSITIVE, inert, labels_apart, new_figure, row_labels


def intervals_figure(
    estimates: Mapping[str, Estimate], colours: Mapping[str, str], title: str, *, marks_zero: bool = False
) -> go.Figure:
    """A dot and a line for each model, top to bottom in the order given."""
    figure = new_figure(title, height=90 + 34 * len(estimates), showlegend=False)
    for position, (name, (value, low, high)) in enumerate(estimates.items()):
        ends = "" if math.isnan(low) else f" ({number(low, 3)} to {number(high, 3)})"
        figure.add_scatter(
            x=[value],
            y=[position],
            mode="markers",
            marker={"color": colours[name], "size": 11},
            error_x={"array": [high - value], "arrayminus": [value - low], "color": colours[name], "width": 0},
            hovertemplate=f"{inert(name)}: {number(value, 3)}{ends}<extra></extra>",
        )
    if marks_zero:
        figure.add_vline(0, line={"color": GUIDE, "dash": "dash"})
        figure.update_xaxes(rangemode="tozero")
    return figure.update_xaxes(showgrid=True).update_yaxes(row_labels(labels_apart(estimates, 30)))


def reliability_figure(curves: Mapping[str, Reliability], colours: Mapping[str, str], positive_name: str) -> go.Figure:
    """On log axes, which keep the many low scores of a rare outcome apart. A rate of zero sits on the floor."""
    seen = np.concatenate([values for curve in curves.values() for values in (curve.mean_score, curve.rate)])
    floor = max(seen[seen > 0].min(initial=0.5) / 1.6, 1e-5)
    top = min(max(curve.high.max() for curve in curves.values()) * 1.3, 1.0)
    top = max(top, seen.max())
    figure = new_figure("What the model says", f"Share with {shorten(positive_name, 36)}", height=420)
    line = {"color": GUIDE, "dash": "dash", "width": 1.5}
    figure.add_scatter(x=[floor, top], y=[floor, top], mode="lines", line=line, name="Perfect", hoverinfo="skip")
    for (name, curve), label in zip(curves.items(), labels_apart(curves, 30), strict=True):
        rate, low = np.maximum(curve.rate, floor), np.maximum(curve.low, floor)
        figure.add_scatter(
            x=np.maximum(curve.mean_score, floor),
            y=rate,
            name=label,
            mode="lines+markers",
            line={"color": colours[name]},
            error_y={"array": curve.high - rate, "arrayminus": rate - low, "thickness": 1, "width": 0},
            text=[
                f"Says {percent(said)}; {percent(share)} of {whole(rows)} rows are"
                for said, share, rows in zip(curve.mean_score, curve.rate, curve.rows, strict=True)
            ],
            hovertemplate="%{text}",
        )
    ticks = [step * 10.0**power for power in range(-5, 1) for step in ((1, 2, 5) if top / floor < 2000 else (1,))]
    axis = {
        "type": "log",
        "range": [math.log10(floor) - 0.05, math.log10(top) + 0.05],
        "tickvals": ticks,
        "ticktext": [percent(tick) for tick in ticks],
        "showgrid": True,
    }
    return figure.update_xaxes(axis).update_yaxes(axis)


def matrix_html(matrix: Confusion, positive_name: str, negative_name: str) -> str:
    """A small confusion matrix with totals, each cell shaded by its share of its row."""

    def row(name: str, colour: str, *cells: tuple[float, str]) -> str:
        total = sum(amount for amount, _ in cells)
        shaded = "".join(
            f'<td style="background:{colour}{round(16 + 110 * amount / max(total, 1)):02x}">'
            f"<b>{whole(amount)}</b><small>{word}</small></td>"
            for amount, word in cells
        )
        heading = f'<th scope="row" title="{html.escape(name)}">{html.escape(shorten(name, 30))}</th>'
        return f"<tr>{heading}{shaded}<td>{whole(total)}</td></tr>"

    return (
        '<table class="matrix"><tr><td></td><th>Flagged</th><th>Not flagged</th><th>Total</th></tr>'
        + row(positive_name, POSITIVE, (matrix.tp, "caught"), (matrix.fn, "missed"))
        + row(negative_name, NEGATIVE, (matrix.fp, "false alarms"), (matrix.tn, "left alone"))
        + f'<tr><th scope="row">Total</th><td>{whole(matrix.flagged)}</td><td>{whole(matrix.fn + matrix.tn)}</td>'
        f"<td>{whole(matrix.total)}</td></tr></table>"
    )
