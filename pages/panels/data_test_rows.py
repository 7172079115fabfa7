"""Which rows judge the models: a drawn share, all of them by cross-validation, or the user's own."""

from typing import Any

import pandas as pd
import streamlit as st

from engine.analysis.session import Analysis
from engine.data.dataset import NO_TEST_ROWS, Question
from engine.data.own_rows import marking_columns
from engine.data.source import Source
from engine.data.table import Table
from engine.data.target import class_counts
from engine.wording import exact
from pages.common.text import plain

from .data_choices import ask, asked, bound

_WAYS = {
    "holdout": "A share of the rows",
    "cv": "Every row, by cross-validation",
    "test_where": "The rows with some value",
    "test_from": "The rows from a date on",
    "test_file": "A second file",
}
_MOST_VALUES_OFFERED = 500


def show(analysis: Analysis, table: Table) -> str:
    """Returns the way on show. One that still lacks its value changes nothing until it has it."""
    question, pending = asked(analysis), f"pending-test-rows-{analysis.id}"
    way = st.session_state.get(pending) or _way_of(question)

    def choose(new: str) -> None:
        st.session_state[pending] = None if new in ("holdout", "cv") else new
        if new in ("holdout", "cv"):
            out_of_time = {"split": "auto", "split_column": None} if new == "cv" and question.split == "time" else {}
            ask(analysis, **NO_TEST_ROWS | {"evaluate": new} | out_of_time)

    def settle(**changes: Any) -> None:
        st.session_state[pending] = None
        ask(analysis, **NO_TEST_ROWS | changes)

    st.selectbox(
        "Judge the models on",
        list(_WAYS),
        format_func=_WAYS.__getitem__,
        help="Cross-validation scores each row by a model that never saw it, and suits a small study.",
        **bound(analysis, "test-rows", way, choose),
    )
    if way == "test_where":
        _with_value(analysis, table, settle)
    elif way == "test_from":
        _from_date(analysis, table, settle)
    elif way == "test_file":
        _second_file(analysis, pending)
    return way


def _way_of(question: Question) -> str:
    own = (way for way in ("test_where", "test_from", "test_file") if getattr(question, way))
    return next(own, "cv" if question.evaluate == "cv" else "holdout")


def _second_file(analysis: Analysis, pending: str) -> None:
    key, in_force = f"test-file-{analysis.id}", analysis.question.test_file

    def arrived() -> None:
        if (upload := st.session_state[key]) is not None:
            st.session_state[pending] = None
            with st.spinner(plain(f"Reading {upload.name}")):
                analysis.test_on(Source(upload.name, upload.getvalue()))

    label = f"The test rows are those of {in_force}" if in_force else "A file with the same columns, and the outcome"
    st.file_uploader(plain(label), key=key, on_change=arrived)


def _with_value(analysis: Analysis, table: Table, settle: Any) -> None:
    question = asked(analysis)
    names, where = marking_columns(table, question.target), question.test_where or ""
    in_force = max((name for name in table.frame.columns if where.startswith(f"{name}=")), key=len, default=None)
    with st.container(horizontal=True):
        names = list(dict.fromkeys(filter(None, [in_force, *names])))
        column = st.selectbox("Column", names, key=f"test-column-{analysis.id}-{in_force}")
        if column is not None:
            value = where.removeprefix(f"{column}=") if column == in_force else None
            values = class_counts(table, column).index[:_MOST_VALUES_OFFERED]
            st.selectbox(
                "Value of the test rows",
                list(dict.fromkeys([*values, *filter(None, [value])])),
                index=None,
                placeholder="Choose a value",
                **bound(analysis, "test-value", value, lambda new: settle(test_where=new and f"{column}={new}")),
            )


def _from_date(analysis: Analysis, table: Table, settle: Any) -> None:
    question = asked(analysis)
    in_force = question.split_column if question.test_from and question.split == "time" else None
    dates = [column.name for column in table.columns if column.kind == "date" and column.missing < len(table.frame)]
    numbers = [column.name for column in table.columns if column.kind == "number" and column.name != question.target]
    with st.container(horizontal=True):
        names = list(dict.fromkeys(filter(None, [in_force, *dates, *numbers])))
        column = st.selectbox("Time column", names, key=f"test-time-{analysis.id}-{in_force}")
        if column is None:
            return
        late = table.frame[column].quantile(0.75, interpolation="lower")
        st.text_input(
            "First date of the test rows" if isinstance(late, pd.Timestamp) else "First value of the test rows",
            placeholder="" if pd.isna(late) else f"Such as {exact(late) if isinstance(late, float) else late.date()}",
            **bound(
                analysis,
                "test-from",
                question.test_from or "",
                lambda start: settle(
                    test_from=start.strip() or None, split="time", split_column=column, whole_days=None
                ),
            ),
        )
