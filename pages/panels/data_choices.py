"""Ties the Data page's widgets to the analysis, which is the only place where choices are kept."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from engine.analysis.state import Analysis
from engine.data.dataset import Question
from engine.errors import InputError

REFUSAL = "data-refusal"


def bound(analysis: Analysis, name: str, value: Any, apply: Callable[[Any], None]) -> dict[str, Any]:
    """Widget options that make it show `value`, and call `apply` with whatever the user changes that to."""
    key = f"{name}-{analysis.id}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: apply(st.session_state[key])}


def asked(analysis: Analysis) -> Question:
    """The question, with its blanks filled in if it could be answered."""
    assert analysis.question is not None
    return analysis.dataset.question if analysis.dataset else analysis.question


def ask(analysis: Analysis, **changes: Any) -> None:
    assert analysis.question is not None
    with st.spinner("Checking the columns"):
        analysis.ask(replace(analysis.question, **changes))


def reread(analysis: Analysis, **changes: Any) -> None:
    """Read the file again. Choices about columns that are then gone go with them."""
    assert analysis.source is not None
    try:
        with st.spinner("Reading the file again"):
            analysis.reread(replace(analysis.source.options, **changes))
    except InputError as error:
        st.session_state[REFUSAL] = str(error)
        return
    assert analysis.table is not None
    question, names = asked(analysis), analysis.table.frame.columns
    kept: dict[str, Any] = {
        field: tuple(name for name in getattr(question, field) if name in names)
        for field in ("include", "exclude", "scores", "reversed_scores")
    }
    if question.weight not in names:
        kept |= {"weight": None}
    if question.split_column and question.split_column not in names:
        kept |= {"split": "auto", "split_column": None, "whole_days": None}
    if replace(question, **kept) != question:
        ask(analysis, **kept)
