"""What did this model learn, why this row, and where does it fail?"""

import streamlit as st

from engine.exports.figures import subtitle
from pages.common import charts, controls, explorer, progress, session
from pages.panels import influence, one_row, own_pictures, threshold_rows, weak_spots

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Explain", width="stretch")
progress.wait_for(session.require_dataset(), controls.last_model())
analysis = session.require_results()
in_use = analysis.state.decisions.model
with heading:
    result = controls.model(analysis, sorted(analysis.results(), key=lambda r: r.model is None), in_use, "explain")
if result.dataset.task == "classification":
    tab = explorer.show(analysis, strip_for=result.name)
    if analysis.state.decisions.model != in_use:
        st.rerun()  # Moving the slider has put this model in use, which the picker must hear of.
    if tab.open_cell:
        threshold_rows.show(analysis, tab, tab.open_cell)
charts.are_about(subtitle(analysis.state, result))

views = {"One row": one_row.show, "Where it fails": weak_spots.show}
if result.model is None:
    views = dict(reversed(views.items()))
else:
    views = {
        **({"What it learned": own_pictures.show} if own_pictures.exist(result) else {}),
        "Which columns matter": influence.importance,
        "One column's effect": influence.dependence,
        "Two columns at once": influence.score_map,
        **views,
    }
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
    views[view or next(iter(views))](analysis, result, analysis.state.threshold(result))
if result.model is None and view != "One row":
    st.caption("These scores came without their model, so there is nothing to look inside.")
