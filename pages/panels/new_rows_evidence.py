"""What lies behind the verdict on a file of new rows."""

import streamlit as st

from engine.analysis.checking import Check
from engine.analysis.state import AnalysisState
from engine.analysis.trends import readable_batches, trend_choices, trend_of
from engine.exports.check_tables import MOST_PICTURES, columns_table, measures_table, trend_table
from engine.views.shifts import shifts_figure, trend_figure
from pages.common import charts
from pages.common.text import plain

_PSI = "The population stability index. By custom, under 0.1 is a small shift and over 0.25 a large one."


def shifts(check: Check) -> None:
    colour, shifted = check.model.colour, {column.name: column.shift for column in check.shifted}
    left, right = st.columns([5, 6], gap="large")
    with left:
        title = f"{check.score_name.capitalize()} (PSI {check.scores.psi:.2f})"
        figure = shifts_figure({title: check.scores}, check.evaluation.judged.title.capitalize(), colour)
        charts.show(figure, f"The share of rows in each band of {check.score_name}, before and now")
    with right:
        if shifted:
            st.markdown(plain(f"Shifted columns, by how much the shift matters to {check.model.name}"))
            config = {"PSI": st.column_config.TextColumn(help=_PSI)}
            st.dataframe(columns_table(check), hide_index=True, column_config=config)
            st.caption("The last figure is the average for a row, when that column alone is put back as it was.")
        else:
            st.markdown("No column differs from the original table by more than luck could explain.")
        every = {column.name: column.shift for column in check.columns}
        names = st.multiselect("Columns to picture", list(every), list(shifted)[:MOST_PICTURES], max_selections=12)
    if names:
        figure = shifts_figure({name: every[name] for name in names}, "Original table", colour, 3)
        charts.show(figure, "The share of rows with each value, before and now")


def measures(check: Check) -> None:
    st.dataframe(measures_table(check), hide_index=True, height="content")
    threshold = "" if check.threshold is None else f" Threshold: {check.threshold.reason}."
    st.caption(
        plain(
            f"Ranges are 95% intervals. {check.holding.movements[check.holding.lead].gauge.title} leads the verdict; "
            f"the others need more evidence, so that their number raises no false alarm.{threshold}"
        )
    )


def trend(state: AnalysisState, check: Check) -> None:
    result = state.result(check.model.name)
    batches = readable_batches(state, result)
    if not (choices := trend_choices(state, batches)):
        st.markdown("Add another file, or use one with a column of dates, to see the figures over time.")
        return
    place = 0
    if len(choices) > 1:
        labels = ["File by file" if name is None else f"By {name}" for name in choices]
        place = labels.index(st.selectbox("Periods", labels, width=260))
    found = trend_of(state, result, batches, choices[place])
    figure = trend_figure(found, check.evaluation.judged.title.capitalize(), check.model.colour)
    charts.show(figure, "The model's figures, period by period")
    st.caption(plain(f"By {found.step}. Bars and bands are 95% intervals."))
    st.dataframe(trend_table(found), hide_index=True, height="content")
