"""Does resampling help? One action, answered by a sentence and a heat map."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.sampling import METHODS, Sampling
from engine.training.study import Study
from engine.training.variant import Variant
from engine.views.fitting import study_figure
from pages.common import charts, notices, progress
from pages.common.text import plain


def show(analysis: Analysis) -> None:
    variants = analysis.state.unsampled
    if not variants:
        st.info("This needs a model that is fitted here without resampling. Add one on the Models page.")
        return
    activity = analysis.studying
    if activity is not None and activity.is_running:

        def draw() -> None:
            st.progress(activity.done, "Fitting each model under each sampler")
            st.button("Cancel", "cancel-study", on_click=activity.cancel)

        progress.poll(lambda: activity.is_running, draw, expected=True)
        return
    if activity is not None and activity.problem:
        st.error(plain(activity.problem))
    if analysis.state.current_study is not None:
        _answer(analysis, analysis.state.current_study, variants)
    else:
        st.markdown(
            "Resampling makes a model flag more rows, and so does a lower threshold. This fits each model under each "
            "sampler to see whether any of them ranks the rows better than the plain model does."
        )
    _start(analysis, variants)


def _answer(analysis: Analysis, study: Study, variants: dict[str, Variant]) -> None:
    st.markdown(f"#### {plain(study.sentence())}")
    charts.show(study_figure(study), "Average precision of each model under each sampler")
    st.caption(
        "Average precision, which takes in every threshold, by cross-validation on the training rows. Blue is better "
        "than no resampling and orange is worse; ▲ and ▼ mark the differences that are more than luck."
    )
    for problem in study.problems:
        st.caption(plain(problem))
    best = study.best
    if best and best.model in variants and st.button(plain(f"Add {best.model} with {best.sampling.title}")):
        with notices.refusals():
            analysis.add(variants[best.model].resampled(best.sampling))
            st.switch_page("pages/models.py")


def _start(analysis: Analysis, variants: dict[str, Variant]) -> None:
    methods = [method for method in METHODS if method != "none"]
    with st.container(horizontal=True):
        starts = st.button("Find out again" if analysis.state.current_study else "Find out", type="primary")
        with st.popover("Models and samplers"):
            names = st.multiselect("Models", list(variants), list(variants))
            chosen = st.multiselect("Samplers", methods, methods, lambda method: METHODS[method][0])
    if starts and not (names and chosen):
        st.error("Choose at least one model and one sampler.")
    elif starts:
        analysis.start_study({name: variants[name] for name in names}, map(Sampling, chosen))
        st.rerun()
