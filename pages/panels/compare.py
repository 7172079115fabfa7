"""The Compare page's leaderboard, side-by-side matrices and reliability curves."""

import streamlit as st

from engine.evaluation import tables
from engine.evaluation.comparison import MEASURES, TASK_MEASURES
from engine.evaluation.evaluation import Evaluation
from engine.evaluation.verdict import judge
from engine.views.comparison import intervals_figure, matrix_html, reliability_figure
from engine.wording import exact, listing, percent
from pages.common import charts
from pages.common.text import model_label, plain


def ranking(evaluation: Evaluation, part: str) -> None:
    with st.spinner("Working out the intervals"):
        performances = tables.performances(evaluation, part)
    measures = TASK_MEASURES[evaluation.task]
    titles = {key: MEASURES[key].title for key in measures}
    picked = st.pills("Judge by", measures, default=measures[0], required=True, format_func=titles.__getitem__)
    verdict = judge(performances, measure := picked or measures[0])
    st.markdown(f"#### {plain(verdict.sentence)}")
    help_by_title = {measure.title: st.column_config.TextColumn(help=measure.help) for measure in MEASURES.values()}
    st.dataframe(tables.leaderboard(evaluation, part), hide_index=True, column_config=help_by_title, height="content")
    grouped = ", counting each group of rows as one case" * (evaluation.sets[part].groups is not None)
    st.caption(f"95% intervals on {evaluation.sets[part].title}{grouped}.")
    if verdict.leader is None:
        return
    colours = _colours(evaluation)
    estimates = {name: performances[name].estimate(measure) for name in (verdict.leader, *verdict.leads)}
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Each model on its own**")
        charts.show(intervals_figure(estimates, colours, titles[measure]), "Each model with its interval")
    if verdict.leads:
        with right:
            st.markdown(f"**How far {plain(verdict.leader)} is ahead of each**")
            figure = intervals_figure(verdict.leads, colours, f"Lead in {titles[measure]}", marks_zero=True)
            charts.show(figure, "The leader's paired differences")
            st.caption("A line that crosses zero is too close to call. The lines allow for comparing several models.")


def equal_terms(evaluation: Evaluation, part: str) -> None:
    subject, models = evaluation.subject, evaluation.models
    with st.container(horizontal=True, vertical_alignment="bottom"):
        terms = ["The same recall", "The same number of alerts"]
        if st.segmented_control("Give every model", terms, default=terms[0], required=True) == terms[0]:
            rule = f"recall:{st.number_input('Recall, %', 1, 100, 80, 5, width=160) / 100}"
        else:
            rows = len(evaluation.scored(models[0], part).actual)
            rule = f"alerts:{st.number_input('Alerts', 1, rows, max(rows // 10, 1), 10, width=160)}"
    with st.grid(min_column_width=330, border=True):
        for model in models:
            threshold, matrix = tables.matrix_at(evaluation, model, part, rule)
            with st.container(gap="xsmall"):
                st.markdown(model_label(model.name, model.colour))
                st.html(matrix_html(matrix, subject.positive_name, subject.negative_name))
                rates = f"Recall {percent(matrix.recall)} · precision {percent(matrix.precision)}"
                st.caption(f"{rates} · scores above {exact(threshold)}")
    st.caption(
        f"Each threshold is read off the {evaluation.sets[part].title} themselves, to compare like with like; "
        "choose one for use on the Thresholds page. Tied scores can keep a model from landing exactly on the figure."
    )


def calibration(evaluation: Evaluation, part: str) -> None:
    subject, models = evaluation.subject, evaluation.models
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = [model.name for model in models]
        shown = st.multiselect("Models", names, names[:4], width=640)
        raw = any(model.is_calibrated for model in models) and st.toggle("Raw scores, before any correction")
    chosen = [model for model in models if model.name in shown]
    usable = [model for model in chosen if evaluation.scored(model, part, raw).is_probability]
    if others := [model.name for model in chosen if model not in usable]:
        st.info(plain(f"The scores of {listing(others)} are not probabilities. Calibrate them on the Models page."))
    if usable:
        curves = {model.name: tables.reliability_of(evaluation, model, part, raw) for model in usable}
        charts.show(reliability_figure(curves, _colours(evaluation), subject.positive_name), "Reliability curves")
        st.caption(
            "Rows are binned by score (a reliability curve). On the dashed line, a score of 10% means that 10% of "
            "such rows are positive. Below it the model overstates the risk. Bars are 95% intervals."
        )


def _colours(evaluation: Evaluation) -> dict[str, str]:
    return {model.name: model.colour for model in evaluation.models}
