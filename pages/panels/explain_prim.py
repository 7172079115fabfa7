"""PRIM's boxes: all together, one at a time over a scatter, and the peeling on which another size can be picked."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.views import prim as figures
from engine.views.prim_counts import BoxCounts
from engine.wording import count, exact
from pages.common import charts, tabs
from pages.common.text import plain

from . import prim_box, prim_peeling, region_rows


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    counts = BoxCounts(result, threshold)
    views = {"All boxes": _all_boxes, "One box": _one_box, "Peeling": prim_peeling.show}
    tabs.show(views, "prim-tab", analysis, counts)


def _has_boxes(counts: BoxCounts) -> bool:
    if not counts.model.boxes_:
        st.info("No box did better than chance, so every row gets the same score. **Peeling** shows what was tried.")
    return bool(counts.model.boxes_)


def _all_boxes(analysis: Analysis, counts: BoxCounts) -> None:
    if not _has_boxes(counts):
        return
    boxes = len(counts.model.boxes_)
    words = f"PRIM found **{count(boxes, 'box', 'boxes')}**. The first box that a row fits gives it its score."
    if counts.threshold is not None:
        rest = ", and the rest" if counts.flagged[-1] else ""
        words += (
            f" The threshold {exact(counts.threshold)} flags **{counts.flagged[:-1].sum() or 'none'}** of them{rest}."
        )
    st.markdown(words)
    charts.show(figures.outcomes_figure(counts), "Outcome in each box, on training and test rows")
    table = counts.table()
    st.table(
        table.assign(Rule=table["Rule"].map(plain)).rename(index=lambda name: name.replace(" ", "\u00a0")),
        border="horizontal",
    )


def _one_box(analysis: Analysis, counts: BoxCounts) -> None:
    if not _has_boxes(counts):
        return
    boxes = dict(zip(counts.names, counts.model.boxes_, strict=False))
    place = prim_box.pick(counts, len(boxes))
    words = plain(counts.sentence(place))
    if counts.threshold is not None:
        verdict = "flags" if counts.flagged[place] else "does not flag"
        words += f" The threshold {exact(counts.threshold)} **{verdict}** these rows."
    st.markdown(words)
    prim_box.draw(counts, place, boxes.pop(counts.names[place]), boxes)
    limited = [counts.model.schema_.names[condition.feature] for condition in counts.model.boxes_[place]]
    region_rows.show(analysis, counts.result, lambda rows: counts.rows_in(place, rows), limited)
