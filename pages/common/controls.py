"""Controls that several pages share."""

import streamlit as st

from engine.analysis.state import Analysis
from engine.analysis.thresholds import PART_NAMES
from engine.training.result import Result
from engine.types import Part

COLUMN_WIDTH = 340


def row_set(analysis: Analysis) -> Part:
    part = st.segmented_control(
        "Measured on",
        analysis.parts,
        default="test",
        required=True,
        format_func=lambda part: PART_NAMES[part].capitalize(),
        key="row-set",
        persist_state="session",
        help="Test rows played no part in any choice. Validation rows are the ones that thresholds are chosen on.",
    )
    return part or "test"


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
