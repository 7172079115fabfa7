"""Shows the fits under way, and redraws the page when one of them ends."""

from collections.abc import Callable

import streamlit as st

from engine.analysis.session import Analysis
from engine.wording import listing

from .text import plain

POLL_SECONDS = 0.3


def busy_with(analysis: Analysis) -> tuple[str, ...]:
    return tuple(variant.name for variant, _ in analysis.running())


def poll(state: Callable[[], object], draw: Callable[[], None], *, expected: object) -> None:
    """Repeat `draw` on its own while `expected` is truthy, and rerun the whole page once `state()` differs from it."""

    @st.fragment(run_every=POLL_SECONDS if expected else None)
    def refresh() -> None:
        if state() != expected:
            st.rerun()
        draw()

    refresh()


def watch(analysis: Analysis) -> bool:
    """A bar for each fit while there is nothing else to see, and then one that floats clear of the page.

    Returns whether any fit is being watched, in which case the page will be run again.
    """
    busy = busy_with(analysis)
    is_waiting = not analysis.results()

    def draw() -> None:
        running = analysis.running()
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
        shown = [variant for variant, _ in running]
        st.button("Cancel", on_click=analysis.cancel, args=[shown], type="secondary" if is_waiting else "tertiary")

    with st.container(key="fits-waiting" if is_waiting else "fits-floating"):
        poll(lambda: busy_with(analysis), draw, expected=busy)
    return bool(busy)


def wait_for(analysis: Analysis, name: str | None) -> None:
    """Hold the page while this model is refitted, so that it comes back on the same model and the same tab."""
    place = st.empty()
    for variant, activity in analysis.running():
        if variant.name == name:
            with place.container(horizontal=True, vertical_alignment="bottom"):
                bar = st.empty()
                st.button("Cancel", "cancel-refit", on_click=analysis.cancel, args=[[variant]])
            while activity.is_running:
                bar.progress(activity.done, plain(f"Fitting {name} again"))
                activity.wait(POLL_SECONDS)
            place.empty()
