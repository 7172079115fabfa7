"""The Models page's form for one variant: its settings, its sampling, and tuning."""

from dataclasses import replace

import streamlit as st

from engine.analysis.lineup import LONGEST_NAME
from engine.analysis.result import Result
from engine.analysis.state import Analysis
from engine.errors import InputError
from engine.training.calibration import CALIBRATIONS
from engine.training.description import changed_settings
from engine.training.preview import preview_sampling
from engine.training.sampling import METHODS, Sampling
from engine.training.tuning import TUNING_MEASURES, searched_parameters
from engine.training.variant import Search, Variant
from engine.views.fitting import sampling_figure, tuning_figure
from engine.wording import count, listing, number
from pages.common import charts, forms, session
from pages.common.text import sentence

from . import model_list

RATIOS = {1 / common: f"1:{common}" for common in (50, 20, 10, 5, 3, 2, 1)}


def show(analysis: Analysis, variant: Variant) -> None:
    dataset = analysis.require_dataset()
    result = next((result for result in analysis.results() if result.name == variant.name), None)
    # The fields start afresh whenever the variant changes under them, or its search ends.
    params = result.run.params if result else variant.params
    state = (repr(replace(variant, params=params)), dataset.task, st.session_state.get("drafts-used", 0))
    key = f"form-{analysis.id}-{hash(state)}"

    name = st.text_input("Name", variant.name, LONGEST_NAME, f"{key}-name", persist_state="session")
    draft = replace(variant, name=name)
    if variant.is_imported:
        draft = replace(draft, calibration=_calibration(variant, key) if dataset.task == "classification" else "auto")
        _actions(analysis, variant, draft)
        return
    st.caption(variant.spec.summary)
    titles = ["Settings", "Imbalance", "Tuning"] if dataset.task == "classification" else ["Settings", "Tuning"]
    tabs = dict(zip(titles, st.tabs(titles, key="editor-tab", on_change="rerun"), strict=True))
    with tabs["Settings"]:
        estimator = replace(variant, params=params).estimator(dataset.task)
        shown = {parameter.name: getattr(estimator, parameter.name) for parameter in estimator.parameters}
        edited = forms.settings(estimator.parameters, shown, key)
        if edited != shown:
            draft = replace(draft, params=changed_settings(variant, dataset.task, edited), search=None)
    if "Imbalance" in tabs:
        with tabs["Imbalance"]:
            draft = replace(draft, sampling=_sampling(variant, key), calibration=_calibration(variant, key))
    if tabs["Tuning"].open:
        with tabs["Tuning"]:
            _tuning(analysis, draft, result)
    else:
        _actions(analysis, variant, draft)
    if "Imbalance" in tabs and tabs["Imbalance"].open and draft.sampling.is_active:
        _sampling_picture(analysis, draft.sampling)


def _actions(analysis: Analysis, variant: Variant, draft: Variant) -> None:
    with st.container(horizontal=True):
        applies = st.button("Apply and fit", "apply", type="primary" if draft != variant else "secondary")
        adds = not variant.is_imported and st.button(
            "Add as a new variant", "add-draft", help="Keeps this one, to compare with."
        )
    try:
        if applies:
            analysis.lineup.edit(variant.name, draft)
            model_list.select(analysis, " ".join(draft.name.split()))
            analysis.fit([draft])
        elif adds:
            is_resampled = draft.name == variant.name and draft.sampling != variant.sampling
            model_list.add(analysis, draft.resampled(draft.sampling) if is_resampled else draft)
        else:
            return
    except InputError as error:
        st.error(sentence(error))
    else:
        _start_afresh()


def _start_afresh() -> None:
    """A draft that has become a variant of its own no longer lingers in the form it was made in."""
    st.session_state["drafts-used"] = st.session_state.get("drafts-used", 0) + 1
    st.rerun()


def _sampling(variant: Variant, key: str) -> Sampling:
    left, right = st.columns(2)
    method = left.selectbox(
        "Resampling",
        list(METHODS),
        list(METHODS).index(variant.sampling.method),
        lambda method: METHODS[method][0],
        f"{key}-sampling",
        "Applied only to the rows that a model is fitted on, never to those it is judged on.",
        persist_state="session",
    )
    ratio = right.select_slider(
        "Rare rows to common ones",
        sorted({*RATIOS, variant.sampling.ratio}),
        variant.sampling.ratio,
        lambda ratio: f"1:{number(1 / ratio, 2)}",
        f"{key}-ratio",
        "The balance after resampling. A table that is already more even than this is left as it is.",
        disabled=not Sampling(method).has_ratio,
        persist_state="session",
    )
    st.caption(METHODS[method][1])
    return Sampling(method, ratio if Sampling(method).has_ratio else 1.0)


def _calibration(variant: Variant, key: str) -> str:
    labels = CALIBRATIONS | ({"auto": "None"} if variant.is_imported else {})
    options = [option for option in labels if option != "none" or not variant.is_imported]
    return st.selectbox(
        "Calibration",
        options,
        options.index(variant.calibration) if variant.calibration in options else 0,
        labels.__getitem__,
        f"{key}-calibration",
        "Turns scores into probabilities at the real base rate, without changing their order. "
        "Sigmoid needs few rows; isotonic is more flexible and needs a few hundred positives.",
        persist_state="session",
    )


def _sampling_picture(analysis: Analysis, sampling: Sampling) -> None:
    dataset = analysis.require_dataset()
    with st.spinner("Resampling"):
        preview = session.cached(("sampling", sampling), lambda: preview_sampling(dataset, sampling))
    charts.show(sampling_figure(preview, dataset), "Training rows before and after resampling")
    st.caption("A draw from the training rows, flattened onto the two directions in which they differ most.")


def _tuning(analysis: Analysis, draft: Variant, result: Result | None) -> None:
    task = analysis.require_dataset().task
    parameters = searched_parameters(draft, task)
    if result is not None and result.run.trials:
        trials = result.run.trials
        st.markdown(
            f"After {count(len(trials), 'trial')}, {TUNING_MEASURES[task]} in cross-validation went from "
            f"{number(trials[0].score, 3)} to **{number(max(trial.score for trial in trials), 3)}**."
        )
        start = result.variant.estimator(task).get_params()
        charts.show(tuning_figure(trials, parameters, start, task, result.colour), "Score against each setting")
        st.caption(
            "The best of many trials is a little lucky. The test rows, which took no part, give the honest figure."
        )
        return
    if draft.search is not None:
        st.info("The trials appear here when the search ends.")
        return
    st.markdown(
        f"Searches {listing([f'**{parameter.label}**' for parameter in parameters])} by cross-validation on the "
        "training rows, and adds the best as a new variant."
    )
    left, right = st.columns(2)
    trials_allowed = left.number_input("Most trials", 2, 1000, 20, help="Each trial tries one combination of settings.")
    minutes = right.number_input("Most minutes", 0.1, 600.0, 5.0, 1.0, "%g", help="Trials under way are finished.")
    if st.button("Tune", type="primary", icon=":material/auto_fix_high:"):
        search = Search(trials_allowed, 60 * minutes)
        model_list.add(analysis, replace(draft, name=f"{draft.name[:50]} tuned", search=search))
        _start_afresh()
