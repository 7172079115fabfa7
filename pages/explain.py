"""What did this model learn?"""

import streamlit as st

from pages.common import controls, explorer, progress, session
from pages.panels import influence, own_pictures, threshold_rows

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Explain", width="stretch")
progress.wait_for(session.require_dataset(), controls.last_model())
analysis = session.require_results()
fitted = [result for result in analysis.results() if result.model is not None]
if not fitted:
    st.info("These scores came without their model, so there is nothing to look inside.")
    st.page_link("pages/compare.py", label="Compare the scores", icon=":material/arrow_forward:", icon_position="right")
    st.stop()

with heading:
    result = controls.model(analysis, fitted, analysis.state.decisions.model, "explain")
if result.dataset.task == "classification" and (tab := explorer.show(analysis, strip_for=result.name)).open_cell:
    threshold_rows.show(analysis.evaluation, tab, tab.open_cell)
threshold = analysis.state.threshold(result)

views = {
    "Which columns matter": influence.importance,
    "One column's effect": influence.dependence,
    "Two columns at once": influence.score_map,
}
if own_pictures.exist(result):
    views = {"What it learned": own_pictures.show, **views}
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
