"""The table's columns, each with its kind and whether it is used, and its first rows."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from engine.analysis.session import Analysis
from engine.data.dataset import Dataset
from engine.data.source import Kind
from engine.data.spelling import quoted
from engine.views.data import column_overview
from engine.wording import count, listing
from pages.common import session
from pages.common.text import plain

from .data_choices import ask, asked, reread

_PREVIEW_ROWS = 200
_PREVIEW_COLUMNS = 200
_ROWS_IN_VIEW = 20
_SPREAD = "#9dbbd6"


def show(analysis: Analysis) -> None:
    table, dataset, question = analysis.table, analysis.dataset, asked(analysis)
    overview = session.cached("column overview", lambda: column_overview(table))
    remarks = {column.name: f"Used as its {listing(column.calendar)}." for column in table.columns if column.calendar}
    remarks |= dataset.excluded if dataset else {}
    remarks |= dict.fromkeys(question.scores, "Scores of a model of your own.") | {
        question.target: "What is predicted."
    }
    fixed = {question.target, *question.scores}
    in_use = set(dataset.columns) if dataset else set(question.include) - set(question.exclude)
    if dataset is None and analysis.problem and "include" not in analysis.problem.options:
        in_use = set(table.frame.columns) - fixed - set(question.exclude)
    shown = overview.assign(
        use=[name in in_use for name in overview["name"]],
        remark=[remarks.get(name, "") for name in overview["name"]],
    )
    st.markdown(plain(_summary(dataset)) if dataset else "Tick the columns to use as predictors.")

    # The editor remembers its edits, so it starts afresh whenever they may no longer be the truth.
    version = st.session_state.setdefault("data-editor-version", 0)
    key = f"columns-{analysis.id}-{version}-{hash((question.target, question.scores, question.split_column))}"
    st.data_editor(
        shown,
        key=key,
        on_change=lambda: _apply(analysis, shown, fixed, st.session_state[key]["edited_rows"]),
        hide_index=True,
        height="content" if len(shown) <= _ROWS_IN_VIEW else 35 * (_ROWS_IN_VIEW + 1),
        disabled=["name", "missing", "values", "spread", "remark"],
        column_order=["use", "name", "kind", "missing", "spread", "values", "remark"],
        column_config={
            "use": st.column_config.CheckboxColumn("Use", width=62),
            "name": st.column_config.TextColumn("Column", width=_width(shown["name"], 440)),
            "kind": st.column_config.SelectboxColumn("Kind", options=get_args(Kind), required=True, width=85),
            "missing": st.column_config.NumberColumn("Missing", format="localized", width=65),
            "spread": st.column_config.BarChartColumn("Spread", y_min=0, color=_SPREAD, width=90),
            "values": st.column_config.TextColumn("Values", width=_width(shown["values"], 280)),
            "remark": st.column_config.TextColumn("Note", width=_width(shown["remark"], 480)),
        },
    )
    st.caption("Tick a box to use a column or leave it out, and pick a kind to have it read another way.")


def _summary(dataset: Dataset) -> str:
    """One line whatever is ticked, so that the grid stays under the pointer."""
    question = dataset.question
    used = f"{count(len(dataset.columns), 'column')} used as predictors."
    unasked = [name for name in dataset.excluded if name not in (*question.exclude, question.split_column)]
    if len(unasked) == 1:
        return f"{used} {quoted(unasked)} is not used. {dataset.excluded[unasked[0]]}"
    return f"{used} {quoted(unasked)} are not used; their notes say why." if unasked else used


def _width(texts: pd.Series, most: int) -> int:
    """Pixels for the longest text, since the grid would rather give all its columns equal room."""
    return int(min(max(6.2 * texts.str.len().max() + 16, 70), most))


def _apply(analysis: Analysis, shown: pd.DataFrame, fixed: set[str], edits: dict[int, dict[str, Any]]) -> None:
    def changed(field: str) -> dict[str, Any]:
        cells = {int(row): edit[field] for row, edit in edits.items() if field in edit}
        return {shown["name"][row]: value for row, value in cells.items() if value != shown[field][row]}

    if kinds := changed("kind"):
        reread(analysis, kinds=tuple((dict(analysis.source.options.kinds) | kinds).items()))
    uses = changed("use")
    if wanted := {name: use for name, use in uses.items() if name not in fixed}:
        question = asked(analysis)
        choices = dict.fromkeys(question.include, True) | dict.fromkeys(question.exclude, False) | wanted
        include, exclude = (tuple(name for name, use in choices.items() if use == side) for side in (True, False))
        ask(analysis, include=include, exclude=exclude)
    if kinds or len(wanted) < len(uses):
        st.session_state["data-editor-version"] += 1


def preview(analysis: Analysis) -> None:
    table = analysis.table
    rows = table.frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    rows = rows.astype(dict.fromkeys(rows.select_dtypes("category").columns, "str"))
    days = [column.name for column in table.columns if column.kind == "date" and "hour" not in column.calendar]
    formats = {name: st.column_config.DateColumn() for name in days}
    part = f"The first {len(rows):,} rows" if len(rows) < len(table.frame) else "All rows"
    if len(table.columns) > _PREVIEW_COLUMNS:
        part += f" of the first {_PREVIEW_COLUMNS} columns"
    st.caption(f"{part}, as they were understood.")
    st.dataframe(rows, hide_index=True, column_config=formats, placeholder="")
