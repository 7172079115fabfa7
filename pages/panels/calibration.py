"""Are the probabilities right? A verdict for each model, the way to mend them, and the reliability curves."""

from dataclasses import replace

import streamlit as st

from engine.analysis.session import Analysis
from engine.evaluation import tables
from engine.evaluation.evaluation import Candidate, Evaluation
from engine.evaluation.thresholds import chosen_model
from engine.views.comparison import reliability_figure
from pages.common import charts, controls, notices
from pages.common.text import plain

_HELP = {
    "Slope": "1 is right. Below 1 the probabilities are too extreme, and above 1 too timid.",
    "Intercept": "0 is right. Above 0 they are too low overall, and below 0 too high.",
    "Observed over expected": "1 is right: as many positives happened as the probabilities add up to.",
}


def show(analysis: Analysis, evaluation: Evaluation, part: str) -> None:
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        result = controls.model(analysis, analysis.results(), chosen_model(evaluation).name, "calibration")
        model = evaluation.model(result.name)
        others = [other.name for other in evaluation.models if other is not model]
        beside = st.multiselect("Draw beside it", others, others[:3], width=480)
        raw = any(each.is_calibrated for each in evaluation.models) and st.toggle("Raw scores, before any correction")
    check = tables.calibration_of(evaluation, model, part, raw)
    with answer, st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"#### {plain(f'{model.name}: {check.sentence}')}", width="stretch")
        if not model.is_calibrated and not result.variant.is_external:
            tip = "Fits a correction on validation scores. The order of rows stays; rules choose thresholds again."
            key, is_needed = f"recalibrate-{result.key}", check.needs_recalibration
            if st.button("Recalibrate", key, tip, type="primary" if is_needed else "secondary"):
                with notices.refusals():
                    analysis.fit([analysis.edit(result.variant, replace(result.variant, calibration="sigmoid"))])
                    st.rerun()
            controls.warn_of_refit(analysis, result)
    helps = {title: st.column_config.TextColumn(help=text) for title, text in _HELP.items()}
    st.dataframe(
        tables.calibration_table(evaluation, part, raw), hide_index=True, column_config=helps, height="content"
    )
    _curves(evaluation, [model, *map(evaluation.model, beside)], part, raw)


def _curves(evaluation: Evaluation, models: list[Candidate], part: str, raw: bool) -> None:
    usable = [model for model in models if evaluation.scored(model, part, raw).is_probability]
    if usable:
        curves = {model.name: tables.reliability_of(evaluation, model, part, raw) for model in usable}
        colours = {model.name: model.colour for model in usable}
        charts.show(reliability_figure(curves, colours, evaluation.subject.positive_name), "Reliability curves")
        st.caption(
            "Rows are binned by score (a reliability curve). On the dashed line, a score of 10% means that 10% of "
            "such rows are positive. Below it the model overstates the risk. All ranges are 95% intervals."
        )
