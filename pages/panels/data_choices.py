"""Ties the Data page's widgets to the analysis, which is the only place where choices are kept."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from engine.analysis.session import Analysis
from engine.data.dataset import Question
from engine.errors import InputError

REFUSAL = "data-refusal"


def bound(analysis: Analysis | None, name: str, value: Any, apply: Callable[[Any], None]) -> dict[str, Any]:
    """Widget options that make it show `value`, and call `apply` with whatever the user changes that to."""
    key = f"{name}-{analysis and analysis.id}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: apply(st.session_state[key])}


def asked(analysis: Analysis) -> Question:
    """The question, with its blanks filled in if it could be answered."""
    return analysis.dataset.question if analysis.dataset else analysis.question


def ask(analysis: Analysis, **changes: Any) -> None:
    with st.spinner("Checking the columns"):
        analysis.ask(**changes)


def reread(analysis: Analysis, **changes: Any) -> None:
    try:
        with st.spinner("Reading the file again"):
            analysis.reread(**changes)
    except InputError as error:
        st.session_state[REFUSAL] = str(error)
