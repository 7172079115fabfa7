"""The Models page's form for one variant: its settings, its sampling, and tuning."""

from dataclasses import replace

import streamlit as st

from engine.analysis.session import Analysis
from engine.errors import InputError
from engine.training.description import changed_settings
from engine.training.result import Result
from engine.training.variant import LONGEST_NAME, Variant
from pages.common import controls, forms
from pages.common.text import plain

from . import model_imbalance, model_list, model_tuning


def show(analysis: Analysis, variant: Variant) -> None:
    dataset = analysis.require_dataset()
    result = next((result for result in analysis.results() if result.name == variant.name), None)
    # The fields start afresh whenever the variant changes under them, or its search ends.
    params = result.run.params if result else variant.params
    state = (repr(replace(variant, params=params)), dataset.task, st.session_state.get("drafts-used", 0))
    key = f"form-{analysis.id}-{hash(state)}"

    # The buttons stand beside the name, in view however long the form is, but are drawn once the draft is known.
    top, notices = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"), st.container()
    name = top.text_input("Name", variant.name, LONGEST_NAME, f"{key}-name", persist_state="session")
    draft = replace(variant, name=name)
    if variant.is_native:
        st.caption(variant.spec.summary)
        draft = _fields(analysis, variant, draft, result, key)
    elif variant.is_imported and dataset.task == "classification":
        draft = replace(draft, calibration=model_imbalance.calibration_field(variant, key))
    applies = top.button("Apply and fit", f"{key}-apply", type="primary" if draft != variant else "secondary")
    adds = variant.is_native and top.button("Add as a new variant", f"{key}-add", "Keeps this one, to compare with.")
    if result is not None and replace(draft, name=variant.name) != variant:
        with notices:
            controls.warn_of_refit(analysis, result)
    if applies or adds:
        with notices:
            _carry_out(analysis, variant, draft, is_new=adds)


def _fields(analysis: Analysis, variant: Variant, draft: Variant, result: Result | None, key: str) -> Variant:
    """Every tab's fields are drawn, open or not, since all of them make up the draft."""
    task = analysis.require_dataset().task
    titles = ["Settings", "Imbalance", "Tuning"] if task == "classification" else ["Settings", "Tuning"]
    tabs = dict(zip(titles, st.tabs(titles, key=model_list.EDITOR_TAB, on_change="rerun"), strict=True))
    with tabs["Settings"]:
        estimator = replace(draft, params=result.run.params if result else draft.params).estimator(task)
        shown = {parameter.name: getattr(estimator, parameter.name) for parameter in estimator.parameters}
        edited = forms.settings(estimator.parameters, shown, key)
        if edited != shown:
            draft = replace(draft, params=changed_settings(draft, task, edited), search=None)
    if "Imbalance" in tabs:
        with tabs["Imbalance"]:
            sampling = model_imbalance.sampling_fields(draft, key)
            draft = replace(draft, sampling=sampling, calibration=model_imbalance.calibration_field(draft, key))
            if sampling.is_idle_on(analysis.require_dataset().y[analysis.require_dataset().train]):
                st.warning(f"The classes are more even than this already, so {sampling.title} changes nothing.")
            elif tabs["Imbalance"].open and sampling.is_active:
                model_imbalance.picture(analysis, sampling)
    if tabs["Tuning"].open:
        with tabs["Tuning"]:
            try:
                search = model_tuning.show(analysis, draft, result)
            except InputError as error:
                st.error(plain(error))
            else:
                if search is not None:
                    _carry_out(analysis, variant, replace(draft, search=search), is_new=True)
    return draft


def _carry_out(analysis: Analysis, variant: Variant, draft: Variant, *, is_new: bool) -> None:
    try:
        if is_new:
            model_list.add(analysis, draft.named_after(variant))
        else:
            analysis.fit([analysis.edit(variant, draft)])
    except InputError as error:
        st.error(plain(error))
    else:
        _start_afresh()


def _start_afresh() -> None:
    """A draft that has become a variant of its own no longer lingers in the form it was made in."""
    st.session_state["drafts-used"] = st.session_state.get("drafts-used", 0) + 1
    st.rerun()
