"""PRIM's boxes: all together, one at a time over a scatter, and the peeling on which another size can be picked."""

from collections.abc import Sequence

import streamlit as st

from engine.analysis.result import Result
from engine.analysis.state import Analysis
from engine.models.prim.trajectory import Trajectory
from engine.models.rules import Condition
from engine.views import prim as figures
from engine.views.prim_census import BoxCensus
from engine.views.prim_map import map_figure, telling_columns
from engine.wording import count, exact, percent
from pages.common import charts
from pages.common.text import plain

MOST_CELLS = 50_000


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    census = BoxCensus(result, threshold)
    views = {"All boxes": _all_boxes, "One box": _one_box, "Peeling": _peeling}
    for tab, view in zip(st.tabs(list(views), key="prim-tab", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab, st.spinner("Counting the rows in each box"):
                view(analysis, census)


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
    place = _pick_box(census, len(boxes))
    words = plain(census.sentence(place))
    if census.threshold is not None:
        verdict = "flags" if census.flagged[place] else "does not flag"
        words += f" The threshold {exact(census.threshold)} **{verdict}** these rows."
    st.markdown(words)
    _draw_box(census, place, boxes.pop(census.names[place]), boxes)
    _rows(analysis, census, place)


def _pick_box(census: BoxCensus, boxes: int) -> int:
    """The choice is kept across tabs and refits, as far as the box still exists."""
    last = min(st.session_state.get("prim-box", 0), boxes - 1)
    key = f"prim-box-{census.result.key}-{boxes}"

    def keep() -> None:
        st.session_state["prim-box"] = st.session_state[key]

    st.session_state[key] = last
    st.pills(
        "Box",
        range(boxes),
        format_func=lambda place: census.names[place] if place < len(census.model.boxes_) else "Tried, not kept",
        required=True,
        key=key,
        on_change=keep,
        label_visibility="collapsed",
    )
    return last


def _draw_box(
    census: BoxCensus, place: int, box: Sequence[Condition], others: dict[str, tuple[Condition, ...]]
) -> None:
    limits, scatter = st.columns([2, 3], gap="large")
    with limits:
        st.markdown("**Its limits**")
        charts.show(figures.limits_figure(census, box), "The share of each column's range that the box admits")
        st.caption(
            "Each bar runs from the column's lowest value to its highest, and shows the rows that a limit admits."
        )
    # The fitted box orders the columns, so that they stay put while steps are tried.
    model = census.model
    usual = model.boxes_[place] if place < len(model.boxes_) else model.trajectories_[place].peels
    names = {model.schema_.names[column]: column for column in telling_columns(census, usual)}
    if len(names) < 2:
        return
    with scatter:
        key = f"{census.result.key}-{place}"
        with st.container(horizontal=True, vertical_alignment="bottom"):
            across = st.selectbox("Across", list(names), key=f"prim-across-{key}")
            up = st.selectbox("Up", [name for name in names if name != across], key=f"prim-up-{key}")
            show_all = others and st.toggle("Other boxes", key="prim-others")
        figure = map_figure(census, (names[across], names[up]), place, box, others if show_all else {})
        charts.show(figure, "The box over a scatter of two columns")
        drawn = "Training rows" if len(census.dots[1]) == len(census.result.fitted_rows) else "A draw of training rows"
        if census.is_classification and drawn != "Training rows":
            drawn += " that favours the rare class"
        st.caption(
            f"{drawn}; solid dots are the box's own. A faint dot inside the outline fails a limit on another "
            "column, or belongs to an earlier box."
        )


def _rows(analysis: Analysis, census: BoxCensus, place: int) -> None:
    assert analysis.table is not None
    frame, dataset = analysis.table.frame, census.result.dataset
    parts = {"Training rows": census.result.fitted_rows, "Test rows": dataset.test}
    part = st.segmented_control("The rows in this box", list(parts), default="Training rows", required=True)
    rows = dataset.rows[census.rows_in(place, parts[part or "Training rows"])]
    shown = frame.iloc[rows[: max(MOST_CELLS // frame.shape[1], 20)]]
    limited = [census.model.schema_.names[condition.feature] for condition in census.model.boxes_[place]]
    order = [name for name in dict.fromkeys([dataset.question.target, *limited, *frame]) if name in frame]
    st.dataframe(shown, hide_index=True, height=280, column_order=order)
    if len(shown) < len(rows):
        st.caption(f"These are the first {len(shown):,} of {len(rows):,}.")


def _peeling(analysis: Analysis, census: BoxCensus) -> None:
    place = _pick_box(census, len(census.model.trajectories_))
    trajectory = census.model.trajectories_[place]
    steps = int((trajectory.rows > 0).sum()) - 1
    if steps == 0:
        st.info("Nothing can be peeled from the rows that are left: they are too few, or all alike.")
        return
    slider, chart = (f"prim-{name}-{census.result.key}-{place}" for name in ("step", "curve"))
    st.session_state.setdefault(slider, trajectory.chosen or steps)

    def follow_click() -> None:
        for point in st.session_state[chart].selection.points[:1]:
            st.session_state[slider] = min(max(point["point_index"], 1), steps)

    plot, controls = st.columns([5, 2], gap="large")
    with controls:
        st.markdown("Each step trims a slice off the box. Cross-validation shows how far that really helps.")
        step = st.slider("Step", 1, steps, key=slider, help="Or click a point on a curve.") if steps > 1 else 1
        st.markdown(_describe_step(census, trajectory, step))
        _adoption(analysis, census, place, step)
        by_coverage = trajectory.coverage is not None and st.toggle(
            "Size by cases caught", help="Draws the curves against coverage instead of support."
        )
    with plot:
        figure = figures.trajectory_figure(census, trajectory, step, by_coverage)
        charts.show(figure, "The peeling trajectory", key=chart, on_select=follow_click, selection_mode="points")
    _draw_box(census, place, trajectory.conditions(step), {})


def _describe_step(census: BoxCensus, trajectory: Trajectory, step: int) -> str:
    """Test rows are left out, since a step may be chosen by what this says."""
    words = f"**{count(int(trajectory.rows[step]), 'row')}** ({percent(trajectory.support[step])} of all). "
    words += f"{plain(census.measure)}: **{census.figure(trajectory.mean[step])}**"
    if trajectory.held_out is not None:
        words += f", or **{census.figure(trajectory.held_out[step])}** cross-validated"
    return f"{words}."


def _adoption(analysis: Analysis, census: BoxCensus, place: int, step: int) -> None:
    model = census.model
    conditions = model.trajectories_[place].conditions(step)
    in_use = place < len(model.boxes_) and set(conditions) == set(model.boxes_[place])
    note = "Refits the model with this box just as it is drawn. Later boxes are sought anew."
    if st.button(f"Use this as box {place + 1}", type="primary", disabled=in_use, help=note):
        analysis.adopt(census.result, **model.adoption(place, step))
        st.rerun()
    if any(model.box_sizes) and st.button("Choose every box automatically", type="tertiary"):
        analysis.adopt(census.result, box_sizes=[])
        st.rerun()
    if step == model.trajectories_[place].chosen and not in_use:
        st.caption("The model's box is this step, widened by pasting or by dropping limits that add nothing.")
