"""Where a model fails, at the threshold in force."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.inspection.weak_spots import WeakSpot, weak_spots
from engine.training.result import Result
from engine.wording import count, exact
from pages.common.text import plain

from . import row_list

_PLURALS = {"miss": "misses", "false alarm": "false alarms", "large error": "large errors"}


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    spots = weak_spots(result, threshold).spots
    at = "" if threshold is None else f" at the threshold {exact(threshold)}"
    if spots:
        st.markdown(f"{plain(result.name)} has **{count(len(spots), 'weak spot')}**{at}.")
    else:
        st.markdown(f"**No pocket of errors was confirmed**{at}. With few errors, one could still go unseen.")
    for place, spot in enumerate(spots):
        with st.container(border=True):
            _spot(analysis, result, spot, f"spot-{result.key}-{threshold}-{place}")
    sought, confirmed = "validation rows", "the test rows"
    if result.dataset.is_cross_validated or "validation" not in analysis.evaluation.sets:
        sought, confirmed = "half of the rows", "the other rows"
    st.caption(
        f"A pocket is sought on {sought}, and named only if {confirmed} bear it out: the figures are theirs. "
        "It says where errors fall, not that they can be avoided."
    )


def _spot(analysis: Analysis, result: Result, spot: WeakSpot, key: str) -> None:
    st.markdown(f"**{plain(spot.sentence)}**")
    errors = count(len(spot.errors), spot.kind, _PLURALS[spot.kind])
    weighted = "" if result.dataset.weights is None else " The shares go by weight."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"That is {errors} among {count(len(spot.rows), 'such row')}.{weighted}", width="stretch")
        is_listed = st.toggle(f"List the {_PLURALS[spot.kind]}", key=key)
    if not all(limit in spot.sentence for limit in spot.limits):
        st.expander("List every value").markdown("\n".join(f"- {plain(limit)}" for limit in spot.limits))
    if is_listed:
        named = [name for name in result.dataset.columns if any(name in limit for limit in spot.limits)]
        row_list.of_table(analysis, result, result.dataset.rows[spot.errors], f"{key}-row", named)
