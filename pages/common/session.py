"""Ties a browser tab to its analysis, which the address names so that a refresh finds it again."""

import gc
from collections.abc import Callable, Hashable, Iterable
from functools import cache
from pathlib import Path
from typing import NoReturn, TypeVar

import streamlit as st

from engine.analysis.library import Library, autosave_of
from engine.analysis.state import Analysis
from engine.data.dataset import Question
from engine.data.samples import SAMPLES
from engine.data.source import Source
from engine.errors import InputError
from engine.storage.store import default_home
from engine.wording import listing

from . import progress
from .text import plain

_OPENING = "address-being-opened"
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
    notices = st.container(key="notices")
    with notices:
        try:
            _follow_address()
        except InputError as error:
            st.error(plain(error))
    analysis = current()
    if analysis.table is not None and not library().holds(analysis):
        analysis = st.session_state["analysis"] = Analysis()  # It was deleted, perhaps in another tab.
    if analysis.table is None:
        st.query_params.pop("analysis", None)
        return
    if st.query_params.get("analysis") != analysis.id:
        st.query_params["analysis"] = analysis.id
    if problem := autosave_of(analysis).problem:
        notices.warning(plain(problem))


def current() -> Analysis:
    if "analysis" not in st.session_state:
        st.session_state["analysis"] = Analysis()
    return st.session_state["analysis"]


def visited() -> set[str]:
    """The analyses that this tab has had open."""
    return st.session_state.setdefault("visited", set())


def switch_to(analysis: Analysis) -> Analysis:
    """Make a new or reopened analysis the current one. The last one stays saved, but its fits stop."""
    if not library().holds(analysis):
        library().add(analysis)
    leaves_a_table = current() is not analysis and current().table is not None
    if leaves_a_table:
        current().cancel()
    st.session_state["analysis"] = analysis
    if leaves_a_table:
        gc.collect()  # Few objects hold much memory here, so the collector would be slow to come by itself.
    st.query_params["analysis"] = analysis.id
    visited().add(analysis.id)
    return analysis


def start(source: Source, question: Question | None = None) -> Analysis:
    analysis = Analysis()
    analysis.load(source, question)
    return switch_to(analysis)


def open_sample(key: str, models: Iterable[str] | None = None) -> Analysis:
    if key not in SAMPLES:
        raise InputError(f"There is no sample called {key!r}: choose from {listing(list(SAMPLES), 'or')}.")
    sample, analysis = SAMPLES[key], Analysis()
    analysis.load(sample.source(), sample.question, models or sample.models)
    analysis.title, analysis.unit = sample.title, sample.unit
    analysis.fit()
    return switch_to(analysis)


def cached(key: Hashable, compute: Callable[[], Value]) -> Value:
    """A costly value, kept with the dataset. It must not hold the analysis, a result or the dataset itself."""
    dataset = current().dataset
    return compute() if dataset is None else dataset.cache.get(key, compute)


def require_dataset() -> Analysis:
    """The current analysis if it has a usable question; otherwise says what to do, and ends the page."""
    analysis = current()
    if analysis.table is None:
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
        _stop_for_lack_of_models(analysis)
    return analysis


def _stop_for_lack_of_models(analysis: Analysis) -> NoReturn:
    st.info("No model is fitted yet.")
    for variant in analysis.lineup.variants:
        if (activity := analysis.lineup.activity(variant)) and activity.problem:
            st.error(plain(f"{variant.name}: {activity.problem}"))
    _stop_at("pages/models.py", "Choose and fit models")


def _stop_at(page: str, label: str) -> NoReturn:
    st.page_link(page, label=label, icon=":material/arrow_forward:", icon_position="right")
    st.stop()


def _follow_address() -> None:
    """What the address asks for is noted first: going to another page meanwhile ends this run and clears it."""
    address = st.query_params.to_dict()
    if address.get("sample") or address.get("analysis", "") not in ("", current().id):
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
        switch_to(library().open(address["analysis"]))
