"""Shows the fits under way, and redraws the page when one of them ends."""

from collections.abc import Callable

import streamlit as st

from engine.analysis.state import Analysis
from engine.wording import listing

from .text import plain

POLL_SECONDS = 0.3


def busy_with(analysis: Analysis) -> tuple[str, ...]:
    return tuple(variant.name for variant, _ in analysis.lineup.running())


def poll(state: Callable[[], object], draw: Callable[[], None]) -> None:
    """Repeat `draw` on its own while `state()` is truthy, and rerun the whole page when that changes."""
    before = state()

    @st.fragment(run_every=POLL_SECONDS if before else None)
    def refresh() -> None:
        if state() != before:
            st.rerun()
        draw()

    refresh()


def watch(analysis: Analysis) -> None:
    """A bar for each fit while there is nothing else to see, and then one that floats clear of the page."""
    is_waiting = not analysis.results()
    st.session_state["was_busy"] = bool(busy_with(analysis))

    def draw() -> None:
        running = analysis.lineup.running()
        if not running:
            return
        if is_waiting:
            st.subheader("Fitting the models")
            st.caption("The page opens with the first result. A model's first fit on a new install also compiles it.")
            for variant, activity in running:
                st.progress(activity.done, plain(variant.name), width=560)
        else:
            done = sum(activity.done for _, activity in running) / len(running)
            st.progress(done, plain(f"Still fitting {listing([variant.name for variant, _ in running], most=3)}"))
        st.button("Cancel", on_click=analysis.lineup.cancel, type="secondary" if is_waiting else "tertiary")

    with st.container(key="fits-waiting" if is_waiting else "fits-floating"):
        poll(lambda: busy_with(analysis), draw)


def was_busy() -> bool:
    """Whether this run of the page began to watch a fit, and so will be run again."""
    return st.session_state["was_busy"]
