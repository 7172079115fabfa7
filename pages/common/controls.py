"""Controls that several pages share."""

import streamlit as st

from engine.analysis.result import Result
from engine.analysis.state import Analysis
from engine.analysis.thresholds import PART_NAMES, chosen_result
from engine.types import Part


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


def model(analysis: Analysis, among: list[Result] | None = None) -> Result:
    """A model to look at, starting from the one in use. Looking does not change which one that is."""
    results = {result.name: result for result in among or analysis.results()}
    in_use = chosen_result(analysis).name
    looked_at, then_in_use = st.session_state.get(f"model-{analysis.id}", (None, None))
    choices = (looked_at if then_in_use == analysis.decisions.model else None, in_use, next(iter(results)))
    start = next(name for name in choices if name in results)
    st.session_state["model-picker"] = start

    def keep() -> None:
        st.session_state[f"model-{analysis.id}"] = (st.session_state["model-picker"], analysis.decisions.model)

    return results[st.selectbox("Model", list(results), key="model-picker", on_change=keep, width=280)]
