"""PRIM's boxes drawn over a scatter of two columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..inspection.influence import level_order
from ..models.rules import Condition, DecisionRule
from ..models.schema import Feature
from ..types import Bools, Floats
from ..wording import number
from .prim_counts import BoxCounts
from .theme import GUIDE, NEGATIVE, POSITIVE, inert, new_figure

_MOST_TICKS = 30
_VALUE_SCALE = ((0.0, NEGATIVE), (0.5, "#b9a58c"), (1.0, POSITIVE))

Box = Sequence[Condition]
Stretch = tuple[float, float]


@dataclass(frozen=True, eq=False)
class _Axis:
    """Where a column's values are drawn. A category's level `order[i]` stands at i.

    If the column `has_gaps`, its missing cells have a lane of their own past the highest value.
    """

    column: int
    feature: Feature
    order: list[int]
    low: float
    high: float
    has_gaps: bool

    @classmethod
    def of(cls, column: int, feature: Feature, X: Floats, box: Box, inside: Bools) -> "_Axis":
        own, gaps = _limit_on(column, box), np.isnan(X[:, column])
        if feature.levels is not None:
            # The box's own levels stand together, so that it is one rectangle.
            order = sorted(level_order(feature.levels), key=lambda code: own is None or code not in (own.codes or ()))
            return cls(column, feature, order, -0.5, len(order) - 0.5, bool(gaps.any()))
        values = X[~gaps, column]
        trimmed = 0.005 if len(values) > 400 else 0
        ends = [*np.quantile(values, [trimmed, 1 - trimmed])] if len(values) else [0.0]
        if own is not None and own.low < own.high:
            ends += [limit for limit in (own.low, own.high) if np.isfinite(limit)]
        if len(own_values := X[inside & ~gaps, column]):
            ends += [*np.quantile(own_values, [0.05, 0.95])]
        margin = 0.04 * (max(ends) - min(ends)) or 0.5
        return cls(column, feature, [], min(ends) - margin, max(ends) + margin, bool(gaps.any()))

    @property
    def lane(self) -> Stretch:
        """Where missing cells are drawn."""
        if self.order:
            return self.high, self.high + 1
        width = self.high - self.low
        return self.high + 0.02 * width, self.high + 0.16 * width

    def places(self, X: Floats) -> Floats:
        """Values past the ends of the axis are drawn at its ends, so that every row has a dot."""
        values = X[:, self.column]
        jitter = np.random.default_rng(self.column).uniform(-1, 1, len(X))
        distinct = np.unique(values[~np.isnan(values)])
        if self.order:
            known = np.argsort(self.order)[np.nan_to_num(values).astype(int)] + 0.35 * jitter
        else:
            # Counts would hide one another.
            is_count = 1 < len(distinct) <= 60 and (distinct % 1 == 0).all()
            known = (values + 0.3 * jitter if is_count and len(X) > 400 else values).clip(self.low, self.high)
        start, stop = self.lane
        return np.where(np.isnan(values), start + (stop - start) * (0.5 + 0.35 * jitter), known)

    def stretches(self, box: Box) -> list[Stretch]:
        """The parts of the axis that a box covers."""
        own = _limit_on(self.column, box)
        if own is None:
            return [(self.low, self.lane[1] if self.has_gaps else self.high)]
        lane = [self.lane] if self.has_gaps and own.missing else []
        if own.codes is None:
            low, high = max(own.low, self.low), min(own.high, self.high)
            return [(low, high), *lane] if low < high else lane
        changes = np.flatnonzero(np.diff(np.isin(self.order, own.codes), prepend=False, append=False)) - 0.5
        return [*zip(changes[::2], changes[1::2], strict=True), *lane]

    def layout(self) -> dict[str, Any]:
        pad, end = 0.01 * (self.high - self.low), self.lane[1] if self.has_gaps else self.high
        layout: dict[str, Any] = {"range": [self.low - pad, end + pad], "showgrid": False}
        ticks: dict[float, str]
        if self.feature.levels is not None:
            places = range(0, len(self.order), 1 + len(self.order) // _MOST_TICKS)
            ticks = {place: inert(self.feature.levels[self.order[place]], 20) for place in places}
        elif self.has_gaps:
            ticks = {value: number(value, 12) for value in _round_values(self.low, self.high - 3 * pad)}
        else:
            return layout
        ticks |= {sum(self.lane) / 2: "<i>missing</i>"} if self.has_gaps else {}
        return layout | {"tickvals": list(ticks), "ticktext": list(ticks.values())}


def _round_values(low: float, high: float) -> list[float]:
    """Ticks by hand, since Plotly's own would run on into the lane of missing cells."""
    power = 10 ** np.floor(np.log10((high - low) / 6))
    step = next(power * digit for digit in (1, 2, 5, 10) if (high - low) / (power * digit) <= 6)
    return (step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)).tolist()


