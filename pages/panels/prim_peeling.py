"""The steps by which a PRIM box was peeled, any of which can be adopted."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.models.prim.trajectory import Trajectory
from engine.views import prim as figures
from engine.views.prim_counts import BoxCounts
from engine.wording import count, percent
from pages.common import charts
from pages.common.controls import adopt
from pages.common.text import plain

from . import prim_box


def show(analysis: Analysis, counts: BoxCounts) -> None:
    place = prim_box.pick(counts, len(counts.model.trajectories_))
    trajectory = counts.model.trajectories_[place]
    steps = int((trajectory.rows > 0).sum()) - 1
    if steps == 0:
        st.info("Nothing can be peeled from the rows that are left: they are too few, or all alike.")
        return
    slider = f"prim-step-{counts.result.key}-{place}"
    st.session_state.setdefault(slider, trajectory.chosen or steps)

    plot, controls = st.columns([5, 2], gap="large")
    with controls:
        st.markdown("Each step trims a slice off the box. Cross-validation shows how far that really helps.")
        step = st.slider("Step", 1, steps, key=slider, help="Or click a point on a curve.") if steps > 1 else 1
        st.markdown(_describe_step(counts, trajectory, step))
        _adoption(analysis, counts, place, step)
        by_coverage = trajectory.coverage is not None and st.toggle(
            "Size by cases caught", help="Draws the curves against coverage instead of support."
        )
    with plot:
        figure = figures.trajectory_figure(counts, place, step, by_coverage)
        charts.show_picker(
            figure, "The peeling trajectory", slider, lambda point: min(max(point["point_index"], 1), steps)
        )
    prim_box.draw(counts, place, trajectory.conditions(step), {})


def _describe_step(counts: BoxCounts, trajectory: Trajectory, step: int) -> str:
    """Test rows are left out, since a step may be chosen by what this says."""
    words = f"**{count(int(trajectory.rows[step]), 'row')}** ({percent(trajectory.support[step])} of all). "
    words += f"{plain(counts.measure)}: **{counts.figure(trajectory.mean[step])}**"
    if trajectory.held_out is not None:
        words += f", or **{counts.figure(trajectory.held_out[step])}** cross-validated"
    return f"{words}."


def _adoption(analysis: Analysis, counts: BoxCounts, place: int, step: int) -> None:
    model = counts.model
    conditions = model.trajectories_[place].conditions(step)
    in_use = place < len(model.boxes_) and set(conditions) == set(model.boxes_[place])
    note = "Refits the model with this box just as it is drawn. Later boxes are sought anew."
    label, params = f"Use this as box {place + 1}", model.adoption(place, step)
    adopt(analysis, counts.result, label, params, type="primary", disabled=in_use, help=note)
    if any(model.box_sizes):
        adopt(
            analysis,
            counts.result,
            "Choose every box automatically",
            {"box_sizes": [], "box_ties": []},
            type="tertiary",
        )
    if step == model.trajectories_[place].chosen and not in_use:
        st.caption("The box in use was made from this step, by pasting and by dropping limits that add nothing.")
