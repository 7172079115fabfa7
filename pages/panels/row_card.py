"""One row's card: every model's score, one model's reasons, and what would change them."""

import streamlit as st

from engine.analysis.row_card import RowCard
from engine.analysis.rows import Row
from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.views.row import reasons_figure
from pages.common import charts
from pages.common.text import plain

from . import row_what_if


def show(analysis: Analysis, result: Result, row: Row, place: str) -> None:
    """`place` tells this card from another on the same page, as in a dialog."""
    card = RowCard(analysis.state, result, row)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(plain(row.title), anchor=False, width="stretch")
        if card.explainer is not None:
            report_switch(analysis, card, "Add to the report", place)
    st.markdown(plain(card.headline))
    why, others = st.columns([6, 5], gap="large")
    with why, st.spinner("Working out the reasons"):
        _reasons(card, place)
        with st.expander("All its values"):
            st.dataframe({"Column": list(card.cells), "Value": list(card.cells.values())}, hide_index=True)
    with others:
        st.table(card.scores.map(plain), border="horizontal", hide_index=True)
        if card.explainer is not None:
            row_what_if.show(card, place)


def report_switch(analysis: Analysis, card: RowCard, label: str, place: str) -> None:
    key = f"reported-{place}-{card.result.key}-{card.row.key}"
    st.session_state[key] = card.is_reported

    def switch() -> None:
        is_wanted = st.session_state[key]
        analysis.decide(lambda decisions: card.reported(decisions, is_wanted))

    note = "Whoever gets the report then sees this row's name, outcome, scores and the values behind its reasons."
    st.toggle(label, key=key, on_change=switch, help=note)


def _reasons(card: RowCard, place: str) -> None:
    if (explanation := card.explanation) is None:
        st.info("These scores came without their model, so they have no reasons to show.")
        return
    st.markdown(plain(explanation.sentence))
    figure = reasons_figure(explanation, card.threshold, card.result.colour)
    charts.show(figure, f"{card.row.title}: what moved its score under {card.result.name}", key=f"why-{place}")
    if (path := explanation.path) is not None:
        st.markdown(plain(path.sentence))
        if path.steps:
            st.expander("Step by step, with every value").markdown("\n".join(f"1. {plain(s)}" for s in path.steps))
