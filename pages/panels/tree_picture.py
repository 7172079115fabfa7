"""A tree as cards, for the tree and the forest, and the rule and rows behind any card."""

import streamlit as st

from engine.analysis.session import Analysis
from engine.views.tree_cards import tree_cards
from engine.views.tree_counts import TreeCounts
from engine.wording import exact, number
from pages.common import scene
from pages.common.text import plain

from . import region_rows


def show(analysis: Analysis, counts: TreeCounts, key: str) -> None:
    """`key` names this very tree, since a node's number means nothing in another."""
    roots = st.session_state.setdefault("tree-roots", {})
    if root := roots.get(key, 0):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Back to the whole tree", icon=":material/arrow_back:", on_click=roots.pop, args=(key,))
            st.caption(plain(f"Only rows where {' and '.join(counts.rule(root))}."))
    with st.spinner("Counting the rows in each branch"):
        cards = tree_cards(counts, root)
    picked = scene.show(cards, f"tree-{key}", counts.result, counts.threshold)
    if picked is not None and picked in range(len(counts.tree.nodes)):
        _show_node(analysis, counts, picked, key)


def _show_node(analysis: Analysis, counts: TreeCounts, node: int, key: str) -> None:
    is_leaf = counts.tree.child[node] == 0

    @st.dialog("This leaf" if is_leaf else "This branch", width="large")
    def dialog() -> None:
        left, right = st.columns(2)
        left.markdown("**Rule**\n\n" + "\n".join(f"- {plain(line)}" for line in counts.rule(node) or ["All rows"]))
        facts = [counts.summary(tally, node, part) for part, tally in counts.parts.items()]
        if is_leaf and counts.threshold is not None:
            verdict = "is above" if counts.flagged[node] else "is not above"
            outcome = "flagged" if counts.flagged[node] else "not flagged"
            score, threshold = number(counts.scores[node]), exact(counts.threshold)
            facts.append(f"Its score, {score}, {verdict} the threshold {threshold}, so these rows are {outcome}.")
        right.markdown("**Outcome**\n\n" + "\n".join(f"- {plain(fact)}" for fact in facts))
        if node and not is_leaf and st.button("Draw only this branch", icon=":material/account_tree:"):
            st.session_state["tree-roots"][key] = node
            st.rerun()
        region_rows.show(analysis, counts, lambda rows: counts.rows_at(node, rows))

    dialog()
