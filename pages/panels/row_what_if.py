"""A row's values to edit, and the smallest changes that would carry it across the threshold."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from engine.analysis.row_card import RowCard
from engine.analysis.what_if import WhatIf
from engine.inspection.changes import CAVEAT, Counterfactual, smallest_changes
from engine.inspection.explainer import Explainer
from engine.views.explorer import assets
from pages.common import session
from pages.common.explorer_routes import loader
from pages.common.text import plain
from pages.common.what_if_route import Endpoint

# The search takes longer with the square of their number.
_MOST_COLUMNS_TRIED = 40
_component = st.components.v2.component(
    "skewlens_what_if", js=loader("what_if.js"), css=assets.styles(), isolate_styles=False
)


@dataclass
class _Trial:
    """`starts` are the values that the fields open with, where not the row's own. A new `round` has new fields."""

    key: str
    endpoint: Endpoint
    starts: dict[str, Any] = field(default_factory=dict)
    round: int = 0

    def restart(self, starts: dict[str, Any]) -> None:
        self.starts, self.round = starts, self.round + 1


def show(card: RowCard, place: str) -> None:
    explainer, explanation = card.explainer, card.explanation
    assert explainer is not None
    assert explanation is not None
    what_if, key = WhatIf(card, explainer), f"{place}-{card.row.key}"
    trials: dict[str, _Trial] = session.kept("row-trials", dict)
    if place not in trials or trials[place].key != key:
        trials[place] = _Trial(key, Endpoint(what_if.answer))
    trial = trials[place]
    trial.endpoint.answer = what_if.answer
    ranked = [reason.column for reason in explanation.reasons]
    st.markdown("**What if** its values were different?")
    data = {
        "fields": list(map(what_if.field, ranked)),
        "starts": [
            [name, what_if.written(name, value)] for name, value in trial.starts.items() if name in explainer.columns
        ],
        "round": f"{trial.endpoint.token}-{trial.round}-{explainer.result.dataset.fingerprint}",
        "token": trial.endpoint.token,
        "unchanged": what_if.answer({}),
    }
    _component(key=f"what-if-{place}", data=data)
    if card.threshold is not None:
        _ways_across(card, explainer, trial, card.threshold, ranked)
    st.caption(CAVEAT)


def _ways_across(card: RowCard, explainer: Explainer, trial: _Trial, threshold: float, ranked: list[str]) -> None:
    st.markdown("**The smallest changes** that would carry it across the threshold")
    # What can change in real life is the same for every row, so the choice outlives the card.
    allowed: list[str] = session.kept("changeable-columns", list)
    st.session_state[key := f"changeable-{trial.key}"] = allowed[:] = [c for c in allowed if c in explainer.columns]

    def keep() -> None:
        allowed[:] = st.session_state[key]

    tried = f"Its {_MOST_COLUMNS_TRIED} weightiest columns" if len(ranked) > _MOST_COLUMNS_TRIED else "Any column"
    st.multiselect(
        "Columns that may change",
        explainer.columns,
        key=key,
        on_change=keep,
        placeholder=f"{tried} may change. Pick those that can in real life",
        label_visibility="collapsed",
    )
    found = session.cached(
        ("changes", card.result.key, card.row.key, threshold, frozenset(allowed)),
        lambda: smallest_changes(explainer, card.row.frame, threshold, allowed or ranked[:_MOST_COLUMNS_TRIED]),
    )
    for way in found.found:
        _way(way, trial)
    if not found.found:
        st.markdown(found.sentence)


def _way(way: Counterfactual, trial: _Trial) -> None:
    starts = {change.column: change.value for change in way.changes}
    words, button = st.columns([6, 1], vertical_alignment="center", gap="xsmall")
    words.markdown(plain(way.sentence))
    button.button("Try it", f"try-{trial.key}-{way.sentence}", on_click=trial.restart, args=(starts,), size="small")
