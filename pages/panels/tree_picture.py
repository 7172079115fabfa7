"""A tree as cards, for the tree and the forest, and the rule and rows behind any card."""

import streamlit as st

from engine.analysis.state import Analysis
from engine.views import tree_cards
from engine.views.tree_census import Census
from engine.wording import exact, number
from pages.common.text import plain

MOST_CELLS = 50_000

_component = st.components.v2.component(
    "skewlens_tree", html=tree_cards.MARKUP, css=tree_cards.STYLE, js=tree_cards.SCRIPT
)


def show(analysis: Analysis, census: Census, key: str) -> None:
    """`key` names this very tree, since a node's number means nothing in another."""
    roots = st.session_state.setdefault("tree-roots", {})
    if root := roots.get(key, 0):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Back to the whole tree", icon=":material/arrow_back:", on_click=roots.pop, args=(key,))
            st.caption(plain(f"Only rows where {' and '.join(census.rule(root, 4))}."))
    with st.spinner("Counting the rows in each branch"):
        cards = tree_cards.tree_cards(census, root)
    picked = _component(key=f"tree-{key}", data=cards, on_picked_change=lambda: None).picked
    if picked and picked["node"] in range(len(census.tree.nodes)):
        show_node(analysis, census, picked["node"], key)


def show_node(analysis: Analysis, census: Census, node: int, key: str | None = None) -> None:
    is_leaf = census.tree.child[node] == 0

    @st.dialog("This leaf" if is_leaf else "This branch", width="large")
    def dialog() -> None:
        left, right = st.columns(2)
        left.markdown("**Rule**\n\n" + "\n".join(f"- {plain(line)}" for line in census.rule(node) or ["All rows"]))
        facts = [census.summary(census.training, node, "training"), census.summary(census.test, node, "test")]
        if is_leaf and census.threshold is not None:
            verdict = "is above" if census.flagged[node] else "is not above"
            outcome = "flagged" if census.flagged[node] else "not flagged"
            score, threshold = number(census.scores[node]), exact(census.threshold)
            facts.append(f"Its score, {score}, {verdict} the threshold {threshold}, so these rows are {outcome}.")
        right.markdown("**Outcome**\n\n" + "\n".join(f"- {plain(fact)}" for fact in facts))
        if key and node and not is_leaf and st.button("Draw only this branch", icon=":material/account_tree:"):
            st.session_state["tree-roots"][key] = node
            st.rerun()
        _rows(analysis, census, node)

    dialog()


def _rows(analysis: Analysis, census: Census, node: int) -> None:
    assert analysis.table is not None
    frame, dataset = analysis.table.frame, census.result.dataset
    parts = {"Training rows": census.result.fitted_rows, "Test rows": dataset.test}
    part = st.segmented_control(
        "Rows", list(parts), default="Training rows", required=True, label_visibility="collapsed"
    )
    rows = dataset.rows[census.rows_at(node, parts[part or "Training rows"])]
    shown = frame.iloc[rows[: max(MOST_CELLS // frame.shape[1], 20)]]
    target = dataset.question.target
    st.dataframe(shown, hide_index=True, height=300, column_order=[target, *frame.columns.drop(target)])
    if len(shown) < len(rows):
        st.caption(f"These are the first {len(shown):,} of {len(rows):,}.")
