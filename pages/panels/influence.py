"""The Explain page's pictures that suit any model."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from engine.analysis.session import Analysis
from engine.inspection.inspector import Inspector
from engine.progress import Monitor
from engine.training.result import Result
from engine.views import influence as figures
from engine.wording import exact
from pages.common import charts, controls, scene, session

# scenes.css knows the score map by this name.
_MAP = "score-map"
_NOT_HELD_OUT = " The final model has trained on every row, so this shows what it leans on, not what holds on new rows."


def importance(analysis: Analysis, result: Result, threshold: float | None) -> None:
    inspector = Inspector(result)
    with _progress() as monitor:
        found = inspector.importance(monitor)
    st.markdown(
        f"How much worse the model does on {inspector.rows_name} when one column is shuffled (permutation importance)."
    )
    charts.show(figures.importance_figure(inspector, found), "Permutation importance of each column")
    st.caption(
        "Columns that carry the same information cover for each other, so each can look less important than it is."
        + _NOT_HELD_OUT * result.dataset.is_cross_validated
    )


def dependence(analysis: Analysis, result: Result, threshold: float | None) -> None:
    inspector = Inspector(result)
    column = _pick("Column", inspector, _ranked(inspector))
    scores = session.cached(("dependence", result.key, column), lambda: inspector.dependence(column))
    charts.show(figures.dependence_figure(inspector, column, scores, threshold), "Score against one column")
    st.caption(
        "What the model would say if every row had each value in turn (partial dependence). "
        "It shows how the model behaves, not what causes the outcome."
    )


def score_map(analysis: Analysis, result: Result, threshold: float | None) -> None:
    inspector = Inspector(result)
    columns = _ranked(inspector)
    if len(columns) < 2:
        st.info("This picture needs two columns, and the model has one.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        across = _pick("Across", inspector, columns)
        up = _pick("Up", inspector, figures.partners(inspector, across, columns))
        grids = {across: inspector.grid(across), up: inspector.grid(up)}
        rest = [column for column in columns if column not in grids]
        third = _pick("One panel for each level of", inspector, rest) if rest and threshold is None else None
        like_positives = threshold is not None and st.toggle("Other columns as in a typical positive row")
    if threshold is None:
        scores = inspector.surface(grids if third is None else {**grids, third: inspector.bands(third)})
        charts.show(figures.conditioned_figure(inspector, across, up, third, scores), "Fitted surfaces")
        st.caption("The prediction over two columns. Any further columns are held at their median or commonest value.")
        return
    scores = inspector.surface(grids, like_positives)
    with st.container(key=_MAP):
        edge = figures.boundary(inspector, across, up, scores) | {"frame": f".st-key-{_MAP}"}
        scene.show(edge, "boundary", result, threshold)
        figure = figures.score_map_figure(inspector, across, up, scores, threshold)
        charts.show(figure, f"Score over two columns, at the threshold {exact(threshold)}", key="score-map-chart")
    st.caption(
        "The score with the other columns at their median or commonest value. "
        f"Dots are a draw of {inspector.rows_name}, which differ in their other columns."
    )


def _ranked(inspector: Inspector) -> list[int]:
    with _progress() as monitor:
        return inspector.by_importance(monitor)


def _pick(label: str, inspector: Inspector, columns: list[int]) -> int:
    by_name = {inspector.features[column].name: column for column in columns}
    key = f"influence-{label}-{inspector.result.key}"
    return by_name[
        st.selectbox(label, list(by_name), key=key, width=controls.COLUMN_WIDTH, help="The most important come first.")
    ]


@contextmanager
def _progress() -> Iterator[Monitor]:
    bar = st.empty()

    def hear(done: float, _: object) -> None:
        bar.progress(done, "Shuffling each column in turn")

    yield Monitor(hear)
    bar.empty()
