"""What did this model learn?"""

from importlib import import_module
from importlib.util import find_spec

import streamlit as st

from engine.analysis.thresholds import threshold_of
from pages.common import controls, progress, session
from pages.panels import influence

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Explain", width="stretch")
progress.wait_for(session.current(), controls.last_model())
analysis = session.require_results()
fitted = [result for result in analysis.results() if result.model is not None]
if not fitted:
    st.info("Imported scores come without their model, so there is nothing to look inside.")
    st.page_link("pages/compare.py", label="Compare the scores", icon=":material/arrow_forward:", icon_position="right")
    st.stop()

with heading:
    result = controls.model(analysis, fitted, analysis.decisions.model, "explain")
threshold = threshold_of(analysis, result).value if result.dataset.task == "classification" else None

views = {
    "Which columns matter": influence.importance,
    "One column's effect": influence.dependence,
    "Two columns at once": influence.score_map,
}
if find_spec(own_pictures := f"pages.panels.explain_{result.variant.model}"):
    views = {"What it learned": import_module(own_pictures).show, **views}
with heading:
    view = st.segmented_control(
        "View",
        list(views),
        default=next(iter(views)),
        required=True,
        key=f"view-{len(views)}",
        label_visibility="collapsed",
        persist_state="session",
    )
with st.spinner("Drawing"):
    views[view or next(iter(views))](analysis, result, threshold)
