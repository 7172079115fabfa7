"""A MARS model: its curves, its interactions, its equation, and the error by size, on which another can be picked."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.views import mars as figures
from engine.views.mars_summary import MARSSummary
from engine.wording import count, shorten_apart
from pages.common import charts, session, tabs
from pages.common.controls import adopt
from pages.common.text import plain

CURVES_AT_ONCE = 12


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    summary = MARSSummary(result)
    views = {"Curves": _curves, "Interactions": _interactions, "Equation": _equation, "Size": _size}
    tabs.show(views, "mars-tab", analysis, summary)


def _curves(analysis: Analysis, summary: MARSSummary) -> None:
    columns = [column for (column,) in summary.column_sets(1)]
    if not columns:
        st.info("No term was worth keeping, so every row gets the same score. **Size** shows any that were tried.")
        return
    st.markdown(
        f"How each column moves {_outcome(summary)} from its average, strongest first. The equation uses "
        f"**{len(columns):,}** of {count(len(summary.features), 'column')}. Rings mark the knots, where a line bends."
    )
    pages = [columns[start : start + CURVES_AT_ONCE] for start in range(0, len(columns), CURVES_AT_ONCE)]
    page = 0
    if len(pages) > 1:
        ranks = [
            f"{CURVES_AT_ONCE * index + 1} to {CURVES_AT_ONCE * index + len(own)}" for index, own in enumerate(pages)
        ]
        key = f"mars-curves-{summary.result.key}"
        page = ranks.index(
            st.pills("Columns, by strength", ranks, default=ranks[0], required=True, key=key) or ranks[0]
        )
    memo = ("MARS curves", summary.result.key, summary.result.colour, page)
    charts.show(session.cached(memo, lambda: figures.curves_figure(summary, pages[page])), "Each column's effect")
    st.caption(f"Where a column interacts with others, its curve is the average over them. {_scale_note(summary)}")


def _interactions(analysis: Analysis, summary: MARSSummary) -> None:
    pairs = summary.column_sets(2)
    if not pairs:
        advice = "Raise **Columns per term** on the Models page to look for them."
        found = "None was worth keeping: each column's curve tells its whole story."
        st.info(f"This equation has no interactions. {advice if summary.model.max_degree == 1 else found}")
        return
    names = shorten_apart([feature.name for feature in summary.features], 40)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pair = st.selectbox(
            "Columns that interact",
            pairs,
            format_func=lambda pair: " and ".join(names[column] for column in pair),
            key=f"mars-pair-{summary.result.key}",
            width=640,
            help="The strongest come first.",
        )
        numbers = not any(summary.features[column].is_category for column in pair)
        solid = numbers and st.toggle("In three dimensions", key="mars-solid")
    charts.show(figures.interaction_figure(summary, pair, solid), "The joint effect of two columns")
    knots = "Dotted lines are knots, and dots are rows. " if numbers and not solid else ""
    st.caption(f"How the two together move {_outcome(summary)} from its average. {knots}{_scale_note(summary)}")


def _equation(analysis: Analysis, summary: MARSSummary) -> None:
    st.code(summary.equation(), language=None, wrap_lines=True)
    notes = ["max(0, …) counts only where it is above zero, and [a condition] is 1 where it holds and 0 elsewhere."]
    if any(summary.gaps):
        notes.append("A term is 0 where its number is missing.")
    if summary.result.dataset.task == "classification":
        corrected = ", before the correction to the real base rate" if summary.result.is_corrected else ""
        notes.append(f"The score is 1 / (1 + exp(−log-odds)){corrected}.")
    st.caption(plain(" ".join(notes)))
    if len(summary.model.terms_) > 1:
        st.markdown("**The terms, strongest first**")
        st.table(summary.term_table().map(plain), hide_index=True, border="horizontal")


def _size(analysis: Analysis, summary: MARSSummary) -> None:
    model, result = summary.model, summary.result
    sizes, in_use = len(model.sizes_.gcv), len(model.terms_)
    if sizes == 1:
        st.info("No term could be added to the constant, so there is no other size to pick.")
        return
    slider = f"mars-size-{result.key}"
    st.session_state.setdefault(slider, in_use)

    plot, controls = st.columns([5, 2], gap="large")
    with controls:
        st.markdown(
            "More terms always fit the training rows better. Generalised cross-validation (GCV) charges for "
            "each term and knot, to estimate the error on new rows. Lower is better."
        )
        picked = st.slider("Terms", 1, sizes, key=slider, help="Or click a point on a curve.")
        label = f"Use {count(picked, 'term')}"
        adopt(analysis, result, label, {"n_terms": picked}, type="primary", disabled=picked == in_use)
        if model.n_terms is not None:
            adopt(analysis, result, "Choose the size automatically", {"n_terms": None}, type="tertiary")
    with plot:
        figure = figures.size_figure(model.sizes_, in_use, picked, result.colour)
        charts.show_picker(figure, "Error by number of terms", slider, lambda point: int(point["x"]))


def _outcome(summary: MARSSummary) -> str:
    return plain(f"the {summary.outcome}" if summary.result.dataset.task == "classification" else summary.outcome)


def _scale_note(summary: MARSSummary) -> str:
    if summary.result.dataset.task == "regression":
        return ""
    return "An effect of +0.7 doubles the odds, and −0.7 halves them."
