"""Colours, layout and escaping shared by every figure. They suit both the light and the dark theme."""

import html
import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import plotly.graph_objects as go

from ..palette import MODEL_COLOURS
from ..wording import shorten, shorten_apart

POSITIVE = "#D55E00"
NEGATIVE = "#4f8fc0"
GUIDE = "#8a919c"
SCORE_SCALE = ((0.0, "#eef3f8"), (0.5, "#f3b47c"), (1.0, "#b84400"))
# What fits across a tablet.
_LETTERS_ACROSS = 96

PLOTLY_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "responsive": True,
    "modeBarButtonsToRemove": ["toImage", "lasso2d", "select2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
}


class Picture(NamedTuple):
    caption: str
    figure: go.Figure


def inert(text: object, most: int | None = None) -> str:
    """The user's text as Plotly must be given it to show it as typed, shortened to `most` characters."""
    shown = str(text) if most is None else shorten(str(text), most)
    return html.escape(shown, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def labels_apart(texts: Iterable[object], most: int) -> list[str]:
    """Inert, shortened labels that stand side by side, and so must not read alike."""
    return [inert(text) for text in shorten_apart(list(map(str, texts)), most)]


def wrapped(text: str, width: int, lines: int = 6) -> str:
    """The user's text as an inert label of at most `lines` lines. A limit stays on the line of its sign."""
    text = re.sub("([<>≤]) ", "\\1\u00a0", text)
    return "<br>".join(map(inert, textwrap.wrap(text, width, max_lines=lines, placeholder=" …")))


def new_figure(x_title: str = "", y_title: str = "", height: int = 360, **layout: Any) -> go.Figure:
    """An empty figure in the house style. Titles are escaped here; headings belong to the page."""
    figure = go.Figure(
        layout={
            "template": {"layout": {"colorway": MODEL_COLOURS}},
            "height": height,
            "margin": {"l": 10, "r": 30, "t": 16, "b": 10},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            # Down the right margin, where it covers no legend or title.
            "modebar": {"orientation": "v", "bgcolor": "rgba(0,0,0,0)", "color": GUIDE, "activecolor": NEGATIVE},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "xaxis": _axis(x_title),
            "yaxis": _axis(y_title),
        }
    )
    return figure.update_layout(**layout) if layout else figure


def new_panels(titles: Sequence[str], columns: int, panel_height: int) -> go.Figure:
    """A grid of small charts in the house style, one for each title."""
    columns = min(columns, len(titles))
    rows = math.ceil(len(titles) / columns)
    width = _LETTERS_ACROSS // columns
    headings = [wrapped(title, width, 2) for title in shorten_apart(titles, 2 * width - 8)]
    second_line = 16 * any("<br>" in heading for heading in headings)
    height = rows * (panel_height + 40 + second_line)
    figure = new_figure(height=height, margin={"t": 32 + second_line})
    figure.set_subplots(rows, columns, horizontal_spacing=0.12 / columns, vertical_spacing=(75 + second_line) / height)
    for position, heading in enumerate(headings):
        where = {"row": position // columns + 1, "col": position % columns + 1}
        place = {"x": 0.5, "y": 1, "xref": "x domain", "yref": "y domain", "yanchor": "bottom"}
        figure.add_annotation(text=heading, showarrow=False, exclude_empty_subplots=False, **place, **where)
    return figure.update_xaxes(_axis("")).update_yaxes(_axis(""))


def row_labels(labels: Sequence[str]) -> dict[str, Any]:
    """A y axis for one bar or dot to a line, from the top down. The labels are inert already."""
    ticks = {"tickvals": list(range(len(labels))), "ticktext": list(labels)}
    return {"range": [len(labels) - 0.5, -0.5], "showgrid": False, **ticks}


def _axis(title: str) -> dict[str, Any]:
    return {
        "title": {"text": inert(title, 60)},
        "automargin": True,
        "zeroline": False,
        "gridcolor": "rgba(128,128,128,0.18)",
    }
