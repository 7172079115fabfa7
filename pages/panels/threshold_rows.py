"""The rows behind a cell of the confusion matrix."""

import streamlit as st

from engine.analysis.cell_rows import rows_in_cell
from engine.analysis.state import Analysis
from engine.analysis.thresholds import PART_NAMES, chosen_result, threshold_of
from engine.evaluation.counts import Cell
from engine.wording import exact
from pages.common.explorer import View
from pages.common.text import plain

TITLES = {"tp": "Caught", "fn": "Missed", "fp": "False alarms", "tn": "Rightly left alone"}
MOST_CELLS = 100_000


def show(analysis: Analysis, view: View, cell: Cell) -> None:
    def close() -> None:
        view.open_cell = None

    @st.dialog(TITLES[cell], width="large", on_dismiss=close)
    def dialog() -> None:
        assert analysis.table is not None
        frame, result = analysis.table.frame, chosen_result(analysis)
        threshold = threshold_of(analysis, result).value
        rows, total = rows_in_cell(frame, result, view.part, threshold, cell, MOST_CELLS // frame.shape[1])
        actual = result.dataset.positive_name if cell in ("tp", "fn") else result.dataset.negative_name
        verdict = "flags" if cell in ("tp", "fp") else "does not flag"
        among = f"Of the {PART_NAMES[view.part]} with {actual}"
        st.write(plain(f"{among}, {result.name} {verdict} {total:,} at the threshold {exact(threshold)}."))
        if total:
            st.dataframe(
                rows, hide_index=True, column_config={rows.columns[1]: st.column_config.NumberColumn(format="%.4g")}
            )
        if len(rows) < total:
            st.caption(f"These are the {len(rows):,} with the highest scores. The Share page exports every score.")

    dialog()
