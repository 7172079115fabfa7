"""Pictures and summaries of a table before any model is fitted."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..data.dataset import Dataset
from ..data.table import Column, Table
from ..data.target import BLANK, label_text
from ..types import Floats
from ..wording import count, number, percent, shorten
from .theme import GUIDE, NEGATIVE, POSITIVE, inert, new_figure, row_labels

_MOST_BARS = 8
_SAMPLE_ROWS = 5000
_SPARK_BARS = 12


def balance_sentence(dataset: Dataset, unit: str) -> str:
    rows, target = len(dataset.y), dataset.question.target
    mean, weight = float(np.average(dataset.y, weights=dataset.weights)), dataset.question.weight
    if dataset.task == "regression":
        low, middle, high = (number(value) for value in np.quantile(dataset.y, (0, 0.5, 1)))
        centre = f"a mean of {number(mean)} when weighted by {weight}" if weight else f"half at {middle} or less"
        return f"Over {rows:,} {unit}, {target} runs from {low} to {high}, with {centre}."
    positives = int(dataset.y.sum())
    if weight:
        return f"{positives:,} of {rows:,} {unit} have {dataset.positive_name}: {percent(mean)}, weighted by {weight}."
    odds = f", about 1 in {round(rows / positives):,}" if positives < 0.3 * rows else ""
    return f"{positives:,} of {rows:,} {unit} have {dataset.positive_name}: {percent(positives / rows)}{odds}."


def class_sizes(table: Table, dataset: Dataset) -> pd.Series:
    """The dataset's rows, or their weight, by the value of the target, commonest first."""
    labels = table.frame[dataset.question.target].iloc[dataset.rows]
    weights = pd.Series(1 if dataset.weights is None else dataset.weights, index=labels.index)
    sizes = weights.groupby(labels, observed=True, dropna=False).sum().sort_values(ascending=False, kind="stable")
    return sizes.set_axis([BLANK if pd.isna(label) else label_text(label) for label in sizes.index])


def class_figure(counts: pd.Series, positive: Collection[str]) -> go.Figure:
    """A bar for each value of the target. `counts` has the commonest first; positive values are always shown."""
    ranked = sorted(counts.index, key=lambda label: label not in positive)
    shown = ranked if len(ranked) <= _MOST_BARS else ranked[: _MOST_BARS - 1]
    bars = [(inert(label, 24), counts[label], POSITIVE if label in positive else NEGATIVE) for label in shown]
    if rest := ranked[len(shown) :]:
        bars.append((count(len(rest), "other value"), counts[rest].sum(), GUIDE))
    labels, sizes, colours = zip(*bars, strict=True)
    figure = new_figure(height=max(120, 32 * len(bars) + 24), margin={"t": 4, "b": 4}, bargap=0.3)
    figure.add_bar(
        x=sizes,
        y=list(range(len(bars))),
        orientation="h",
        marker={"color": colours, "cornerradius": 3},
        text=[f"{number(size, 3)} ({percent(size / counts.sum())})" for size in sizes],
        textposition="outside",
        textfont={"size": 14},
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure.update_xaxes(visible=False, range=(0, max(sizes) * 1.4), fixedrange=True)
    return figure.update_yaxes(row_labels(labels), fixedrange=True, tickfont_size=14)


def amount_figure(name: str, values: Floats, event: Floats | None) -> go.Figure:
    """A histogram of a numeric target, with the rows that count as the event in their own colour."""
    edges = np.histogram_bin_edges(values, int(np.clip(np.sqrt(len(values)) * 2, 10, 60)))
    figure = new_figure(name, "Rows", height=190, barmode="stack", bargap=0.05, showlegend=False, margin={"t": 4})
    layers = [(values, NEGATIVE)]
    if event is not None:
        layers = [(values[event == 0], NEGATIVE), (values[event == 1], POSITIVE)]
    for part, colour in layers:
        figure.add_bar(
            x=edges[:-1] / 2 + edges[1:] / 2,
            y=np.histogram(part, edges)[0],
            marker_color=colour,
            hovertemplate="%{y:,} rows near %{x:,.4~r}<extra></extra>",
        )
    return figure


def column_overview(table: Table) -> pd.DataFrame:
    """For each column: its kind, its missing cells, its values in a few words, and bar heights for their spread."""
    step = max(len(table.frame) // _SAMPLE_ROWS, 1)
    rows = [
        (column.name, column.kind, column.missing, *_describe(column, values, values.iloc[::step].dropna()))
        for column, (_, values) in zip(table.columns, table.frame.items(), strict=True)
    ]
    return pd.DataFrame(rows, columns=["name", "kind", "missing", "values", "spread"])


def _describe(column: Column, values: pd.Series, drawn: pd.Series) -> tuple[str, list[int]]:
    if drawn.empty:
        drawn = values.dropna()
    if drawn.empty:
        return "", []
    if column.kind == "text":
        return f"such as {shorten(drawn.iloc[0], 40)}", []
    if column.kind == "category":
        counts, levels = drawn.value_counts(), len(values.cat.categories)
        names = ", ".join(shorten(level, 18) for level in counts.index[:3])
        return names if levels <= 3 else f"{levels:,} values: {names}, …", [
            *counts.iloc[:_SPARK_BARS],
            *[0] * (_SPARK_BARS - len(counts)),
        ]
    low, high = values.min(), values.max()
    if column.kind == "date":
        words, drawn = f"{low:%Y-%m-%d} to {high:%Y-%m-%d}", drawn.astype("int64")
    else:
        words = f"{number(low)} to {number(high)} {column.unit or ''}".strip() if low < high else number(low)
    # Scaled by hand, since numpy refuses to cut a range that is too narrow or too wide for floats.
    halves = drawn.to_numpy(dtype=float) / 2
    places = (halves - halves.min()) / (np.ptp(halves) or 1)
    return words, np.histogram(places, _SPARK_BARS, (0, 1))[0].tolist()


def split_overview(dataset: Dataset) -> pd.DataFrame:
    """The size and the outcome of each part of the split."""
    parts = {"Training": dataset.train, "Reserved for guarantees": dataset.reserved, "Test": dataset.test}
    if dataset.is_cross_validated:
        folded = f"Trained on, and tested in {len(dataset.outer_folds)} folds"
        parts = {folded: dataset.test, "Reserved for guarantees": dataset.reserved}
    lines = []
    for name, rows in parts.items():
        if not len(rows):
            continue
        y, line = dataset.y[rows], {"Part": name, "Rows": f"{len(rows):,}"}
        if dataset.task == "classification":
            line["Positive"] = f"{int(y.sum()):,} ({percent(y.mean())})"
        else:
            line["Mean"] = number(y.mean())
        if dataset.weights is not None:
            mean = float(np.average(y, weights=dataset.weights[rows]))
            line["Weighted"] = percent(mean) if dataset.task == "classification" else number(mean)
        if dataset.groups is not None:
            line["Independent groups"] = f"{np.count_nonzero(np.bincount(dataset.groups[rows])):,}"
        lines.append(line)
    return pd.DataFrame(lines)
