"""A tree's pruning curve, and the tree as a figure that prints."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..models.trees import TreeClassifier, TreeRegressor
from ..models.trees.sizing import PruningCurve
from ..training.result import Result
from ..types import Floats
from ..wording import count, exact
from .marks import STEADY
from .theme import GUIDE, NEGATIVE, POSITIVE, Picture, inert, new_figure
from .tree_counts import TreeCounts

_PRINTED_SPLITS = 13
_MEASURES = {
    "roc_auc": "ROC AUC (higher is better)",
    "squared_error": "Typical error (RMSE)",
    "misclassification": "Share misclassified",
}


def tree_model(result: Result) -> TreeClassifier | TreeRegressor:
    assert isinstance(result.model, TreeClassifier | TreeRegressor)
    return result.model


def pruning_figure(curve: PruningCurve, in_use: int, picked: int, colour: str) -> go.Figure:
    """Performance by leaves. `picked` is a position on the curve, and `in_use` a number of leaves."""
    figure = new_figure("Leaves", _MEASURES[curve.measure], height=320, hovermode="x", dragmode=False, showlegend=True)
    leaves, losses = curve.leaves, curve.training if curve.held_out is None else curve.held_out
    points: dict[str, Any] = {"x": leaves, "mode": "lines+markers", **STEADY}
    points["hovertemplate"] = "%{y:.3~r}<extra></extra>"
    training = _shown(curve, curve.training)
    figure.add_scatter(y=training, name="Training rows", line={"color": GUIDE, "dash": "dot"}, marker_size=4, **points)
    if curve.standard_error is not None:
        band = _shown(curve, np.r_[losses - curve.standard_error, (losses + curve.standard_error)[::-1]])
        style = {"fill": "toself", "fillcolor": colour, "opacity": 0.18, "mode": "none", "hoverinfo": "skip"}
        figure.add_scatter(y=_shown(curve, losses), name="Cross-validated", line_color=colour, marker_size=7, **points)
        figure.add_scatter(x=np.r_[leaves, leaves[::-1]], y=band, name="± one standard error", **style)
    ring = {"size": 17, "symbol": "circle-open", "color": POSITIVE, "line": {"width": 3}}
    at = {"x": leaves[[picked]], "y": _shown(curve, losses[[picked]])}
    figure.add_scatter(**at, mode="markers", marker=ring, name="Shown below", hoverinfo="skip")
    figure.add_vline(in_use, line={"color": GUIDE, "width": 1})
    figure.add_annotation(x=np.log10(in_use), y=1, yref="paper", text="In use", showarrow=False, xanchor="left")
    return figure.update_xaxes(type="log", tickvals=round_counts(leaves[-1]), tickformat=",d")


def round_counts(most: int) -> list[int]:
    """Ticks for a log axis of counts."""
    return [tick for power in range(7) for tick in (10**power, 2 * 10**power, 5 * 10**power) if tick <= max(most, 2)]


def pictures(result: Result, threshold: float | None) -> list[Picture]:
    return [outline_picture(TreeCounts(result, tree_model(result).tree_, threshold))]


def outline_picture(counts: TreeCounts) -> Picture:
    result, threshold, leaves = counts.result, counts.threshold, len(counts.tree.leaves)
    extent = f"the main splits of its {leaves:,} leaves" if leaves > _PRINTED_SPLITS + 1 else "every split"
    at = "" if threshold is None else f", at the threshold {exact(threshold)}"
    return Picture(f"{result.name}: {extent}, on training rows{at}", outline_figure(counts))


def outline_figure(counts: TreeCounts) -> go.Figure:
    """The tree as an indented list with a bar for each node, which stays readable at any width of paper."""
    splits = set(counts.main_splits(0, _PRINTED_SPLITS))
    lines = list(_outline(counts, splits, 0, 0))
    place = {node: line for line, (node, _) in enumerate(lines)}
    figure = new_figure(counts.measure, height=90 + 24 * len(lines), barmode="overlay", dragmode=False, hovermode=False)
    figure.update_layout(
        xaxis={"domain": (0.6, 1), "tickformat": ".0%" if counts.is_classification else None, "fixedrange": True},
        xaxis2={"domain": (0, 0.6), "range": (-0.2, 24), "visible": False, "fixedrange": True},
        yaxis={"range": (len(lines) - 0.5, -0.5), "visible": False, "fixedrange": True},
    )
    x: list[float | None] = []
    y: list[float | None] = []
    for node, depth in lines[1:]:
        x += [depth - 0.7, depth - 0.7, depth - 0.1, None]
        y += [place[int(counts.tree.parent[node])] + 0.4, place[node], place[node], None]
    on_left = {"xaxis": "x2", "showlegend": False, "cliponaxis": False}
    figure.add_scatter(x=x, y=y, mode="lines", line={"color": GUIDE, "width": 1}, **on_left)
    labels = [inert(_printed_label(counts, node, splits), 62 - 2 * depth) for node, depth in lines]
    depths = [depth for _, depth in lines]
    figure.add_scatter(x=depths, y0=0, dy=1, mode="text", text=labels, textposition="middle right", **on_left)
    _add_bars(figure, counts, place, splits)
    return figure


def _outline(counts: TreeCounts, splits: set[int], node: int, depth: int) -> Iterator[tuple[int, int]]:
    yield node, depth
    for child in counts.children(node) if node in splits else ():
        yield from _outline(counts, splits, child, depth + 1)


def _printed_label(counts: TreeCounts, node: int, splits: set[int]) -> str:
    leaves = counts.below[0, node]
    return counts.branch(node) + (f" ({leaves:,} leaves)" if leaves > 1 and node not in splits else "")


def _bar_label(counts: TreeCounts, node: int) -> str:
    """A corrected score can rank the leaves differently from their rates, and flags follow the score."""
    facts = [counts.figure(counts.training.mean[node]), count(int(counts.training.rows[node]), "row")]
    if counts.result.is_corrected and counts.tree.child[node] == 0:
        facts.append(counts.score_text(counts.scores[node]))
    return " · ".join(facts)


def _add_bars(figure: go.Figure, counts: TreeCounts, place: dict[int, int], splits: set[int]) -> None:
    kinds: dict[tuple[str, str], list[int]] = {}
    for node in place:
        leaves, flagged = counts.below[:, node]
        if node in splits:
            kind = ("Split further", "#c9ced6")
        elif counts.threshold is None:
            kind = ("End of a branch", counts.result.colour)
        elif 0 < flagged < leaves:
            kind = ("Partly flagged", "#e8b089")
        else:
            kind = ("Flagged", POSITIVE) if flagged else ("Not flagged", NEGATIVE)
        kinds.setdefault(kind, []).append(node)
    tally = counts.training
    for (name, colour), nodes in kinds.items():
        text = [_bar_label(counts, node) for node in nodes]
        bars = {"orientation": "h", "width": 0.7, "textposition": "outside", "cliponaxis": False}
        figure.add_bar(
            x=tally.mean[nodes], y=[place[n] for n in nodes], name=name, text=text, marker_color=colour, **bars
        )
    # Room for the figures that stand beyond the bars.
    means = np.nan_to_num(tally.mean[list(place)])
    low, high = min(means.min(), 0), max(means.max(), 0)
    room = (1.4 if counts.result.is_corrected else 0.8) * (high - low) or 1.0
    ticks = {"tickvals": [0, 0.25, 0.5, 0.75, 1]} if counts.is_classification and high + room > 1 else {}
    figure.update_layout(xaxis={"range": (low - room * (low < 0), high + room * (high > 0 or low == 0)), **ticks})


def _shown(curve: PruningCurve, losses: Floats) -> Floats:
    if curve.measure == "roc_auc":
        return 1 - losses
    return np.sqrt(losses.clip(min=0)) if curve.measure == "squared_error" else losses
