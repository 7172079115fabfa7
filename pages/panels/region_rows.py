"""The table's own rows in one leaf or box."""

from collections.abc import Callable, Sequence

import streamlit as st

from engine.analysis.session import Analysis
from engine.types import Ints
from engine.views.region_counts import RegionCounts

from . import row_list


def show(analysis: Analysis, counts: RegionCounts, inside: Callable[[Ints], Ints], first: Sequence[str] = ()) -> None:
    """`inside` keeps those of some rows that lie in the region. The target and the columns in `first` lead."""
    parts = {f"{part.title()} rows": rows for part, rows in counts.part_rows.items()}
    part = None
    if len(parts) > 1:
        part = st.segmented_control("The rows in it", list(parts), default="Training rows", required=True)
    numbers = counts.result.dataset.rows[inside(parts[part or "Training rows"])]
    row_list.of_table(analysis, counts.result, numbers, "region-row", first)
