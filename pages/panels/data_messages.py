"""What the Data page has to say about the file and the question."""

import streamlit as st

from engine.analysis.state import Analysis
from engine.wording import count
from pages.common.text import plain

REFUSAL = "data-refusal"
_NOTES_IN_VIEW = 3


def refusal() -> None:
    """Why the last change was not made, shown once."""
    if problem := st.session_state.pop(REFUSAL, None):
        st.error(plain(problem))


def notes(analysis: Analysis) -> None:
    assert analysis.table is not None
    found = [note for note in analysis.table.notes if not note.is_doubt]
    if (dataset := analysis.dataset) is not None:
        found = [*dataset.notes, *found]
    lines = [f":material/info: {plain(note)}" for note in found]
    with st.container(gap="xxsmall"):
        for line in lines[:_NOTES_IN_VIEW]:
            st.markdown(line)
        if rest := lines[_NOTES_IN_VIEW:]:
            st.expander(count(len(rest), "more note"), type="compact").markdown("  \n".join(rest))
