"""The fields for how a variant meets imbalance: resampling, with its picture, and calibration."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.calibration import CALIBRATIONS
from engine.training.preview import preview_sampling
from engine.training.sampling import METHODS, Sampling
from engine.training.variant import Variant
from engine.views.fitting import sampling_figure
from engine.wording import number
from pages.common import charts, session

RATIOS = {1 / common: f"1:{common}" for common in (50, 20, 10, 5, 3, 2, 1)}


def sampling_fields(variant: Variant, key: str) -> Sampling:
    left, right = st.columns(2)
    method = left.selectbox(
        "Resampling",
        list(METHODS),
        list(METHODS).index(variant.sampling.method),
        lambda method: METHODS[method][0],
        f"{key}-sampling",
        "Applied only to the rows that a model is fitted on, never to those it is judged on.",
        persist_state="session",
    )
    ratio = right.select_slider(
        "Rare rows to common ones",
        sorted({*RATIOS, variant.sampling.ratio}),
        variant.sampling.ratio,
        lambda ratio: f"1:{number(1 / ratio, 2)}",
        f"{key}-ratio",
        "The balance after resampling. A table that is already more even than this is left as it is.",
        disabled=not Sampling(method).has_ratio,
        persist_state="session",
    )
    st.caption(METHODS[method][1])
    return Sampling(method, ratio if Sampling(method).has_ratio else 1.0)


def calibration_field(variant: Variant, key: str) -> str:
    labels = CALIBRATIONS | ({"auto": "None"} if variant.is_imported else {})
    options = [option for option in labels if option != "none" or not variant.is_imported]
    return st.selectbox(
        "Calibration",
        options,
        options.index(variant.calibration) if variant.calibration in options else 0,
        labels.__getitem__,
        f"{key}-calibration",
        "Turns scores into probabilities at the real base rate, without changing their order. "
        "Sigmoid needs few rows; isotonic is more flexible and needs a few hundred positives.",
        persist_state="session",
    )


def picture(analysis: Analysis, sampling: Sampling) -> None:
    dataset = analysis.require_dataset()
    with st.spinner("Resampling"):
        preview = session.cached(("sampling", sampling), lambda: preview_sampling(dataset, sampling))
    charts.show(
        sampling_figure(preview, dataset, sampling.method == "weights"), "Training rows before and after resampling"
    )
    st.caption("A draw from the training rows, flattened onto the two directions in which they differ most.")
