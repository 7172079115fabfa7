"""Which models, settings and sampling? How is the fit going?"""

import streamlit as st

from pages.common import session
from pages.panels import model_editor, model_list

st.title("Models")
analysis = session.require_dataset()
analysis.fit(retry=False)

model_list.adders(analysis)
listing, editor = st.columns([5, 6], gap="large")
with listing:
    model_list.show(analysis)
with editor, st.container(key="editor"):
    if (variant := model_list.selected(analysis)) is not None:
        model_editor.show(analysis, variant)
