"""Was my file read correctly, what am I predicting, and how rare is it?"""

import streamlit as st

from engine.wording import count
from pages.common import session, tabs
from pages.common.text import plain
from pages.panels import data_columns, data_messages, data_reading, data_sources, data_split, data_target, saved

analysis = session.current()

if analysis is None:
    data_sources.welcome()
else:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(plain(analysis.state.title), width="content")
        rows, columns = analysis.table.frame.shape
        st.caption(f"{count(rows, 'row')}, {count(columns, 'column')}")
        data_sources.another_table()
    # In a box of their own, or all below would be built anew whenever a message comes or goes.
    with st.container():
        data_sources.refused_upload()
        data_messages.refusal()
        data_reading.doubts(analysis)
    data_target.show(analysis)
    data_messages.notes(analysis)

    panels = {
        "Columns": data_columns.show,
        "Rows": data_columns.preview,
        "Test split": data_split.show,
        "How it was read": data_reading.show,
    }
    tabs.show(panels, "data-tab", analysis)

saved.show()
