"""What does the model say about this file?"""

import streamlit as st

from engine.data.source import Source
from engine.errors import InputError
from pages.common import controls, session
from pages.common.text import plain
from pages.panels import new_rows_scores

st.title("New rows")
analysis = session.require_results()
state = analysis.state
result = controls.model(analysis, state.results, state.result().name, "new-rows")
upload = st.file_uploader(
    "A file with the same columns", key=f"new-rows-{analysis.id}", help="In any order. Extra columns are kept."
)
if upload is not None:
    try:
        new_rows_scores.show(state, result, upload.file_id, Source(upload.name, upload.getvalue()))
    except InputError as error:
        st.error(plain(error))
