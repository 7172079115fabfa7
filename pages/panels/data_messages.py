"""What the Data page has to say about the file and the question, with a button for each remedy that is complete."""

from dataclasses import fields

import streamlit as st

from engine.analysis.session import Analysis
from engine.data.dataset import Question
from engine.notes import Note, Remedy
from engine.wording import count
from pages.common.text import plain

from .data_choices import REFUSAL, ask, reread

_NOTES_IN_VIEW = 3
_ABOUT_THE_QUESTION = frozenset(field.name for field in fields(Question))


def refusal() -> None:
    """Why the last change was not made, shown once."""
    if problem := st.session_state.pop(REFUSAL, None):
        st.error(plain(problem))


def problem(analysis: Analysis) -> None:
    """Why the question cannot be asked."""
    assert analysis.problem is not None
    st.error(plain(analysis.problem))
    with st.container(horizontal=True):
        _buttons(analysis, analysis.problem, "problem")


def notes(analysis: Analysis) -> None:
    on_question = analysis.dataset.notes if analysis.dataset else ()
    found = list(enumerate(note for note in (*on_question, *analysis.table.notes) if not note.is_doubt))
    with st.container(gap="xxsmall"):
        for doubt in (note for note in on_question if note.is_doubt):
            with st.container(border=True, horizontal=True, vertical_alignment="center"):
                st.markdown(f":orange[:material/help:] {plain(doubt)}", width="stretch")
                _buttons(analysis, doubt, doubt.code)
        for place, note in found[:_NOTES_IN_VIEW]:
            _line(analysis, note, place)
        if rest := found[_NOTES_IN_VIEW:]:
            with st.expander(count(len(rest), "more note"), type="compact"):
                for place, note in rest:
                    _line(analysis, note, place)


def _line(analysis: Analysis, note: Note, place: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f":material/info: {plain(note)}", width="stretch")
        _buttons(analysis, note, f"note-{place}")


def _buttons(analysis: Analysis, note: Note, scope: str) -> None:
    for remedy in note.remedies:
        if remedy.is_complete:
            st.button(plain(remedy.label), f"{scope}-{remedy.flags}", on_click=_apply, args=(analysis, remedy))


def _apply(analysis: Analysis, remedy: Remedy) -> None:
    """As on the command line, a remedy's columns or values join those already given."""
    is_question = remedy.changes.keys() <= _ABOUT_THE_QUESTION
    before = analysis.question if is_question else analysis.source.options
    changes = {
        name: tuple(dict.fromkeys((*getattr(before, name), *value))) if isinstance(value, tuple) else value
        for name, value in remedy.changes.items()
    }
    if "split" in changes:
        changes = {"whole_days": None} | changes
    (ask if is_question else reread)(analysis, **changes)
