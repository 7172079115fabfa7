"""A file of new rows with their scores, to look at and to download."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from engine.analysis.scoring import score_file
from engine.analysis.state import AnalysisState, NewFile
from engine.cache import Cache
from engine.storage.spreadsheet import to_csv
from engine.training.result import Result
from pages.common import session

PREVIEW_ROWS = 200
REASONS = 3


def download(state: AnalysisState, result: Result, file: NewFile) -> None:
    button, reasons = st.empty(), 0
    if result.model is not None:
        rows = "each row" if state.threshold(result) is None else "each flagged row"
        reasons = REASONS * st.toggle(
            "With reasons", help=f"Adds the {REASONS} columns that raise the score of {rows} most."
        )

    def scored_rows() -> bytes:
        scored = score_file(state, result, file.source, reasons)
        return to_csv(scored.rows, like=scored.reading)

    button.download_button(
        "Download the scored rows",
        scored_rows,
        f"{PurePath(file.name).stem}-scored.csv",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )


def preview(state: AnalysisState, result: Result, file: NewFile) -> None:
    def highest() -> pd.DataFrame:
        scored = score_file(state, result, file.source)
        # The file's own cells are all text, so the first column of numbers is the score.
        names = list(scored.rows.columns)
        own = names.index(scored.rows.select_dtypes("number").columns[0])
        return scored.rows.nlargest(PREVIEW_ROWS, names[own])[names[own:] + names[:own]]

    key = (file.id, file.source.options, result.key, state.threshold(result))
    rows = session.kept("scored", Cache).latest("file", key, highest)
    config = {rows.columns[0]: st.column_config.NumberColumn(format="%.4g")}
    st.dataframe(rows, hide_index=True, column_config=config)
    st.caption(f"The {len(rows):,} with the highest scores. The download has every row.")
