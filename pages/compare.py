"""Which model is better, is the gap real, and did resampling help?"""

import streamlit as st

from pages.common import controls, session
from pages.panels import compare, resampling

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Compare", width="stretch")
analysis = session.require_results()
with heading:
    part = controls.row_set(analysis)

if analysis.require_dataset().task == "regression":
    compare.ranking(analysis, part)
else:
    views = {
        "Leaderboard": compare.ranking,
        "On equal terms": compare.equal_terms,
        "Are the probabilities right?": compare.calibration,
        "Does resampling help?": resampling.show,
    }
    for tab, show in zip(st.tabs(list(views), key="compare-tab", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                show(analysis, part)
