"""The report, exports, and scoring new rows."""

import streamlit as st

from pages.common import session
from pages.panels import share

st.title("Share")
analysis = session.require_results()

left, right = st.columns(2, gap="small")
with left:
    with st.container(border=True):
        share.report(analysis)
    with st.container(border=True):
        share.keep(analysis)
    with st.container(border=True):
        share.exports(analysis)
with right, st.container(border=True):
    share.use_model(analysis)
