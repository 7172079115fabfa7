"""The table's own rows in one leaf or box."""

from collections.abc import Callable, Sequence

import streamlit as st

from engine.analysis.session import Analysis
from engine.types import Ints
from engine.views.region_counts import RegionCounts

MOST_CELLS = 50_000


def show(analysis: Analysis, counts: RegionCounts, inside: Callable[[Ints], Ints], first: Sequence[str] = ()) -> None:
    """`inside` keeps those of some rows that lie in the region. The target and the columns in `first` lead."""
    frame, dataset = analysis.table.frame, counts.result.dataset
    parts = {f"{part.title()} rows": rows for part, rows in counts.part_rows.items()}
    part = st.segmented_control("The rows in it", list(parts), default="Training rows", required=True)
    rows = dataset.rows[inside(parts[part or "Training rows"])]
    shown = frame.iloc[rows[: max(MOST_CELLS // frame.shape[1], 20)]]
    order = [name for name in dict.fromkeys([dataset.question.target, *first, *frame]) if name in frame]
    st.dataframe(shown, hide_index=True, height=290, column_order=order)
    if len(shown) < len(rows):
        st.caption(f"These are the first {len(shown):,} of {len(rows):,}.")
