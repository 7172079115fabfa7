"""What does the model say about this file, and does it still hold?"""

import streamlit as st

from engine.analysis.checking import check_file
from engine.errors import InputError
from pages.common import charts, controls, session, tabs
from pages.panels import new_rows_evidence, new_rows_files, new_rows_scores, new_rows_verdict

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("New rows", width="stretch")
analysis = session.require_results()
state = analysis.state
with heading:
    file = new_rows_files.picker(analysis, state)
    result = controls.model(analysis, state.results, state.result().name, "new-rows")
new_rows_files.uploader(analysis, is_first=file is None)
if file is None:
    st.stop()

try:
    with st.spinner("Checking the file"):
        check = check_file(state, file, result)
except InputError as error:
    new_rows_files.refusal(analysis, file, error.note)
    st.stop()

charts.are_about(f"{state.title}: {result.name} on {len(check.batch.y):,} {state.unit} of {file.name}.")
new_rows_files.doubts(analysis, file, check)
new_rows_verdict.show(analysis, state, file, check)
panels = {
    "What has shifted": lambda: new_rows_evidence.shifts(check),
    "Before and now": lambda: new_rows_evidence.measures(check),
    "Trend": lambda: new_rows_evidence.trend(state, check),
    "Scored rows": lambda: new_rows_scores.preview(analysis, state, result, file),
    "How it was read": lambda: new_rows_files.reading(analysis, file, check),
}
tabs.show(panels, "new-rows-tab")
