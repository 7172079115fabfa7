"""What a mixture of experts learned: its gates, its experts, their regions, and how the fit went."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.inspection.inspector import Inspector
from engine.models.hme import HMEClassifier, HMERegressor
from engine.training.result import Result
from engine.views import hme as figures
from engine.views.hme_map import ownership_figure
from engine.views.hme_summary import HMESummary
from engine.views.influence import partners
from engine.wording import count
from pages.common import charts, controls, session, tabs
from pages.common.controls import adopt

from . import coefficients

NOTHING = "(nothing)"


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    summary = session.cached(("mixture", result.key), lambda: HMESummary.of(result))
    pictures = {"Gates": _gates, "Experts": _experts, "Who owns what": _ownership, "How the fit went": _likelihood}
    if len(summary.experts) == 1:
        _say_one_is_enough(analysis, result, summary)
        del pictures["Gates"], pictures["Who owns what"]
    tabs.show(pictures, f"hme-picture-{len(pictures)}", result, summary)


def _say_one_is_enough(analysis: Analysis, result: Result, summary: HMESummary) -> None:
    kind = "logistic" if summary.is_classification else "linear"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"No gate earned its place in these rows, so this is one expert: a {kind} model.", width="stretch")
        if result.run.params.get("prune", True):
            tip = "Asks for less evidence and drops none. It may do worse on new rows."
            adopt(analysis, result, "Fit all the experts anyway", {"prune": False, "sparsity": 0.3}, help=tip)


def _gates(result: Result, summary: HMESummary) -> None:
    st.markdown(
        f"The gates share each row among {count(len(summary.experts), 'expert')}, and the model blends their answers."
    )
    charts.show(figures.gates_figure(summary), "The gating tree, with each branch's share of the rows")
    st.caption(
        "Each branch names what most draws a row towards it. Gates are soft: a row near a boundary goes partly each "
        "way. Shares and outcomes are those of the training rows."
    )


def _experts(result: Result, summary: HMESummary) -> None:
    coefficients.introduce(result.dataset)
    if summary.names:
        charts.show(figures.coefficients_figure(summary), "Each expert's coefficients")
    fewer = f", for the {figures.MOST_EXPERTS} largest experts" * (len(summary.experts) > figures.MOST_EXPERTS)
    st.caption(f"The inputs that matter most{fewer}. Orange raises and blue lowers; a dash is no effect.")
    coefficients.offer_all(
        result.dataset, summary.equations, "Outlying values may count for less than these slopes say."
    )


def _ownership(result: Result, summary: HMESummary) -> None:
    inspector, used = Inspector(result), summary.gate_columns().tolist()
    ranked = [*used, *(column for column in range(len(inspector.features)) if column not in used)]
    columns = {inspector.features[column].name: column for column in ranked if len(inspector.grid(column))}
    with st.container(horizontal=True):
        tip = "The columns that the gates use most come first."
        across = st.selectbox(
            "Across", list(columns), key=f"hme-across-{result.key}", width=controls.COLUMN_WIDTH, help=tip
        )
        others = [
            inspector.features[column].name for column in partners(inspector, columns[across], list(columns.values()))
        ]
        choices = [*others, NOTHING] if len(used) > 1 else [NOTHING, *others]
        up = st.selectbox("Up", choices, key=f"hme-up-{result.key}", width=controls.COLUMN_WIDTH, help=tip)
    charts.show(
        ownership_figure(inspector, summary, columns[across], columns.get(up)), "Which expert owns which region"
    )
    dots = " Each dot is a real row, coloured by its own leading expert, which its other columns help to decide."
    st.caption(f"For a row whose other columns are at their median or commonest value.{dots * (up in columns)}")


def _likelihood(result: Result, summary: HMESummary) -> None:
    assert isinstance(result.model, HMEClassifier | HMERegressor)
    log = result.model.log_
    st.markdown(f"Higher is a better fit. Of {count(len(log.starts), 'start')}, the most promising was run to the end.")
    charts.show(figures.likelihood_figure(log, result.colour), "Penalised log-likelihood by iteration")
    note = (
        "The penalty counts against large coefficients and each extra expert, so a late jump is an idle expert going."
    )
    if len(log.finish):
        note += f" This is on a sample; {count(len(log.finish) - 1, 'more iteration')} followed on all the rows."
    st.caption(note)
