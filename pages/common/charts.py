"""Shows the engine's figures."""

from typing import Any

import plotly.graph_objects as go
import streamlit as st

from engine.views.theme import PLOTLY_CONFIG


def show(figure: go.Figure, alt: str, **options: Any) -> Any:
    """`alt` says what the picture shows, for screen readers."""
    return st.plotly_chart(figure, config=PLOTLY_CONFIG, alt=alt, **options)
