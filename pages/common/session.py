"""Ties a browser tab to its analysis, which the address names so that a refresh finds it again."""

import gc
from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import NoReturn, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.analysis import opening
from engine.analysis.library import Library, Visit
from engine.analysis.session import Analysis
from engine.analysis.state import AnalysisState
from engine.errors import InputError
from engine.storage.store import default_home

from . import notices, progress
from .text import plain

_OPENING = "address-being-opened"
_KEPT = "kept-with-the-analysis"
_HERE = Path(__file__).parent
LOGO_MARK = str(_HERE / "logo_mark.svg")

Value = TypeVar("Value")


@cache
def library() -> Library:
    return Library(default_home())


def begin() -> None:
    """Runs before every page: follows the address, and keeps it pointing at the current analysis."""
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "app.css")
    # Always there, so that a notice never shifts the page's elements, which would rebuild the explorer in mid-drag.
    with st.container(key="notices"):
        st.html(_HERE / "single_clicks.html", unsafe_allow_javascript=True)
        try:
            _follow_address()
        except InputError as error:
            st.error(plain(error))
        if (analysis := current()) is not None and not library().holds(analysis):
            analysis = _visit().analysis = None  # It was deleted, perhaps in another tab.
        if analysis is None:
            st.query_params.pop("analysis", None)
        else:
            if st.query_params.get("analysis") != analysis.id:
                st.query_params["analysis"] = analysis.id
            analysis.refresh()
            notices.unsaved(analysis)
    with st.container(key="undo-floating"):
        if analysis is not None:
            notices.way_back(analysis)


def current() -> Analysis | None:
    return _visit().analysis


def scope() -> str:
    """For the keys of widgets that start afresh with each analysis."""
    return analysis.id if (analysis := current()) else "none"


def kept(name: str, make: Callable[[], Value]) -> Value:
    """Something of this tab's own, until it turns to another analysis."""
    values = st.session_state.setdefault(_KEPT, {})
    if name not in values:
        values[name] = make()
    return values[name]


def visited() -> set[str]:
    """The analyses that this tab has had open."""
    return st.session_state.setdefault("visited", set())


def start(state: AnalysisState) -> Analysis:
    return _arrive(library().add(state, _visit()))


def reopen(analysis_id: str) -> Analysis:
    return _arrive(library().open(analysis_id, _visit()))


def open_sample(key: str, models: Iterable[str] | None = None) -> None:
    start(opening.open_sample(key, models)).fit()


def cached(key: Hashable, compute: Callable[[], Value]) -> Value:
    """A costly value, kept with the dataset."""
    dataset = analysis.dataset if (analysis := current()) else None
    return compute() if dataset is None else dataset.cache.get(key, compute)


def require_dataset() -> Analysis:
    """The current analysis if it has a usable question; otherwise says what to do, and ends the page."""
    if (analysis := current()) is None:
        st.info("Nothing is loaded yet. Bring a table of your own, or try a sample.")
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Try the bank sample", type="primary"):
                open_sample("bank_marketing")
                st.rerun()
            _stop_at("pages/data.py", "Load a table")
    if analysis.dataset is None:
        st.error(plain(analysis.problem))
        _stop_at("pages/data.py", "Fix this on the Data page")
    return analysis


def require_results() -> Analysis:
    """The current analysis once it has a result. Fits what is missing, and redraws the page as results arrive."""
    analysis = require_dataset()
    analysis.fit(retry=False)
    is_fitting = progress.watch(analysis)
    if not analysis.results():
        if is_fitting:
            st.stop()
        st.info("No model is fitted yet.")
        for name, why in analysis.state.failures.items():
            notices.unfinished(why, f"{name}: ")
        _stop_at("pages/models.py", "Choose and fit models")
    return analysis


def _visit() -> Visit:
    if "visit" not in st.session_state:
        context = get_script_run_ctx()
        assert context is not None
        st.session_state["visit"] = Visit(partial(runtime.get_instance().is_active_session, context.session_id))
    return st.session_state["visit"]


def _arrive(analysis: Analysis) -> Analysis:
    """Let go of all that belonged to the last analysis. Streamlit would keep every upload until the tab closes."""
    st.session_state.pop(_KEPT, None)
    if visited() and (context := get_script_run_ctx()) is not None:
        context.uploaded_file_mgr.remove_session_files(context.session_id)
        gc.collect()  # Few objects hold much memory here, so the collector would be slow to come by itself.
    st.query_params["analysis"] = analysis.id
    visited().add(analysis.id)
    return analysis


def _stop_at(page: str, label: str) -> NoReturn:
    st.page_link(page, label=label, icon=":material/arrow_forward:", icon_position="right")
    st.stop()


def _follow_address() -> None:
    """What the address asks for is noted first: going to another page meanwhile ends this run and clears it."""
    address = st.query_params.to_dict()
    if address.get("sample") or address.get("analysis", "") not in ("", scope()):
        st.session_state[_OPENING] = address
    if not (address := st.session_state.get(_OPENING, {})):
        return
    for name in ("sample", "models"):
        st.query_params.pop(name, None)
    try:
        with st.spinner("Opening the analysis"):
            _open(address)
    except Exception:  # Streamlit's own way of ending a run is no Exception.
        st.session_state.pop(_OPENING, None)
        raise
    st.session_state.pop(_OPENING, None)


def _open(address: dict[str, str]) -> None:
    if sample := address.get("sample"):
        open_sample(sample, address["models"].split(",") if address.get("models") else None)
    else:
        reopen(address["analysis"])
