"""Which models, settings and sampling? How is the fit going?"""

import streamlit as st

from pages.common import progress, session
from pages.panels import model_editor, model_list

heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Models", width="stretch")
analysis = session.require_dataset()
analysis.fit(retry=False)

model_list.adders(analysis)
busy = progress.busy_with(analysis)
with heading:
    model_list.next_step(analysis, busy)
listing, editor = st.columns([5, 6], gap="medium")
with listing:
    model_list.show(analysis, busy)
with editor, st.container(key="editor"):
    if (variant := model_list.selected(analysis)) is not None:
        model_editor.show(analysis, variant)
if len(analysis.variants) > model_list.CARDS_IN_VIEW and analysis.results():
    progress.watch(analysis)
