"""Shows the engine's figures."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from engine.views.theme import PLOTLY_CONFIG

SUBTITLE = "subtitle-of-saved-charts"


def are_about(subtitle: str) -> None:
    """What the charts that follow on this page are of, for the sake of saved copies."""
    st.session_state[SUBTITLE] = subtitle


def show(figure: go.Figure, alt: str, **options: Any) -> Any:
    """`alt` says what the picture shows, for screen readers and as the title of a saved copy."""
    figure.layout.meta = {"title": alt, "subtitle": st.session_state.get(SUBTITLE, "")}
    return st.plotly_chart(figure, config=PLOTLY_CONFIG, alt=alt, **options)


def show_picker(figure: go.Figure, alt: str, slider: str, value_of: Callable[[dict[str, Any]], object]) -> None:
    """A chart on which a click sets the slider with that key, to the `value_of` the point."""
    key = f"{slider}-chart"

    def follow_click() -> None:
        for point in st.session_state[key].selection.points[:1]:
            st.session_state[slider] = value_of(point)

    show(figure, alt, key=key, on_select=follow_click, selection_mode="points")
