"""PRIM's boxes: all together, one at a time over a scatter, and the peeling on which another size can be picked."""

import streamlit as st

from engine.analysis.result import Result
from engine.analysis.state import Analysis
from engine.views import prim as figures
from engine.views.prim_census import BoxCensus
from engine.wording import count, exact
from pages.common import charts, tabs
from pages.common.text import plain

from . import prim_box, prim_peeling, region_rows


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    census = BoxCensus(result, threshold)
    views = {"All boxes": _all_boxes, "One box": _one_box, "Peeling": prim_peeling.show}
    tabs.show(views, "prim-tab", analysis, census)


def _has_boxes(census: BoxCensus) -> bool:
    if not census.model.boxes_:
        st.info("No box did better than chance, so every row gets the same score. **Peeling** shows what was tried.")
    return bool(census.model.boxes_)


def _all_boxes(analysis: Analysis, census: BoxCensus) -> None:
    if not _has_boxes(census):
        return
    boxes = len(census.model.boxes_)
    words = f"PRIM found **{count(boxes, 'box', 'boxes')}**. The first box that a row fits gives it its score."
    if census.threshold is not None:
        rest = ", and the rest" if census.flagged[-1] else ""
        words += (
            f" The threshold {exact(census.threshold)} flags **{census.flagged[:-1].sum() or 'none'}** of them{rest}."
        )
    st.markdown(words)
    charts.show(figures.outcomes_figure(census), "Outcome in each box, on training and test rows")
    table = census.table()
    st.table(
        table.assign(Rule=table["Rule"].map(plain)).rename(index=lambda name: name.replace(" ", "\u00a0")),
        border="horizontal",
    )


def _one_box(analysis: Analysis, census: BoxCensus) -> None:
    if not _has_boxes(census):
        return
    boxes = dict(zip(census.names, census.model.boxes_, strict=False))
    place = prim_box.pick(census, len(boxes))
    words = plain(census.sentence(place))
    if census.threshold is not None:
        verdict = "flags" if census.flagged[place] else "does not flag"
        words += f" The threshold {exact(census.threshold)} **{verdict}** these rows."
    st.markdown(words)
    prim_box.draw(census, place, boxes.pop(census.names[place]), boxes)
    limited = [census.model.schema_.names[condition.feature] for condition in census.model.boxes_[place]]
    region_rows.show(analysis, census.result, lambda rows: census.rows_in(place, rows), limited)
