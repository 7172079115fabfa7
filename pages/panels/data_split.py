"""Which rows are kept for the test."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.data.dataset import TEST_SHARE
from engine.data.identifiers import group_candidates
from engine.data.table import Table
from engine.views.data import split_overview
from pages.common import session

from . import data_test_rows
from .data_choices import ask, asked, bound

_SPLITS = {
    "stratified": ("At random", "Both parts get the same share of each outcome (stratified)."),
    "group": ("By group", "All rows of one customer, patient or day stay on one side."),
    "time": ("By time", "Models learn from the past and are tested on the latest rows."),
}


def show(analysis: Analysis) -> None:
    table, question = analysis.table, asked(analysis)
    assert table is not None
    how, amounts = st.columns([5, 6], gap="medium")
    with how:
        way = data_test_rows.show(analysis, table)
        if way != "test_from":
            _how(analysis, table, way)
    with amounts:
        with st.container(horizontal=True):
            if way == "holdout":
                _share(analysis, "test_share", "Test rows (%)", 1, "Kept from every fit and choice, to judge them by.")
            _share(
                analysis,
                "reserved_share",
                "Reserved (%)",
                0,
                "The share of the training rows that is set aside for guaranteed thresholds. Only those need any.",
            )
            st.number_input(
                "Seed",
                min_value=0,
                max_value=2**32 - 1,
                help="Another seed draws another split, and other random choices in the models.",
                **bound(analysis, "seed", question.seed, lambda seed: ask(analysis, seed=seed)),
            )
        if analysis.dataset is not None:
            st.dataframe(split_overview(analysis.dataset), hide_index=True)
        if question.split == "time" and question.task == "classification":
            st.checkbox(
                "Also learn from the latest training rows",
                help="They are kept for choosing thresholds. A model that is fitted again with them can rank a little "
                "better, but flags more rows than its threshold was chosen to.",
                **bound(analysis, "refit", question.refit_latest, lambda refit: ask(analysis, refit_latest=refit)),
            )


def _how(analysis: Analysis, table: Table, way: str) -> None:
    question = asked(analysis)
    splits = [split for split in _SPLITS if way != "cv" or split != "time"]

    def split_by(split: str, column: str | None) -> None:
        is_day = split == "group" and column is not None and table.column(column).kind == "date"
        ask(analysis, split=split, split_column=column, whole_days=is_day or None)

    def candidates(split: str) -> list[str]:
        if split == "group":
            return session.cached("group candidates", lambda: group_candidates(table, question.target))
        ordered = [column.name for kind in ("date", "number") for column in table.columns if column.kind == kind]
        return [name for name in ordered if name != question.target]

    def choose(split: str) -> None:
        column = None if split == "stratified" else next(iter(candidates(split)), None)
        # Guessing that some number is a time would quietly cost a predictor.
        if split == "time" and column and table.column(column).kind != "date":
            column = None
        split_by(split, column)

    st.radio(
        {"holdout": "Choose the test rows", "cv": "Make the folds"}.get(way, "Divide the training rows to validate"),
        splits,
        index=None,
        format_func=lambda split: _SPLITS[split][0],
        captions=[_SPLITS[split][1] for split in splits],
        **bound(analysis, "split", question.split if question.split in splits else None, choose),
    )
    if question.split in ("group", "time"):
        st.selectbox(
            "Group column" if question.split == "group" else "Time column",
            list(dict.fromkeys([*candidates(question.split), *filter(None, [question.split_column])])),
            index=None,
            placeholder="Choose a column",
            **bound(
                analysis,
                "split-column",
                question.split_column,
                lambda name: split_by(question.split, name),
            ),
        )


def _share(analysis: Analysis, field: str, label: str, least: int, help_text: str) -> None:
    share = getattr(asked(analysis), field)
    shown = min(max(round(100 * (TEST_SHARE if share is None else share)), least), 95)
    options = bound(analysis, field, shown, lambda percent: ask(analysis, **{field: percent / 100}))
    st.number_input(label, min_value=least, max_value=95, step=5, help=help_text, **options)
