"""The Models page's list: adding variants, and how each one's fit is going."""

from functools import partial
from typing import Any

import streamlit as st

from engine.analysis.state import Analysis
from engine.analysis.tables import point_figures
from engine.evaluation.comparison import MEASURES, TASK_MEASURES
from engine.models.registry import MAIN_MODELS, MODEL_KEYS, model_spec
from engine.palette import model_colour
from engine.training.description import describe
from engine.training.result import Result
from engine.training.sampling import METHODS, Sampling
from engine.training.variant import Variant
from engine.views.fitting import live_curves_figure
from engine.wording import number
from pages.common import charts, progress
from pages.common.text import model_label, plain

EDITOR_TAB = "editor-tab"


def selected(analysis: Analysis) -> Variant | None:
    variants = analysis.lineup.variants
    name = st.session_state.get(f"editing-{analysis.id}")
    return next((variant for variant in variants if variant.name == name), variants[0] if variants else None)


def select(analysis: Analysis, name: str) -> None:
    st.session_state[f"editing-{analysis.id}"] = name


def add(analysis: Analysis, variant: Variant) -> None:
    """Fit it, and open it in the form."""
    added = analysis.lineup.add(variant)
    select(analysis, added.name)
    analysis.fit([added])


def _add_default(analysis: Analysis, variant: Variant) -> None:
    add(analysis, variant)
    st.session_state[EDITOR_TAB] = "Settings"


def _add_many(analysis: Analysis, variants: list[Variant]) -> None:
    for variant in variants:
        analysis.fit([analysis.lineup.add(variant)])


def next_step(analysis: Analysis, busy: tuple[str, ...]) -> None:
    """Above the list, where it stays in view however many models there are."""
    if len(busy) > 1:
        st.caption(f"Fitting {len(busy)} models", width="content")
        st.button("Cancel all", on_click=analysis.lineup.cancel)
    label = "Explore thresholds" if analysis.require_dataset().task == "classification" else "See the predictions"
    arrow: dict[str, Any] = {"icon": ":material/arrow_forward:", "icon_position": "right"}
    if st.button(label, "see-results", type="primary", disabled=not analysis.results(), **arrow):
        st.switch_page("pages/thresholds.py")


def adders(analysis: Analysis) -> None:
    dataset = analysis.require_dataset()
    if not dataset.columns:
        return
    fitted_here = [variant for variant in analysis.lineup.variants if not variant.is_imported]
    lacking = [key for key in MAIN_MODELS if all(variant.model != key for variant in fitted_here)]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for spec in map(model_spec, MODEL_KEYS):
            adds = partial(_add_default, analysis, Variant(spec.title, spec.key))
            st.button(spec.title, f"add-{spec.key}", spec.summary, adds, icon=":material/add:", size="small")
        st.space("stretch")
        missing = [Variant(model_spec(key).title, key) for key in lacking]
        st.button("Fit all six", on_click=_add_many, args=(analysis, missing), disabled=not lacking, size="small")
        if dataset.task == "classification":
            methods = [method for method in METHODS if method != "none"]
            method = st.menu_button(
                "Repeat all with",
                methods,
                format_func=lambda method: METHODS[method][0],
                help="Adds a resampled twin of each model, to set beside it.",
                size="small",
            )
            if method:
                _add_many(analysis, _twins(fitted_here, Sampling(method)))


def _twins(variants: list[Variant], sampling: Sampling) -> list[Variant]:
    names = {variant.name for variant in variants}
    twins = [variant.resampled(sampling) for variant in variants if not variant.sampling.is_active]
    return [twin for twin in twins if twin.name not in names]


def show(analysis: Analysis, busy: tuple[str, ...]) -> None:
    """The page is drawn again once other models than those in `busy` are being fitted."""
    if not analysis.lineup.variants:
        st.info("There are no models yet. Add one above.")
    progress.poll(lambda: progress.busy_with(analysis), lambda: _cards(analysis), expected=busy)


def _cards(analysis: Analysis) -> None:
    results = {result.name: result for result in analysis.results()}
    editing = selected(analysis)
    with st.container(gap="xsmall"):
        for position, variant in enumerate(analysis.lineup.variants):
            key = f"card-{'open-' if variant is editing else ''}{position}"
            with st.container(border=True, key=key, gap=None):
                _card(analysis, variant, results.get(variant.name), position)


def _card(analysis: Analysis, variant: Variant, result: Result | None, position: int) -> None:
    activity = analysis.lineup.activity(variant)
    is_running = activity is not None and activity.is_running
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(model_label(variant.name, model_colour(variant.colour)), width="stretch")
        if is_running:
            st.button("Cancel", f"cancel-{position}", on_click=analysis.lineup.cancel, args=([variant],), size="small")
        elif result is None and st.button("Fit", f"fit-{position}", type="primary", size="small"):
            analysis.fit([variant])
            st.rerun()
        if st.button("Edit", f"edit-{position}", type="tertiary", icon=":material/edit:"):
            select(analysis, variant.name)
            st.rerun()
        if not variant.is_imported and st.button(
            "Remove", f"remove-{position}", type="tertiary", icon=":material/close:"
        ):
            analysis.lineup.remove(variant.name)
            st.rerun()
    settings = describe(variant, analysis.require_dataset().task, result.run.params if result else None)
    st.caption(plain(f"{_figures(result)} · {settings}" if result else settings))
    if activity is None:
        return
    if is_running:
        st.progress(activity.done, "Getting ready" if activity.done == 0 else None)
        if activity.curves:
            charts.show(live_curves_figure(activity.curves), "Loss by epoch, so far", key=f"live-{position}")
    elif activity.problem:
        st.error(plain(activity.problem))
    elif activity.state == "cancelled":
        st.caption("Cancelled.")


def _figures(result: Result) -> str:
    measure = TASK_MEASURES[result.dataset.task][0]
    values = point_figures(result, "validation")
    text = f"{MEASURES[measure].title} {number(values[measure], 3)} on validation rows"
    return text if result.model is None else f"{text} · fitted in {number(result.seconds, 2)} s"
