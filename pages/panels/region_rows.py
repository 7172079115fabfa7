"""The table's own rows in one leaf or box."""

from collections.abc import Callable, Sequence

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.types import Ints

MOST_CELLS = 50_000


def show(analysis: Analysis, result: Result, inside: Callable[[Ints], Ints], first: Sequence[str] = ()) -> None:
    """`inside` keeps those of some rows that lie in the region. The target and the columns in `first` lead."""
    frame, dataset = analysis.table.frame, result.dataset
    parts = {"Training rows": result.fitted_rows, "Test rows": dataset.test}
    part = st.segmented_control("The rows in it", list(parts), default="Training rows", required=True)
    rows = dataset.rows[inside(parts[part or "Training rows"])]
    shown = frame.iloc[rows[: max(MOST_CELLS // frame.shape[1], 20)]]
    order = [name for name in dict.fromkeys([dataset.question.target, *first, *frame]) if name in frame]
    st.dataframe(shown, hide_index=True, height=290, column_order=order)
    if len(shown) < len(rows):
        st.caption(f"These are the first {len(shown):,} of {len(rows):,}.")
