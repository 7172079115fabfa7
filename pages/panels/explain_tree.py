"""A tree, its leaves as rules, and the pruning curve on which another size can be picked."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.models.schema import MOST_LEVELS
from engine.training.result import Result
from engine.views.tree import pruning_figure, tree_model
from engine.views.tree_counts import TreeCounts
from engine.wording import count
from pages.common import charts, tabs
from pages.common.controls import adopt
from pages.common.text import plain

from . import own_pictures, tree_picture

MOST_RULES = 50


def show(analysis: Analysis, result: Result, threshold: float | None) -> None:
    counts = TreeCounts(result, tree_model(result).tree_, threshold)
    tabs.show({"Tree": _picture, "Rules": _rules, "Size": _size}, "tree-tab", analysis, counts)


def _picture(analysis: Analysis, counts: TreeCounts) -> None:
    if len(counts.tree.leaves) == 1:
        st.info("No split was worth keeping. The **Size** tab shows any larger trees.")
    tree_picture.show(analysis, counts, counts.result.key)
    own_pictures.offer_stills(counts.result, counts.threshold)


def _rules(analysis: Analysis, counts: TreeCounts) -> None:
    table, whole = counts.leaf_table(MOST_RULES), counts.leaf_table(MOST_RULES, MOST_LEVELS)
    figure = f"Rate: {counts.measure[0].lower()}{counts.measure[1:]}. " if counts.is_classification else ""
    check = "Test rows show which rules hold up. " if "test" in counts.parts else ""
    st.markdown(plain(f"One rule for each leaf, highest score first. {figure}{check}{counts.caveats}"))
    if not table.equals(whole) and st.toggle("List every value"):
        table = whole
    table["Rule"] = [" **and** ".join(map(plain, rule)) or "All rows" for rule in table["Rule"]]
    st.table(table, border="horizontal", hide_index=True)
    if len(table) < len(counts.tree.leaves):
        st.caption(f"These are the first {len(table):,} of {len(counts.tree.leaves):,}. The Share page exports all.")


def _size(analysis: Analysis, counts: TreeCounts) -> None:
    result, model = counts.result, tree_model(counts.result)
    curve, in_use = model.curve_, model.get_n_leaves()
    if len(curve.leaves) == 1:
        st.info("No split could be made, so there is no other size to pick.")
        return
    slider, sizes = f"tree-size-{result.key}", curve.leaves.tolist()
    st.session_state.setdefault(slider, min(sizes, key=lambda size: abs(size - in_use)))

    plot, controls = st.columns([5, 2], gap="large")
    with controls:
        st.markdown("A larger tree fits its own rows better, but only held-out rows show whether it has learned more.")
        leaves = st.select_slider("Leaves", sizes, key=slider, help="Or click a point on the curve.")
        picked = sizes.index(leaves)
        alpha = float(curve.alphas[picked])
        label = f"Use {count(leaves, 'leaf', 'leaves')}"
        adopt(analysis, result, label, {"ccp_alpha": alpha}, type="primary", disabled=leaves == in_use)
        if model.ccp_alpha is not None and model.cv:
            adopt(analysis, result, "Let cross-validation choose", {"ccp_alpha": None}, type="tertiary")
    with plot:
        figure = pruning_figure(curve, in_use, picked, result.colour)
        charts.show_picker(figure, "Performance by number of leaves", slider, lambda point: int(point["x"]))
    # Another size would get a threshold of its own, so only the size in use is coloured by this one.
    pruned = counts if leaves == in_use else TreeCounts(result, model.grown_.pruned(alpha), None)
    tree_picture.show(analysis, pruned, f"{result.key}-{leaves}")
