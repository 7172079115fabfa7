"""What the Data page has to say about the file and the question."""

import streamlit as st

from engine.analysis.state import Analysis
from engine.data.dataset import Dataset
from engine.data.spelling import quoted
from engine.wording import count
from pages.common.text import sentence

REFUSAL = "data-refusal"
_NOTES_IN_VIEW = 3


def refusal() -> None:
    """Why the last change was not made, shown once."""
    if problem := st.session_state.pop(REFUSAL, None):
        st.error(sentence(problem))


def notes(analysis: Analysis) -> None:
    assert analysis.table is not None
    found = [note for note in analysis.table.notes if note not in analysis.table.doubts.values()]
    if (dataset := analysis.dataset) is not None:
        found = [*_left_out(dataset), *dataset.notes, *found]
    lines = [f":material/info: {sentence(note)}" for note in found]
    with st.container(gap="xxsmall"):
        for line in lines[:_NOTES_IN_VIEW]:
            st.markdown(line)
        if rest := lines[_NOTES_IN_VIEW:]:
            st.expander(count(len(rest), "more note"), type="compact").markdown("  \n".join(rest))


def _left_out(dataset: Dataset) -> list[str]:
    """The columns that are out without the user having said so."""
    question = dataset.question
    names = [name for name in dataset.excluded if name not in (*question.exclude, question.split_column)]
    if len(names) == 1:
        return [f"{quoted(names)} is not used. {dataset.excluded[names[0]]}"]
    return [f"{quoted(names)} are not used; Columns, below, says why and puts them back."] if names else []
