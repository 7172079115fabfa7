"""The answer about a file of new rows, its leading figures, and what can be done next."""

import streamlit as st

from engine.analysis.batches import row_set
from engine.analysis.checking import Check
from engine.analysis.judging_files import threshold_again
from engine.analysis.session import Analysis
from engine.analysis.state import AnalysisState, NewFile
from engine.errors import InputError
from engine.evaluation.holding import Movement
from engine.wording import count, exact, percent
from pages.common import notices, session
from pages.common.explorer import TabView
from pages.common.text import plain

from . import new_rows_scores


def show(analysis: Analysis, state: AnalysisState, file: NewFile, check: Check) -> None:
    st.markdown(f"#### {plain(check.verdict)}")
    st.markdown(plain(f"{check.on_rows} {check.on_drift}"))
    for column, movement in zip(st.columns(4), check.holding.leading.values(), strict=False):
        with column:
            _figure(movement, check.evaluation.judged.title)
    with st.container(gap="xxsmall"):
        for note in check.caveats:
            st.markdown(f":orange[:material/info:] {plain(note)}")
    with st.container(horizontal=True, vertical_alignment="center"):
        new_rows_scores.download(state, state.result(check.model.name), file)
        if len(check.batch.known):
            _open_in_thresholds(analysis, state, file, check)
            if check.threshold is not None:
                _choose_again(analysis, state, file, check)
        if rest := [note for note in check.notes if not note.is_doubt and note not in check.caveats]:
            with st.popover(f"{count(len(rest), 'note')} on the file", icon=":material/info:"):
                for note in rest:
                    st.markdown(plain(note))


def _figure(movement: Movement, before: str) -> None:
    gauge, gap = movement.gauge, movement.now.value - movement.before.value
    st.metric(
        gauge.title,
        gauge.said(movement.now.value),
        f"from {gauge.said(movement.before.value)}: {movement.standing.lower()}",
        delta_color="gray"
        if not movement.is_real
        else "red"
        if movement.is_worse
        else "green"
        if gauge.sign
        else "orange",
        delta_arrow="up" if gap > 0 else "down" if gap < 0 else "off",
        help=plain(f"Beside its value on {before}."),
        border=True,
    )


def _open_in_thresholds(analysis: Analysis, state: AnalysisState, file: NewFile, check: Check) -> None:
    try:
        row_set(state, check.batch, state.results)
    except InputError as error:
        st.button("Explore these rows", disabled=True, help=plain(error))
        return
    if st.button("Explore these rows", help="Thresholds and Compare can both switch to this file."):
        analysis.explore_file(file)
        session.kept("explorer-view", TabView).part = st.session_state["row-set"] = check.batch.name
        st.switch_page("pages/thresholds.py")


def _choose_again(analysis: Analysis, state: AnalysisState, file: NewFile, check: Check) -> None:
    assert check.threshold is not None
    model, rule = check.model, state.decisions.rule_for(check.model.name)
    if check.chose_threshold:
        if st.button("Back to the rule's own threshold"):
            analysis.decide(lambda decisions: decisions.with_rule(model.name, model.key, rule))
            st.rerun()
        return
    with st.popover("Choose the threshold again"):
        try:
            again = threshold_again(state, check)
        except InputError as error:
            st.markdown(plain(error))
            return
        counts = check.scored.take(check.batch.known).counts()
        for lead, value in (("In force", check.threshold.value), (again.reason, again.value)):
            seen = counts.at(value)
            rates = f"{percent(seen.recall)} recall, {percent(seen.precision)} precision"
            st.markdown(
                f"**{plain(lead)}:** above {exact(value)}  \n{rates}, {percent(seen.alert_rate)} of rows flagged"
            )
        if again.shortfall:
            st.warning(plain(again.shortfall))
        st.caption("It is recorded as set on this file, which can then no longer judge it. The model stays as it is.")
        if st.button(f"Use {exact(again.value)}", f"again-{file.id}-{model.key}-{again.value}", type="primary"):
            with notices.refusals():
                analysis.take_threshold(file, state.result(model.name), again.value)
                st.rerun()
