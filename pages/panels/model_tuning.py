"""Asking for a search of a variant's settings, and what its trials found."""

from collections.abc import Sequence

import streamlit as st

from engine.analysis.session import Analysis
from engine.evaluation.typed import read_number
from engine.models.parameters import Parameter
from engine.training.result import Result
from engine.training.tuning import TUNING_MEASURES, searched_parameters
from engine.training.variant import Search, Variant
from engine.views.fitting import tuning_figure
from engine.wording import count, listing, number
from pages.common import charts


def show(analysis: Analysis, draft: Variant, result: Result | None) -> Search | None:
    """Returns the search that the user has just asked for, if any."""
    task = analysis.require_dataset().task
    parameters = searched_parameters(draft, task)
    if result is not None and result.run.trials:
        _trials(result, parameters)
    elif draft.search is not None:
        st.info("The trials appear here when the search ends.")
    else:
        return _budget(parameters)
    return None


def _budget(parameters: Sequence[Parameter]) -> Search | None:
    st.markdown(
        f"Searches {listing([f'**{parameter.label}**' for parameter in parameters])} by cross-validation on the "
        "training rows, and adds the best as a new variant."
    )
    left, right = st.columns(2)
    trials_allowed = left.number_input("Most trials", value=20, help="Each trial tries one combination of settings.")
    minutes = read_number(right.text_input("Most minutes", "5", help="Trials under way are finished."))
    is_asked = st.button("Tune", type="primary", icon=":material/auto_fix_high:")
    return Search(trials_allowed, 60 * minutes) if is_asked else None


def _trials(result: Result, parameters: Sequence[Parameter]) -> None:
    trials, task = result.run.trials, result.dataset.task
    st.markdown(
        f"After {count(len(trials), 'trial')}, {TUNING_MEASURES[task]} in cross-validation went from "
        f"{number(trials[0].score, 3)} to **{number(max(trial.score for trial in trials), 3)}**."
    )
    start = result.variant.estimator(task).get_params()
    charts.show(tuning_figure(trials, parameters, start, task, result.colour), "Score against each setting")
    st.caption("The best of many trials is a little lucky. The test rows, which took no part, give the honest figure.")
