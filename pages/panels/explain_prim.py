"""PRIM's boxes: all together, one at a time over a scatter, and the peeling on which another size can be picked."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.views.prim_cards import box_cards
from engine.views.prim_counts import BoxCounts
from engine.wording import exact
from pages.common import scene, tabs
from pages.common.text import plain

from . import own_pictures, prim_box, prim_peeling, region_rows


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
    result = counts.result
    picked = scene.show(box_cards(result), f"boxes-{result.key}", result, counts.threshold)
    own_pictures.offer_stills(result, counts.threshold)
    if picked is not None and picked in range(len(counts.names)):
        st.dialog(counts.names[picked], width="large")(_box_dialog)(analysis, counts, picked)


def _box_dialog(analysis: Analysis, counts: BoxCounts, place: int) -> None:
    _describe(counts, place)
    _rows(analysis, counts, place)


def _one_box(analysis: Analysis, counts: BoxCounts) -> None:
    if not _has_boxes(counts):
        return
    boxes = dict(zip(counts.names, counts.model.boxes_, strict=False))
    place = prim_box.pick(counts, len(boxes))
    _describe(counts, place)
    prim_box.draw(counts, place, boxes.pop(counts.names[place]), boxes)
    _rows(analysis, counts, place)


def _describe(counts: BoxCounts, place: int) -> None:
    words = plain(counts.sentence(place))
    if counts.threshold is not None:
        verdict = "flags" if counts.flagged[place] else "does not flag"
        words += f" The threshold {exact(counts.threshold)} **{verdict}** these rows."
    st.markdown(words)


def _rows(analysis: Analysis, counts: BoxCounts, place: int) -> None:
    limited = [counts.model.schema_.names[condition.feature] for condition in (*counts.model.boxes_, ())[place]]
    region_rows.show(analysis, counts, lambda rows: counts.rows_in(place, rows), limited)
