"""What a model learned, as its entry in the table of pictures says."""

from importlib import import_module

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.views.pictures import PICTURES
from pages.common import charts
from pages.common.text import plain


def exist(result: Result) -> bool:
    return result.variant.model in PICTURES


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    entry = PICTURES[result.variant.model]
    if entry.panel is not None:
        import_module(f".{entry.panel}", __package__).show(analysis, result, threshold)
    elif entry.draw is not None:
        for caption, figure in entry.draw(result, threshold):
            st.markdown(f"**{plain(caption)}**")
            charts.show(figure, caption)
