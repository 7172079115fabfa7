"""Finding one row, for its card."""

import streamlit as st

from engine.analysis.row_card import reported_cards
from engine.analysis.rows import find_rows, table_row, worst_mistake
from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.wording import count
from pages.common import controls, session
from pages.common.text import plain

from . import row_card, row_list


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    table, dataset = analysis.table, result.dataset
    with st.container(horizontal=True, vertical_alignment="center"):
        text = st.text_input(
            "Find a row",
            key=f"find-row-{analysis.id}",
            type="search",
            placeholder="An identifier, or a row's number",
            label_visibility="collapsed",
            width=controls.COLUMN_WIDTH,
            persist_state="session",
        ).strip()
        if not text:
            worst = "largest error" if threshold is None else "positive with the lowest score"
            st.caption(f"Below is the {worst} among {analysis.evaluation.judged.title}.", width="stretch")
    found = session.cached(("found", text), lambda: find_rows(table, dataset, text)) if text else None
    if found is None or len(found) == 1:
        number = worst_mistake(result) if found is None else int(found[0])
        row_card.show(analysis, result, table_row(table, dataset, number), "found")
    elif len(found):
        st.markdown(f"{count(len(found), 'row')} match.")
        row_list.of_table(analysis, result, found, "found-row", list(dataset.excluded))
    else:
        last = len(table.frame) - 1
        st.info(plain(f"No column that the models leave out holds {text!r}. Rows are numbered from 0 to {last}."))
    reported(analysis)


def reported(analysis: Analysis) -> None:
    """The cards that the report will hold, each of which can be taken out."""
    if cards := reported_cards(analysis.state):
        st.markdown("**Rows in the report**")
        for card in cards:
            row_card.report_switch(analysis, card, plain(f"{card.row.title}, under {card.result.name}"), "list")
