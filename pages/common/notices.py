"""What any page may have to say: that a change was refused, is not saved, or can be undone."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from engine.analysis.fitting import CANCELLED, INTERRUPTED
from engine.analysis.library import autosave_of
from engine.analysis.session import Analysis
from engine.errors import InputError
from engine.notes import Note

from .text import plain

_PROBLEM_SHOWN = "save-problem-shown"
_DISMISSED = "undo-dismissed"


@contextmanager
def refusals() -> Iterator[None]:
    """A refused change is said in passing, and the page stays as it is."""
    try:
        yield
    except InputError as error:
        st.toast(plain(error), icon=":material/error:", duration="long")


def unsaved(analysis: Analysis) -> None:
    st.session_state[_PROBLEM_SHOWN] = problem = autosave_of(analysis).problem
    if problem:
        st.warning(plain(problem))


def await_save(analysis: Analysis) -> None:
    """Draws the page again if it then has something else to say about saving."""
    analysis.flush()
    if autosave_of(analysis).problem != st.session_state.get(_PROBLEM_SHOWN):
        st.rerun()


def way_back(analysis: Analysis) -> None:
    undo, dismissed = analysis.last_undo, st.session_state.setdefault(_DISMISSED, weakref.WeakSet())
    if undo is None or undo in dismissed:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.markdown(plain(undo.text), width="stretch")
        if st.button("Undo", f"undo-{id(undo)}", size="small"):
            with refusals():
                analysis.undo(undo)
                st.rerun()
        if st.button("Dismiss", f"dismiss-{id(undo)}", type="tertiary"):
            dismissed.add(undo)
            st.rerun()


def unfinished(why: Note, prefix: str = "") -> None:
    """Why a model has no result."""
    show = st.caption if why == CANCELLED else st.warning if why.code == INTERRUPTED.code else st.error
    show(plain(f"{prefix}{why}"))
