"""Markers that the tree, MARS and PRIM pictures share."""

from typing import Any

import plotly.graph_objects as go

from .theme import POSITIVE

# Clicking a point must not fade the others: a ring marks it.
STEADY: dict[str, Any] = {"unselected": {"marker": {"opacity": 1}}}


def mark_choice(figure: go.Figure, in_use: tuple[float, float] | None, picked: tuple[float, float]) -> None:
    """Mark on a curve the point that the model uses, and the one that the user has picked."""
    for point, name, symbol, size, edge in (
        (in_use, "In use", "diamond", 11, 0),
        (picked, "Picked", "circle-open", 19, 2),
    ):
        if point is not None:
            marker = {"symbol": symbol, "size": size, "color": POSITIVE, "line": {"width": edge}}
            figure.add_scatter(
                x=point[:1], y=point[1:], mode="markers", marker=marker, name=name, hoverinfo="skip", **STEADY
            )
