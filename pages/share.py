"""The report and the exports."""

import streamlit as st

from pages.common import session
from pages.panels import share

st.title("Share")
analysis = session.require_results()
state = analysis.state

left, right = st.columns(2, gap="small")
with left:
    with st.container(border=True):
        share.report(state)
    with st.container(border=True):
        share.keep(analysis, state)
with right:
    with st.container(border=True):
        share.exports(state)
    with st.container(border=True):
        share.rules(analysis, state)
