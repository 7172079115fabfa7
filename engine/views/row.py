"""The way from a typical row's score to one row's, a column at a time."""

import numpy as np
import plotly.graph_objects as go

from ..inspection.reasons import RowExplanation
from ..models.rules import amount_text
from ..wording import count, exact, shorten, shorten_apart
from .theme import GUIDE, NEGATIVE, POSITIVE, inert, new_figure, row_labels

MOST_STEPS = 8


def reasons_figure(explanation: RowExplanation, threshold: float | None, colour: str) -> go.Figure:
    """The smaller columns share a bar, so that the steps still end at the row's score."""
    moving = [reason for reason in explanation.reasons if reason.contribution]
    named = moving if len(moving) <= MOST_STEPS + 1 else moving[:MOST_STEPS]
    names = shorten_apart([reason.column for reason in named], 30)
    labels = [f"{name} is {shorten(reason.value, 22)}" for name, reason in zip(names, named, strict=True)]
    notes = [f"{reason.column} is {shorten(reason.value, 80)}" for reason in named]
    sizes = [reason.contribution for reason in named]
    if rest := moving[len(named) :]:
        labels.append(count(len(rest), "other column"))
        notes.append(labels[-1])
        sizes.append(sum(reason.contribution for reason in rest))
    stops = explanation.typical + np.cumsum([0.0, *sizes])
    title = "Prediction" if threshold is None else "Score"
    figure = new_figure(title, height=130 + 28 * (len(sizes) + 2), showlegend=threshold is not None)
    figure.add_bar(
        x=sizes,
        y=np.arange(len(sizes)) + 1,
        base=stops[:-1],
        orientation="h",
        marker_color=[POSITIVE if size > 0 else NEGATIVE for size in sizes],
        text=[("+" if size > 0 else "−") + amount_text(abs(size), digits=2) for size in sizes],
        textposition="outside",
        cliponaxis=False,
        hovertext=list(map(inert, notes)),
        hoverinfo="text",
        showlegend=False,
    )
    ends = [explanation.typical, explanation.score]
    figure.add_scatter(
        x=ends,
        y=[0, len(sizes) + 1],
        mode="markers+text",
        marker={"color": [GUIDE, colour], "size": 13},
        text=[amount_text(end, digits=3) for end in ends],
        textposition=["middle left" if threshold is not None and end < threshold else "middle right" for end in ends],
        cliponaxis=False,
        hoverinfo="skip",
        showlegend=False,
    )
    if threshold is not None:
        line = {"color": GUIDE, "dash": "dash"}
        figure.add_vline(threshold, line=line, name=f"Threshold {exact(threshold)}", showlegend=True, layer="below")
    shown = np.r_[stops, [] if threshold is None else [threshold]]
    room = 0.2 * np.ptp(shown) or 0.1
    figure.update_xaxes(range=[shown.min() - room, shown.max() + room])
    return figure.update_yaxes(row_labels(["A typical row", *map(inert, labels), "<b>This row</b>"]))