def map_figure(
    counts: BoxCounts, columns: tuple[int, int], place: int, box: Box, others: Mapping[str, Box], height: int = 460
) -> go.Figure:
    """`box` stands at `place` in the list. Its rows are solid and all others faint, and `others` are outlined."""
    X, y = counts.dots
    features = counts.model.schema_.features
    inside = DecisionRule(tuple(box), 0.0).holds(X) & (counts.model.box_of(X) >= place)
    across, up = (_Axis.of(column, features[column], X, box, inside) for column in columns)
    figure = new_figure(across.feature.name, up.feature.name, height=height, showlegend=True)
    _add_dots(figure, counts, across.places(X), up.places(X), y, inside)
    corners: dict[tuple[float, float], list[str]] = {}
    for name, other in others.items():
        if any(_limit_on(column, other) for column in columns):
            line = {"color": GUIDE, "width": 1.2, "dash": "dot"}
            for (left, _), (low, _) in _add_box(figure, across, up, other, name=name, line=line, showlegend=False)[:1]:
                corners.setdefault((left, low), []).append(name.removeprefix("Box "))
    for (left, low), names in corners.items():
        figure.add_annotation(x=left, y=low, text=", ".join(names), xanchor="left", yanchor="bottom", showarrow=False)
    _add_box(figure, across, up, box, name=f"Box {place + 1}", line={"color": counts.result.colour, "width": 3})
    return figure.update_xaxes(**across.layout()).update_yaxes(**up.layout())


def telling_columns(counts: BoxCounts, box: Box) -> list[int]:
    """Every column, those that the box limits first: numbers before categories, as they draw better."""
    features = counts.model.schema_.features
    limited = [condition.feature for condition in box]
    leading = sorted(limited[:3], key=lambda column: features[column].is_category)
    used = [condition.feature for other in counts.model.boxes_ for condition in other]
    return list(dict.fromkeys([*leading, *limited, *used, *range(len(features))]))


def _add_dots(figure: go.Figure, counts: BoxCounts, x: Floats, y: Floats, target: Floats, inside: Bools) -> None:
    dataset = counts.result.dataset
    faint = 0.25 if len(x) > 400 else 0.5
    opacity, size = np.where(inside, 0.95, faint), np.where(inside, 7, 5) + 3 * (len(x) <= 400)
    if not counts.is_classification:
        bar = {
            "title": {"text": inert(dataset.question.target, 36), "side": "right"},
            "thickness": 12,
            "outlinewidth": 0,
        }
        marker = {"color": target, "colorscale": _VALUE_SCALE, "colorbar": bar, "opacity": opacity, "size": size}
        hover = "%{marker.color:,.4~r}<extra></extra>"
        figure.add_scatter(x=x, y=y, mode="markers", marker=marker, showlegend=False, hovertemplate=hover)
        return
    for label, name, colour in ((0, dataset.negative_name, NEGATIVE), (1, dataset.positive_name, POSITIVE)):
        own, common = target == label, {"mode": "markers", "name": inert(name, 36), "legendgroup": str(label)}
        marker = {"color": colour, "opacity": opacity[own], "size": size[own], "line": {"width": 0}}
        figure.add_scatter(x=x[own], y=y[own], marker=marker, hoverinfo="skip", showlegend=False, **common)
        figure.add_scatter(x=[None], y=[None], marker={"color": colour, "size": 8}, **common)


def _add_box(figure: go.Figure, across: _Axis, up: _Axis, box: Box, **style: Any) -> list[tuple[Stretch, Stretch]]:
    """Outline a box, and return its rectangles: several where its levels do not stand together."""
    rectangles = list(product(across.stretches(box), up.stretches(box)))
    x = [corner for (left, right), _ in rectangles for corner in (left, right, right, left, left, None)]
    y = [corner for _, (low, high) in rectangles for corner in (low, low, high, high, low, None)]
    figure.add_scatter(x=x, y=y, mode="lines", hoverinfo="name", **style)
    return rectangles


def _limit_on(column: int, box: Box) -> Condition | None:
    return next((condition for condition in box if condition.feature == column), None)
