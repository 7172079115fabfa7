"""The rows behind a cell of the confusion matrix."""

import streamlit as st

from engine.evaluation.evaluation import Evaluation
from engine.evaluation.tables import rows_in_cell
from engine.wording import exact
from pages.common.explorer import OpenCell, TabView
from pages.common.text import plain

TITLES = {"tp": "Caught", "fn": "Missed", "fp": "False alarms", "tn": "Rightly left alone"}
MOST_CELLS = 100_000


def show(evaluation: Evaluation, view: TabView, clicked: OpenCell) -> None:
    def close() -> None:
        view.open_cell = None

    if all(model.name != clicked.model for model in evaluation.models):
        close()
        return
    st.dialog(TITLES[clicked.cell], width="large", on_dismiss=close)(_rows)(evaluation, view.part, clicked)


def _rows(evaluation: Evaluation, part: str, clicked: OpenCell) -> None:
    cell, subject, predictions = clicked.cell, evaluation.subject, evaluation.sets[part]
    most = MOST_CELLS // max(predictions.table.shape[1], 1)
    rows, total = rows_in_cell(evaluation, evaluation.model(clicked.model), part, clicked.threshold, cell, most)
    actual = subject.positive_name if cell in ("tp", "fn") else subject.negative_name
    verdict = "flags" if cell in ("tp", "fp") else "does not flag"
    among = f"Of the {predictions.title} with {actual}"
    st.write(plain(f"{among}, {clicked.model} {verdict} {total:,} at the threshold {exact(clicked.threshold)}."))
    if total:
        st.dataframe(
            rows, hide_index=True, column_config={rows.columns[1]: st.column_config.NumberColumn(format="%.4g")}
        )
    if len(rows) < total:
        st.caption(f"These are the {len(rows):,} with the highest scores. The Share page exports every score.")
