"""Which rows are kept for the test."""

import streamlit as st

from engine.analysis.state import Analysis
from engine.data.identifiers import group_candidates
from engine.data.table import Table
from engine.views.data import split_overview
from pages.common import session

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
        _how(analysis, table)
    with amounts:
        with st.container(horizontal=True):
            _share(analysis, "test_share", "Test rows (%)", 1, "Kept from every fit and choice, to measure results on.")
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


def _how(analysis: Analysis, table: Table) -> None:
    question = asked(analysis)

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
        ask(analysis, split=split, split_column=column)

    st.radio(
        "Choose the test rows",
        list(_SPLITS),
        index=None,
        format_func=lambda split: _SPLITS[split][0],
        captions=[caption for _, caption in _SPLITS.values()],
        **bound(analysis, "split", question.split if question.split in _SPLITS else None, choose),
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
                lambda name: ask(analysis, split=question.split, split_column=name),
            ),
        )


def _share(analysis: Analysis, field: str, label: str, least: int, help_text: str) -> None:
    shown = min(max(round(100 * getattr(asked(analysis), field)), least), 95)
    options = bound(analysis, field, shown, lambda percent: ask(analysis, **{field: percent / 100}))
    st.number_input(label, min_value=least, max_value=95, step=5, help=help_text, **options)
