"""Picking one of PRIM's boxes, and drawing it as limits and over a scatter."""

from collections.abc import Sequence

import streamlit as st

from engine.models.rules import Condition
from engine.models.schema import MOST_LEVELS
from engine.views import prim as figures
from engine.views.prim_counts import BoxCounts
from engine.views.prim_map import map_figure, telling_columns
from pages.common import charts
from pages.common.text import plain


def pick(counts: BoxCounts, boxes: int) -> int:
    """The choice is kept across tabs and refits, as far as the box still exists."""
    last = min(st.session_state.get("prim-box", 0), boxes - 1)
    key = f"prim-box-{counts.result.key}-{boxes}"

    def keep() -> None:
        st.session_state["prim-box"] = st.session_state[key]

    st.session_state[key] = last
    st.pills(
        "Box",
        range(boxes),
        format_func=lambda place: counts.names[place] if place < len(counts.model.boxes_) else "Tried, not kept",
        required=True,
        key=key,
        on_change=keep,
        label_visibility="collapsed",
    )
    return last


def draw(counts: BoxCounts, place: int, box: Sequence[Condition], others: dict[str, tuple[Condition, ...]]) -> None:
    limits, scatter = st.columns([2, 3], gap="large")
    with limits:
        st.markdown("**Its limits**")
        charts.show(figures.limits_figure(counts, box), "The share of each column's range that the box admits")
        st.caption(
            "Each bar runs from the column's lowest value to its highest, and shows the rows that a limit admits."
            + " Rows where it is missing come last, hatched." * any(counts.gaps[limit.feature] for limit in box)
        )
        if (whole := counts.limits(box, MOST_LEVELS)) != counts.limits(box, 5):
            st.expander("List every value").markdown("\n".join(f"- {plain(limit)}" for limit in whole))
    # The fitted box orders the columns, so that they stay put while steps are tried.
    model = counts.model
    usual = model.boxes_[place] if place < len(model.boxes_) else model.trajectories_[place].peels
    names = {model.schema_.names[column]: column for column in telling_columns(counts, usual)}
    if len(names) < 2:
        return
    with scatter:
        key = f"{counts.result.key}-{place}"
        with st.container(horizontal=True, vertical_alignment="bottom"):
            across = st.selectbox("Across", list(names), key=f"prim-across-{key}")
            up = st.selectbox("Up", [name for name in names if name != across], key=f"prim-up-{key}")
            show_all = others and st.toggle("Other boxes", key="prim-others")
        figure = map_figure(counts, (names[across], names[up]), place, box, others if show_all else {})
        charts.show(figure, "The box over a scatter of two columns")
        drawn = "Training rows" if len(counts.dots[1]) == len(counts.result.fitted_rows) else "A draw of training rows"
        if counts.is_classification and drawn != "Training rows":
            drawn += " that favours the rare class"
        st.caption(
            f"{drawn}; solid dots are the box's own. A faint dot inside the outline fails a limit on another "
            "column, or belongs to an earlier box."
        )
