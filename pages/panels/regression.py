"""What stands in for the threshold tools when a number is predicted."""

import streamlit as st

from engine.evaluation.comparison import MEASURES
from engine.evaluation.evaluation import Evaluation
from engine.evaluation.tables import point_figures
from engine.evaluation.thresholds import best_model
from engine.views.regression import predicted_figure, residual_figure
from engine.wording import number
from pages.common import charts, controls
from pages.common.text import model_label, plain


def show(evaluation: Evaluation) -> None:
    target = evaluation.subject.target
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(plain(f"Predicting {target}"), width="stretch")
        part = controls.row_set(evaluation)
    best = best_model(evaluation)
    miss = number(point_figures(evaluation, best, part)["mae"], 3)
    rows = f"{len(evaluation.scored(best, part).actual):,} {evaluation.subject.unit}"
    st.markdown(
        f"#### {plain(f'{best.name} does best in validation. On these {rows} it is off by {miss} on average.')}"
    )
    with st.grid(min_column_width=300, border=True):
        for model in evaluation.models:
            with st.container(gap="xsmall"):
                st.markdown(model_label(model.name, model.colour))
                for column, (key, value) in zip(
                    st.columns(3), point_figures(evaluation, model, part).items(), strict=True
                ):
                    column.metric(MEASURES[key].title, number(value, 3), help=MEASURES[key].help)
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Predicted against actual**")
        charts.show(predicted_figure(evaluation, part), "Predicted against actual values")
    with right:
        st.markdown("**What is left over (residuals)**")
        charts.show(residual_figure(evaluation, part), "Residuals against predicted values")
    with st.container(horizontal=True):
        st.page_link("pages/explain.py", label="See the trees and fitted surfaces", icon=":material/account_tree:")
        st.page_link("pages/data.py", label="Cut the number into a rare event, for thresholds", icon=":material/table:")
