"""Which model is better, is the gap real, and did resampling help?"""

import streamlit as st

from pages.common import controls, session, tabs
from pages.panels import compare, resampling

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Compare", width="stretch")
analysis = session.require_results()
evaluation = analysis.evaluation
with heading:
    part = controls.row_set(evaluation)

if evaluation.task == "regression":
    compare.ranking(evaluation, part)
else:
    views = {
        "Leaderboard": compare.ranking,
        "On equal terms": compare.equal_terms,
        "Are the probabilities right?": compare.calibration,
        "Does resampling help?": lambda *_: resampling.show(analysis),
    }
    tabs.show(views, "compare-tab", evaluation, part)
