"""Where a table comes from: an upload or a sample."""

import io
from dataclasses import replace

import streamlit as st

from engine.analysis.opening import open_file
from engine.analysis.saving import from_archive
from engine.analysis.state import AnalysisState
from engine.data.samples import SAMPLES, SampleTable
from engine.data.source import Source
from engine.errors import InputError
from engine.storage.format import SUFFIX
from pages.common import session
from pages.common.text import plain

from . import data_reading

_REFUSED = "data-refused-upload"
_ICONS = {
    "bank_marketing": "account_balance",
    "flight_cancellations": "flight_takeoff",
    "telecom_churn": "call",
    "spam": "mail",
    "ozone": "sunny",
}


def welcome() -> None:
    st.title("Find the rare cases that matter")
    st.markdown(
        "Fraud, churn, failure, disease: bring a table with a rare outcome, and see what each model "
        "**catches**, **misses** and **costs** as you slide its threshold."
    )
    st.subheader("Start with your own table")
    _uploader("collapsed")
    st.caption(
        "One row for each case, and a column that says what happened. CSV, TSV, Excel or Parquet, zipped or not."
    )
    with st.container():
        refused_upload()
    st.subheader("Or try a sample")
    for column, sample in zip(st.columns(len(SAMPLES), border=True), SAMPLES.values(), strict=True):
        with column:
            _card(sample)
    with st.expander("Where the samples come from", type="compact"):
        st.caption("  \n".join(f"**{sample.title}:** {plain(sample.credit)}" for sample in SAMPLES.values()))


def _card(sample: SampleTable) -> None:
    with st.container(height="stretch", vertical_alignment="distribute"):
        st.markdown(f":primary[:material/{_ICONS[sample.key]}:] **{sample.title}**  \n{sample.description}")
        label = f"Explore {sample.unit}" if sample.question.positive else f"Explore {sample.title.lower()}"
        is_first = sample.key == next(iter(SAMPLES))
        if st.button(label, f"sample-{sample.key}", type="primary" if is_first else "secondary", width="stretch"):
            _open(sample)


def _open(sample: SampleTable) -> None:
    session.open_sample(sample.key)
    st.switch_page("pages/explain.py" if sample.question.task == "regression" else "pages/thresholds.py")


def another_table() -> None:
    # A new key closes it once the new table is in.
    with st.popover("Open another table", icon=":material/upload:", key=f"another-{session.scope()}"):
        _uploader("visible")
        st.caption("Or try a sample. This analysis stays saved.")
        with st.container(horizontal=True, width=420, gap="xsmall"):
            for sample in SAMPLES.values():
                if st.button(sample.title, f"sample-{sample.key}", icon=f":material/{_ICONS[sample.key]}:"):
                    _open(sample)


def _uploader(label_visibility: str) -> None:
    key = f"upload-{session.scope()}"

    def arrived() -> None:
        upload = st.session_state[key]
        st.session_state[_REFUSED] = None
        if upload is not None:
            _start(Source(upload.name, upload.getvalue()))

    st.file_uploader("Upload a table", key=key, on_change=arrived, label_visibility=label_visibility)  # type: ignore[call-overload]


def _start(source: Source) -> None:
    try:
        with st.spinner(plain(f"Reading {source.name}")):
            session.start(_opened(source))
    except InputError as error:
        st.session_state[_REFUSED] = (session.scope(), source, error.note)
    else:
        st.session_state[_REFUSED] = None


def _opened(source: Source) -> AnalysisState:
    if source.name.lower().endswith(SUFFIX):
        return from_archive(io.BytesIO(source.data), source.name)
    return open_file(source)


def refused_upload() -> None:
    """Says why the last upload could not be read, and lets the user say how to read it."""
    owner, source, problem = st.session_state.get(_REFUSED) or (None, None, None)
    if source is None or problem is None or owner != session.scope():
        st.session_state[_REFUSED] = None
        return
    st.error(plain(problem))
    with st.expander("Read it another way", expanded=bool(problem.remedies), type="compact"):
        data_reading.layout_controls(
            "refused",
            source.options,
            lambda **changes: _start(replace(source, options=replace(source.options, **changes))),
        )
