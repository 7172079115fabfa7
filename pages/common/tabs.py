"""Tabs of which only the open one is drawn."""

from collections.abc import Callable, Mapping

import streamlit as st


def show(panels: Mapping[str, Callable[..., None]], key: str, *arguments: object) -> None:
    for tab, draw in zip(st.tabs(list(panels), key=key, on_change="rerun"), panels.values(), strict=True):
        if tab.open:
            with tab, st.spinner("Working it out"):
                draw(*arguments)
