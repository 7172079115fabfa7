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
    else:
        _draw(result, threshold)


def offer_stills(result: Result, threshold: float | None) -> None:
    """Under a picture that follows the slider, which cannot be saved itself."""
    if st.toggle("Show as a figure to save", key="still-pictures"):
        _draw(result, threshold)


def _draw(result: Result, threshold: float | None) -> None:
    draw = PICTURES[result.variant.model].draw
    for caption, figure in draw(result, threshold) if draw else ():
        st.markdown(f"**{plain(caption)}**")
        charts.show(figure, caption)
