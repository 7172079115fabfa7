"""A forest's importances, its out-of-bag curve, and any one of its trees."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.training.result import Result
from engine.views.forest import forest_model, importance_figure, out_of_bag_figure
from engine.views.tree_counts import TreeCounts
from pages.common import charts, tabs

from . import tree_picture


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    tabs.show({"The whole forest": _whole, "One tree": _one_tree}, "forest-tab", analysis, result)


def _whole(analysis: Analysis, result: Result) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _importance(result)
    with right:
        _out_of_bag(result)


def _importance(result: Result) -> None:
    st.subheader(
        "What the trees split on", help="Impurity importance: each column's share of the gain from all splits."
    )
    charts.show(importance_figure(result), "Each column's share of the gain from all splits")
    st.caption(
        "Measured on training rows, which favours columns with many different values. "
        "**Which columns matter**, above, measures on test rows."
    )


def _out_of_bag(result: Result) -> None:
    curve = forest_model(result).out_of_bag_
    st.subheader("Are there enough trees?", help="Each row is scored only by the trees that did not draw it.")
    if len(curve.trees) == 0:
        st.info("The trees left out too few rows to judge the forest by.")
        return
    charts.show(out_of_bag_figure(result), "Out-of-bag performance by number of trees")
    kin = " Rows here are grouped, ordered in time or synthesised, so the level is too high: trust the Compare page."
    st.caption("Once the curve is flat, more trees only cost time." + (kin if curve.optimistic else ""))


def _one_tree(analysis: Analysis, result: Result) -> None:
    trees = forest_model(result).trees_
    with st.container(horizontal=True, vertical_alignment="bottom"):
        position = st.number_input(
            f"Tree, of {len(trees):,}", 1, len(trees), key=f"forest-tree-{result.key}", width=150
        )
        tree = trees.tree(position - 1)
        st.markdown(
            f"This tree has **{len(tree.leaves):,} leaves** and is rough on its own: only the average of all is used. "
            "Click a card for its rule and its rows."
        )
    tree_picture.show(analysis, TreeCounts(result, tree, None), f"{result.key}-{position}")
