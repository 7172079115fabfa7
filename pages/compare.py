"""Which model is better, is the gap real, and did resampling help?"""

import streamlit as st

from engine.exports.figures import subtitle
from pages.common import charts, controls, progress, session, tabs
from pages.panels import calibration, compare, resampling

heading = st.container(horizontal=True, vertical_alignment="bottom")
heading.title("Compare", width="stretch")
progress.wait_for(session.require_dataset(), controls.last_model())
analysis = session.require_results()
evaluation = analysis.evaluation
with heading:
    part = controls.row_set(evaluation)
charts.are_about(subtitle(analysis.state, part=part))

if evaluation.task == "regression":
    compare.ranking(analysis, evaluation, part)
else:
    views = {
        "Leaderboard": compare.ranking,
        "On equal terms": compare.equal_terms,
        "Score bands": compare.bands,
        "Are the probabilities right?": calibration.show,
        "Does resampling help?": lambda *_: resampling.show(analysis),
    }
    tabs.show(views, "compare-tab", analysis, evaluation, part)
