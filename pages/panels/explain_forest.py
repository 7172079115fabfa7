"""A forest's importances, its gain from more trees, and any one of its trees."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.views.forest import forest_model, growth_curve, growth_figure, importance_figure
from engine.views.tree_counts import TreeCounts
from pages.common import charts, tabs

from . import influence, tree_picture


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    panels = {"The whole forest": _whole, "One tree": _one_tree, "Gain from splits": _gains}
    tabs.show(panels, "forest-tab", analysis, result)


def _whole(analysis: Analysis, result: Result) -> None:
    left, right = st.columns(2, gap="large")
    with right:
        _growth(result)
    with left:
        st.subheader("What does it rely on?")
        influence.importance(analysis, result, None)


def _gains(analysis: Analysis, result: Result) -> None:
    st.markdown("Each column's share of the gain from all splits (impurity importance).")
    charts.show(importance_figure(result), "Each column's share of the gain from all splits")
    st.caption(
        "Measured on training rows, which favours columns with many different values. "
        "To rank the columns, use **The whole forest**."
    )


def _growth(result: Result) -> None:
    st.subheader(
        "Are there enough trees?",
        help="Out of bag, each training row is scored only by the trees that did not draw it. That would flatter a "
        "forest whose rows are grouped, ordered in time or synthesised, so there the test rows judge it.",
    )
    curve = growth_curve(result)
    if curve is None:
        st.info("No rows are both unseen by the trees and unrelated to those they drew. See the Compare page.")
        return
    st.markdown("Once the curve is flat, more trees only cost time.")
    charts.show(growth_figure(result, curve), "Performance by number of trees")


def _one_tree(analysis: Analysis, result: Result) -> None:
    trees = forest_model(result).trees_
    with st.container(horizontal=True, vertical_alignment="bottom"):
        position = st.number_input(
            f"Tree, of {len(trees):,}", 1, len(trees), key=f"forest-tree-{result.key}", width=150
        )
        tree = trees.tree(position - 1)
        st.markdown("A tree is rough on its own: only the average of all is used.")
    tree_picture.show(analysis, TreeCounts(result, tree, None), f"{result.key}-{position}")
