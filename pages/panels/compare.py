"""The Compare page's leaderboard, side-by-side matrices and score bands."""

from dataclasses import replace

import streamlit as st

from engine.analysis.session import Analysis
from engine.data.dataset import UNSEEN_ROWS
from engine.evaluation import tables
from engine.evaluation.evaluation import Evaluation
from engine.evaluation.ranking import measures_of, verdict_of
from engine.evaluation.ranking import performances as performances_of
from engine.evaluation.thresholds import best_model, chosen_model, expectation_of
from engine.views.comparison import intervals_figure, matrix_html
from engine.wording import exact, number, percent
from pages.common import charts, controls
from pages.common.text import model_label, plain


def ranking(analysis: Analysis, evaluation: Evaluation, part: str) -> None:
    with st.spinner("Working out the intervals"):
        performances = performances_of(evaluation, part)
    measures, described = measures_of(evaluation), next(iter(performances.values())).measures
    titles = {key: described[key].title for key in measures}
    picked = st.pills("Judge by", measures, default=measures[0], required=True, format_func=titles.__getitem__)
    verdict = verdict_of(evaluation, part, measure := picked or measures[0])
    st.markdown(f"#### {plain(verdict.sentence)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        _ask_for_unseen_rows(analysis) if verdict.awaits_unseen_rows else _recommendation(analysis, evaluation)
    board = tables.leaderboard(evaluation, part)
    seconds = (evaluation.model(name).seconds for name in board["Model"])
    board["Fit time"] = ["imported" if each is None else f"{number(each, 2)} s" for each in seconds]
    help_by_title = {each.title: st.column_config.TextColumn(help=each.help) for each in described.values()}
    st.dataframe(board, hide_index=True, column_config=help_by_title, height="content")
    grouped = ", counting each group of rows as one case" * (evaluation.sets[part].groups is not None)
    st.caption(f"95% intervals on {plain(evaluation.sets[part].title)}{grouped}.")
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


def equal_terms(_: Analysis, evaluation: Evaluation, part: str) -> None:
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


def bands(analysis: Analysis, evaluation: Evaluation, part: str) -> None:
    answer = st.container()
    model = evaluation.model(controls.model(analysis, analysis.results(), chosen_model(evaluation).name, "bands").name)
    answer.markdown(f"#### {plain(tables.bands_sentence(evaluation, model, part))}")
    st.dataframe(tables.bands(evaluation, model, part), hide_index=True, height="content")
    st.caption(
        "Rows in about equal parts, from the highest scores down. Lift is the rate over the base rate. KS is the "
        "widest gap between the shares of positives and of negatives that a threshold flags. Gini is 2 × AUC − 1."
    )


def _ask_for_unseen_rows(analysis: Analysis) -> None:
    none_of_them, some = UNSEEN_ROWS
    st.button(none_of_them.label, on_click=analysis.ask, kwargs=dict(none_of_them.changes))
    st.page_link("pages/data.py", label=f"{some.label}, under Test split", icon=":material/table:")


def _recommendation(analysis: Analysis, evaluation: Evaluation) -> None:
    """The rows shown may have another leader: choosing by them would spoil them as a test."""
    chosen, best = chosen_model(evaluation), best_model(evaluation)
    words = []
    if evaluation.task == "classification" and (expectation := expectation_of(evaluation, chosen)):
        words.append(f"{chosen.name} is in use. {expectation.sentence}")
    if len(evaluation.models) > 1:
        words.append(f"{best.name} is recommended, as the best on {evaluation.sets[evaluation.roles.choosing].title}.")
    st.markdown(plain(" ".join(words)), width="content")
    if best is not chosen and st.button(plain(f"Use {best.name} in place of {chosen.name}"), f"use-{best.key}"):
        analysis.decide(lambda decisions: replace(decisions, model=best.name))
        st.rerun()


def _colours(evaluation: Evaluation) -> dict[str, str]:
    return {model.name: model.colour for model in evaluation.models}
