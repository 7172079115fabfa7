"""Controls that several pages share."""

from typing import Any

import streamlit as st

from engine.analysis.session import Analysis
from engine.analysis.undo import attached_work
from engine.evaluation.evaluation import Evaluation
from engine.training.result import Result
from engine.wording import capital

from . import notices
from .text import plain

COLUMN_WIDTH = 340


def row_set(evaluation: Evaluation) -> str:
    titles = {part: plain(capital(evaluation.sets[part].title)) for part in evaluation.shown_sets}
    if len(titles) == 1:
        st.caption(plain(f"Measured on {evaluation.judged.title}"), width="content")
        return evaluation.roles.judging
    part = st.segmented_control(
        "Measured on",
        list(titles),
        default=evaluation.roles.judging,
        required=True,
        format_func=titles.__getitem__,
        key="row-set",
        persist_state="session",
        help="Test rows played no part in any choice. Validation rows are the ones that thresholds are chosen on.",
    )
    return part if part in titles else evaluation.roles.judging


def model(analysis: Analysis, among: list[Result], start: str | None, purpose: str) -> Result:
    """A model for one purpose: the one last picked for it, unless `start` has changed since, or else the first.

    Picking here does not change the model in use on the Thresholds page.
    """
    results, memory = {result.name: result for result in among}, f"model-{purpose}-{analysis.id}"
    picked, start_then = st.session_state.get(memory, (None, None))
    choices = (picked if start_then == start else None, start, among[0].name)
    st.session_state["model-picker"] = next(name for name in choices if name in results)

    def keep() -> None:
        st.session_state[memory] = (st.session_state["model-picker"], start)

    return results[st.selectbox("Model", list(results), key="model-picker", on_change=keep, width=260)]


def last_model() -> str | None:
    """The name that the picker showed when this page was last drawn."""
    return st.session_state.get("model-picker")


def adopt(analysis: Analysis, result: Result, label: str, params: dict[str, Any], **options: Any) -> None:
    """A button that refits a result with some settings changed. A click on it after the result has changed is void."""
    if st.button(label, f"adopt-{result.key}-{label}", **options):
        with notices.refusals():
            analysis.adopt(result, **params)
            st.rerun()
    if options.get("type") != "tertiary" and not options.get("disabled"):
        warn_of_refit(analysis, result)


def warn_of_refit(analysis: Analysis, result: Result) -> None:
    if work := attached_work(analysis.state, [result]):
        st.caption(f"A refit sets aside its {work}. Undo brings that back.")
