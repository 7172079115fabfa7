"""The files of new rows: adding, picking and removing them, and how each is read."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.analysis.checking import Check
from engine.analysis.session import Analysis
from engine.analysis.state import AnalysisState, NewFile
from engine.data.new_rows import read_new_rows
from engine.data.source import Source
from engine.data.table import Table
from engine.errors import InputError
from engine.notes import Note
from pages.common import notices, session
from pages.common.text import plain

from . import data_reading
from .data_choices import bound


@dataclass
class _Picked:
    """The file that this tab shows, and how many uploads it has taken in."""

    file_id: str = ""
    uploads: int = 0


def picker(analysis: Analysis, state: AnalysisState) -> NewFile | None:
    if not state.new_files:
        return None
    picked, files = session.kept("new-file", _Picked), {file.id: file for file in state.new_files}
    file = files.get(picked.file_id, state.new_files[-1])
    wiring = bound(analysis, "new-file", file.id, lambda file_id: setattr(picked, "file_id", file_id))
    st.selectbox("File", list(files), format_func=lambda file_id: files[file_id].name, width=260, **wiring)
    st.button("Remove", f"remove-{file.id}", icon=":material/delete:", on_click=analysis.remove_file, args=(file,))
    return file


def uploader(analysis: Analysis, is_first: bool) -> None:
    picked = session.kept("new-file", _Picked)
    key = f"new-rows-{analysis.id}-{picked.uploads}"

    def arrived() -> None:
        """The analysis keeps the bytes. A new key empties the box, and Streamlit's own copy is let go."""
        picked.uploads += 1
        for upload in st.session_state[key]:
            with notices.refusals():
                picked.file_id = analysis.add_file(Source(upload.name, upload.getvalue())).id
            if (context := get_script_run_ctx()) is not None:
                context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]

    if is_first:
        st.markdown("#### Score a new file, and see whether the model still holds on it")
        judging = f"If it has {analysis.question.target!r} too, its rows judge the model, which stays as it is."
        st.markdown(plain(f"It needs the same columns, in any order. {judging} Several files give a trend."))
    st.file_uploader(
        "Files of new rows", accept_multiple_files=True, key=key, on_change=arrived, label_visibility="collapsed"
    )


def refusal(analysis: Analysis, file: NewFile, why: Note) -> None:
    """Why nothing is scored, with the remedies as buttons and every reading control at hand."""
    data_reading.questions(f"refused-{file.id}", [why], _change(analysis, file))
    table = None
    with suppress(InputError):  # With no column asked for, a file still tells its sheets and layout.
        table = file.cache.latest("layout", None, lambda: read_new_rows(file.source, analysis.table, ()).typed)
    with st.expander("Read it another way", expanded=not any(each.is_complete for each in why.remedies)):
        _controls(analysis, file, table)


def doubts(analysis: Analysis, file: NewFile, check: Check) -> None:
    with st.container():
        open_questions = [note for note in check.notes if note.is_doubt]
        data_reading.questions(f"doubt-{file.id}", open_questions, _change(analysis, file))


def reading(analysis: Analysis, file: NewFile, check: Check) -> None:
    _controls(analysis, file, check.batch.table)


def _controls(analysis: Analysis, file: NewFile, table: Table | None) -> None:
    data_reading.controls(f"new-{file.id}", file.source.options, table, _change(analysis, file))
    data_reading.conversions(f"new-{file.id}", file.source.options, _change(analysis, file))


def _change(analysis: Analysis, file: NewFile) -> Callable[..., None]:
    def change(**changes: Any) -> None:
        with notices.refusals():
            analysis.reread_file(file, **changes)

    return change
