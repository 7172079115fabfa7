"""A file of new rows with their scores, to look at and to download."""

from pathlib import PurePath

import streamlit as st

from engine.analysis.scoring import score_file
from engine.analysis.state import AnalysisState
from engine.cache import Cache
from engine.data.source import Source
from engine.storage.spreadsheet import to_csv
from engine.training.result import Result
from pages.common import session
from pages.common.text import plain

PREVIEW_ROWS = 200


def show(state: AnalysisState, result: Result, file_id: str, source: Source) -> None:
    # Only the latest is kept, since a scored file can be as large as the table.
    key = (file_id, result.key, state.threshold(result))
    with st.spinner("Scoring"):
        scored = session.kept("scored", Cache).latest("file", key, lambda: score_file(state, result, source))
    total = f"{len(scored.rows):,} {state.unit}"
    st.success(plain(f"Scored {total}." if scored.flagged is None else f"Flags {scored.flagged:,} of {total}."))
    for note in scored.notes:
        st.caption(plain(note))
    added = list(scored.rows.columns[-1 if scored.flagged is None else -2 :])
    st.dataframe(
        scored.rows.nlargest(PREVIEW_ROWS, added[0]),
        hide_index=True,
        height=250,
        column_order=[*added, *scored.rows.columns[: -len(added)]],
        column_config={added[0]: st.column_config.NumberColumn(format="%.4g")},
    )
    st.download_button(
        "Download the scored rows",
        lambda: to_csv(scored.rows, like=scored.reading),
        f"{PurePath(source.name).stem}-scored.csv",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
