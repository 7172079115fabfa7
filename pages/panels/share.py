"""The sections of the Share page. A download is built when it is asked for, from the state that the page shows."""

import re
from collections.abc import Callable

import pandas as pd
import streamlit as st

from engine.analysis.row_card import reported_cards
from engine.analysis.saving import to_archive
from engine.analysis.scoring import review_in_force
from engine.analysis.session import Analysis
from engine.analysis.settings import Settings
from engine.analysis.state import AnalysisState
from engine.evaluation import tables
from engine.exports.documents import report_of
from engine.inspection.rule_export import has_rules, rules_text
from engine.inspection.sql.dialects import DIALECTS
from engine.inspection.sql.query import rules_sql
from engine.storage.format import SUFFIX
from engine.storage.spreadsheet import to_csv, to_xlsx
from engine.training.result import Result
from engine.wording import exact, listing
from pages.common import controls, figure_files
from pages.common.text import plain


def report(state: AnalysisState) -> None:
    st.subheader("Send the report")
    added = listing([card.row.title for card in reported_cards(state)])
    rows = f"only the rows that you added: {added}" if added else "none of the table's rows"
    st.markdown(
        plain(
            f"One HTML file that opens offline. It leads with {_in_force(state, state.result())}, "
            f"and holds scores and totals but {rows}."
        )
    )
    _download(state, "Download the report", "report.html", lambda: report_of(state), primary=True)


def keep(analysis: Analysis, state: AnalysisState) -> None:
    st.subheader("Keep the analysis")
    st.markdown("It is saved as you go, and this page's address brings you back to it.")
    st.text_input(
        "Name",
        state.title,
        key=(key := f"title-{analysis.id}"),
        on_change=lambda: analysis.rename(st.session_state[key]),
    )
    with st.container(horizontal=True):
        whole = "The table, any files of new rows, the models, costs and pins in one file, to open in another Skewlens."
        _download(state, "Analysis file", f"analysis{SUFFIX}", lambda: to_archive(state), whole)
        repeat = "`skewlens run FILE --settings THIS --out DIR` gives the same numbers again."
        _download(state, "Settings", "settings.json", lambda: Settings.of(state).dumps(), repeat)


def exports(state: AnalysisState) -> None:
    st.subheader("Export the figures")
    evaluation, part = state.evaluation, state.evaluation.roles.judging

    def workbook() -> bytes:
        sheets = {"Leaderboard": tables.leaderboard_numbers(evaluation, part)}
        if evaluation.task == "classification":
            sheets["Thresholds"] = tables.threshold_table(evaluation, part)
            sheets["Score bands"] = tables.band_numbers(evaluation, evaluation.model(state.result().name), part)
        return to_xlsx(sheets)

    def offer(label: str, suffix: str, tabulate: Callable[[], pd.DataFrame], help: str | None = None) -> None:
        reading = state.basis.table.reading
        _download(state, label, suffix, lambda: to_csv(tabulate(), like=reading), help)

    with st.container(horizontal=True):
        scores = "Each validation and test row's outcome, and every model's score for it."
        offer("Scores", "scores.csv", lambda: tables.scores_table(evaluation), scores)
        offer("Leaderboard", "leaderboard.csv", lambda: tables.leaderboard_numbers(evaluation, part))
        if evaluation.task == "classification":
            counts = "Every model's counts and rates on test rows, threshold by threshold."
            offer("Threshold table", "thresholds.csv", lambda: tables.threshold_table(evaluation, part), counts)
        _download(state, "Excel workbook", "figures.xlsx", workbook, "The same tables, without the scores.")
        figure_files.offer_all(
            state, lambda made: _download(state, "Download the figures", "figures.zip", lambda: made)
        )


def rules(analysis: Analysis, state: AnalysisState) -> None:
    st.subheader("Export the rules")
    result = controls.model(analysis, state.results, state.result().name, "rules")
    threshold = state.threshold(result)
    st.caption(plain(f"Uses {_in_force(state, result)}."))
    if has_rules(result):
        st.markdown("This model is a list of rules, so it can also run without Skewlens.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _download(state, "Rules as text", "rules.txt", lambda: rules_text(result, threshold))
            _sql(state, result, threshold)
    elif with_rules := [other.name for other in state.results if has_rules(other)]:
        st.caption(plain(f"Pick {with_rules[0]} to export its rules as text or SQL."))
    else:
        st.caption("Fit a tree or PRIM to export its rules as text or SQL.")
    st.page_link("pages/new_rows.py", label="Score a file of new rows", icon=":material/upload_file:")


def _sql(state: AnalysisState, result: Result, threshold: float | None) -> None:
    table, source, review = state.basis.table, state.basis.source, review_in_force(state, result)
    dialect = st.selectbox("Database", DIALECTS, format_func=lambda key: DIALECTS[key].title, width=300)
    _download(
        state,
        "Rules as SQL",
        "rules.sql",
        lambda: rules_sql(result, threshold, table, source, dialect=dialect, review=review),
    )


def _in_force(state: AnalysisState, result: Result) -> str:
    threshold = state.threshold(result)
    return result.name if threshold is None else f"{result.name} at a threshold of {exact(threshold)}"


def _download(
    state: AnalysisState,
    label: str,
    suffix: str,
    make: Callable[[], str | bytes],
    help: str | None = None,
    primary: bool = False,
) -> None:
    stem = re.sub(r"\W+", "-", state.title).strip("-").lower() or "skewlens"
    st.download_button(
        label,
        make,
        f"{stem}-{suffix}",
        # The server would spend ten times as long compressing an analysis as writing it, but it leaves a zip alone.
        mime="application/zip" if suffix.endswith(SUFFIX) else None,
        help=help,
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )
