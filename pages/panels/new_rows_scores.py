"""A file of new rows with their scores, to look at and to download."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from engine.analysis.scoring import review_in_force, score_file, why_not_at_base_rate
from engine.analysis.session import Analysis
from engine.analysis.state import AnalysisState, NewFile
from engine.cache import Cache
from engine.storage.spreadsheet import to_csv
from engine.training.result import Result
from pages.common import session

from . import row_list

PREVIEW_ROWS = 200
REASONS = 3


def download(state: AnalysisState, result: Result, file: NewFile) -> None:
    button, reasons = st.empty(), 0
    if result.model is not None:
        rows = "each row" if state.threshold(result) is None else "each flagged row"
        reasons = REASONS * st.toggle(
            "With reasons", help=f"Adds the {REASONS} columns that raise the score of {rows} most."
        )
    at_base_rate = not why_not_at_base_rate(state, result) and st.toggle(
        "At the base rate in use", help="Adds each score as a probability at the base rate that is set under Costs."
    )

    def scored_rows() -> bytes:
        scored = score_file(state, result, file.source, reasons, at_base_rate=at_base_rate)
        return to_csv(scored.rows, like=scored.reading)

    button.download_button(
        "Download the scored rows",
        scored_rows,
        f"{PurePath(file.name).stem}-scored.csv",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )


def preview(analysis: Analysis, state: AnalysisState, result: Result, file: NewFile) -> None:
    def highest() -> pd.DataFrame:
        scored = score_file(state, result, file.source)
        order = list(dict.fromkeys([*scored.added, *scored.rows.columns]))
        return scored.rows.nlargest(PREVIEW_ROWS, order[0])[order]

    key = (file.id, file.source.options, result.key, state.threshold(result), review_in_force(state, result))
    rows = session.kept("scored", Cache).latest("file", key, highest)
    config = {rows.columns[0]: st.column_config.NumberColumn(format="%.4g")}
    row_list.of_file(analysis, result, rows, file.source, column_config=config)
    st.caption(f"The {len(rows):,} with the highest scores. The download has every row.")
