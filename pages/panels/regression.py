"""What stands in for the threshold tools when a number is predicted."""

import streamlit as st

from engine.analysis.state import Analysis
from engine.analysis.tables import point_figures
from engine.analysis.thresholds import best_result
from engine.evaluation.comparison import MEASURES
from engine.views.regression import predicted_figure, residual_figure
from engine.wording import count, number
from pages.common import charts, controls
from pages.common.text import model_label, plain


def show(analysis: Analysis) -> None:
    results, target = analysis.results(), analysis.require_dataset().question.target
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(plain(f"Predicting {target}"), width="stretch")
        part = controls.row_set(analysis)
    best = best_result(results)
    miss = number(point_figures(best, part)["mae"], 3)
    rows = count(len(best.rows(part)), analysis.unit, analysis.unit)
    st.markdown(
        f"#### {plain(f'{best.name} does best in validation. On these {rows} it is off by {miss} on average.')}"
    )
    with st.grid(min_column_width=300, border=True):
        for result in results:
            with st.container(gap="xsmall"):
                st.markdown(model_label(result.name, result.colour))
                for column, (key, value) in zip(st.columns(3), point_figures(result, part).items(), strict=True):
                    column.metric(MEASURES[key].title, number(value, 3), help=MEASURES[key].help)
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Predicted against actual**")
        charts.show(predicted_figure(results, part), "Predicted against actual values")
    with right:
        st.markdown("**What is left over (residuals)**")
        charts.show(residual_figure(results, part), "Residuals against predicted values")
    with st.container(horizontal=True):
        st.page_link("pages/explain.py", label="See the trees and fitted surfaces", icon=":material/account_tree:")
        st.page_link("pages/data.py", label="Cut the number into a rare event, for thresholds", icon=":material/table:")
