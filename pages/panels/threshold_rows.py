"""The rows behind a cell of the confusion matrix."""

from functools import partial

import streamlit as st

from engine.analysis.rows import table_row
from engine.analysis.session import Analysis
from engine.evaluation.tables import rows_in_cell
from engine.storage.spreadsheet import to_csv
from engine.wording import exact
from pages.common.explorer import OpenCell, TabView
from pages.common.text import plain

from . import row_list

TITLES = {"tp": "Caught", "fn": "Missed", "fp": "False alarms", "tn": "Rightly left alone"}
MOST_CELLS = 100_000


def show(analysis: Analysis, view: TabView, clicked: OpenCell) -> None:
    def close() -> None:
        view.open_cell = None

    if all(model.name != clicked.model for model in analysis.results()):
        close()
        return
    st.dialog(TITLES[clicked.cell], width="large", on_dismiss=close)(_rows)(analysis, view.part, clicked)


def _rows(analysis: Analysis, part: str, clicked: OpenCell) -> None:
    state = analysis.state
    evaluation, table, result = state.evaluation, state.basis.table, state.result(clicked.model)
    cell, subject, predictions = clicked.cell, evaluation.subject, evaluation.sets[part]
    highest = partial(rows_in_cell, evaluation, evaluation.model(clicked.model), part, clicked.threshold, cell)
    rows, total = highest(MOST_CELLS // max(predictions.table.shape[1], 1))
    actual = subject.positive_name if cell in ("tp", "fn") else subject.negative_name
    verdict = "flags" if cell in ("tp", "fp") else "does not flag"
    among = f"Of the {predictions.title} with {actual}"
    words = f"{among}, {clicked.model} {verdict} {total:,} at the threshold {exact(clicked.threshold)}."
    if len(rows) < total:
        words += f" The list has the {len(rows):,} with the highest scores, and the download has all."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(plain(words), width="content")
        if not total:
            return
        st.download_button(
            "Download these rows",
            lambda: to_csv(highest(total)[0], like=table.reading),
            f"{TITLES[cell].lower().replace(' ', '-')}.csv",
            on_click="ignore",
            icon=":material/download:",
        )
    numbers, score = rows.iloc[:, 0].tolist(), {rows.columns[1]: st.column_config.NumberColumn(format="%.4g")}
    row_list.show(
        analysis,
        result,
        rows,
        lambda at: table_row(table, result.dataset, numbers[at]),
        "cell-row",
        column_config=score,
    )
