"""What the linear model learned: a weight for each column."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.views.linear import effects_figure, equation, linear_model
from pages.common import charts, session

from . import coefficients


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    if not len(linear_model(result).coef_):
        st.info("No column varies, so every row gets the same score.")
        return
    coefficients.introduce(result.dataset)
    charts.show(session.cached(("effects", result.key), lambda: effects_figure(result)), "The effect of each column")
    st.caption(
        "The inputs that matter most come first. Orange raises and blue lowers; among three or more values of a "
        "category, each is set against a middling one. This shows how the model behaves, not what causes the outcome."
    )
    note = "This is before the correction to the real base rate." if result.is_corrected else ""
    coefficients.offer_all(result.dataset, lambda: equation(result), note)
