"""The Models page's list: adding variants, and how each one's fit is going."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from engine.analysis.session import Analysis
from engine.analysis.state import AnalysisState
from engine.analysis.undo import Undo
from engine.evaluation.comparison import MEASURES, TASK_MEASURES
from engine.evaluation.evaluation import Evaluation
from engine.evaluation.tables import point_figures
from engine.models.registry import ALL_KEYS, MAIN_MODELS, model_spec
from engine.palette import model_colour
from engine.training.description import describe
from engine.training.sampling import METHODS, Sampling
from engine.training.variant import Variant
from engine.views.fitting import live_curves_figure
from engine.wording import number
from pages.common import charts, notices, progress, session
from pages.common.text import model_label, plain

CARDS_IN_VIEW = 7
EDITOR_TAB = "editor-tab"
# A fit that has not begun is being loaded, or is queued behind others.
_WAITING = {False: "Getting ready", True: "Waiting for its turn"}


@dataclass
class _Places:
    """The ids of the cards in this tab, top to bottom, and the way back for those that were removed here."""

    order: list[str] = field(default_factory=list)
    removed: dict[str, Undo] = field(default_factory=dict)


def selected(analysis: Analysis) -> Variant | None:
    picked = analysis.state.variant(st.session_state.get(f"editing-{analysis.id}", ""))
    return picked or next(iter(analysis.variants), None)


def select(analysis: Analysis, variant: Variant) -> None:
    st.session_state[f"editing-{analysis.id}"] = variant.id


def add(analysis: Analysis, variant: Variant) -> None:
    """Fit it, and open it in the form."""
    added = analysis.add(variant)
    select(analysis, added)
    analysis.fit([added])
    _places().removed.clear()


def _add_default(analysis: Analysis, variant: Variant) -> None:
    with notices.refusals():
        add(analysis, variant)
        st.session_state[EDITOR_TAB] = "Settings"


def _add_many(analysis: Analysis, variants: list[Variant]) -> None:
    with notices.refusals():
        for variant in variants:
            # Another tab may have added it since the button was drawn.
            if all((variant.name, variant.model) != (other.name, other.model) for other in analysis.variants):
                analysis.fit([analysis.add(variant)])


def next_step(analysis: Analysis, busy: tuple[str, ...]) -> None:
    """Above the list, where it stays in view however many models there are."""
    if len(busy) > 1:
        st.caption(f"Fitting {len(busy)} models", width="content")
        st.button(
            "Cancel all", on_click=analysis.cancel, args=([each for each in analysis.variants if each.name in busy],)
        )
    label = "Explore thresholds" if analysis.require_dataset().task == "classification" else "See the predictions"
    arrow: dict[str, Any] = {"icon": ":material/arrow_forward:", "icon_position": "right"}
    if st.button(label, "see-results", type="primary", disabled=not analysis.results(), **arrow):
        st.switch_page("pages/thresholds.py")


def adders(analysis: Analysis) -> None:
    dataset = analysis.require_dataset()
    if not dataset.columns:
        return
    fitted_here = [variant for variant in analysis.variants if variant.is_native]
    lacking = [key for key in MAIN_MODELS if all(variant.model != key for variant in fitted_here)]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        for spec in map(model_spec, ALL_KEYS):
            adds = partial(_add_default, analysis, Variant(spec.title, spec.key))
            st.button(spec.title, f"add-{spec.key}", spec.summary, adds, icon=":material/add:", size="small")
        st.space("stretch")
        missing = [Variant(model_spec(key).title, key) for key in (*lacking, "blend")]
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
    return [variant.resampled(sampling) for variant in variants if not variant.sampling.is_active]


def show(analysis: Analysis, busy: tuple[str, ...]) -> None:
    """The page is drawn again once other models than those in `busy` are being fitted."""
    if not analysis.variants:
        st.info("There are no models yet. Add one above.")
    progress.poll(lambda: progress.busy_with(analysis), lambda: _cards(analysis), expected=busy)


def _cards(analysis: Analysis) -> None:
    state, editing, places = analysis.state, selected(analysis), _places()
    present = [variant.id for variant in state.variants]
    places.order = [each for each in dict.fromkeys(places.order + present) if each in (*present, *places.removed)]
    with st.container(gap="xsmall"):
        for variant_id in places.order:
            is_open = editing is not None and variant_id == editing.id
            with st.container(border=True, key=f"card-{'open-' * is_open}{variant_id}", gap=None):
                if (variant := state.variant(variant_id)) is not None:
                    _card(analysis, state, variant)
                else:
                    _removed_card(analysis, variant_id)


def _card(analysis: Analysis, state: AnalysisState, variant: Variant) -> None:
    activity = analysis.fitting.activity(variant)
    result = next((result for result in state.results if result.variant.id == variant.id), None)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(model_label(variant.name, model_colour(variant.colour)), width="stretch")
        if activity is not None:
            st.button("Cancel", f"cancel-{variant.id}", on_click=analysis.cancel, args=([variant],), size="small")
        elif (
            result is None
            and not variant.is_blend
            and st.button("Fit", f"fit-{variant.id}", type="primary", size="small")
        ):
            analysis.fit([variant])
            st.rerun()
        if st.button("Edit", f"edit-{variant.id}", type="tertiary", icon=":material/edit:"):
            select(analysis, variant)
            st.rerun()
        if not variant.is_imported and st.button(
            "Remove", f"remove-{variant.id}", type="tertiary", icon=":material/close:"
        ):
            if undo := analysis.remove(variant):
                _places().removed[variant.id] = undo
            st.rerun()
    settings = describe(variant, state.basis.require_dataset(), result.run.params if result else None)
    st.caption(plain(f"{_figures(state.evaluation, result.name)} · {settings}" if result else settings))
    if activity is not None:
        st.progress(activity.done, _WAITING[len(analysis.running()) > 1] if activity.done == 0 else None)
        if activity.curves:
            charts.show(live_curves_figure(activity.curves), "Loss by epoch, so far", key=f"live-{variant.id}")
    elif why := state.unfinished.get(variant.id):
        notices.unfinished(why)


def _removed_card(analysis: Analysis, variant_id: str) -> None:
    """It keeps the card's place and height, so that no other model's Remove moves under the pointer."""
    removed = _places().removed
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(plain(removed[variant_id].text), width="content")
        if st.button("Undo", f"restore-{variant_id}", type="tertiary", icon=":material/undo:"):
            with notices.refusals():
                analysis.undo(removed[variant_id])
                del removed[variant_id]
                st.rerun()
    st.caption("It can be brought back as it was, until you add another model.")


def _figures(evaluation: Evaluation, name: str) -> str:
    model, measure, part = evaluation.model(name), TASK_MEASURES[evaluation.task][0], evaluation.roles.choosing
    value = point_figures(evaluation, model, part)[measure]
    text = f"{MEASURES[measure].title} {number(value, 3)} on {evaluation.sets[part].title}"
    return text if model.seconds is None else f"{text} · fitted in {number(model.seconds, 2)} s"


def _places() -> _Places:
    return session.kept("model-places", _Places)
