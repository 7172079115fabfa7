"""A row's values to edit, and the smallest changes that would carry it across the threshold."""

import math
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from engine.analysis.row_card import RowCard
from engine.errors import InputError
from engine.evaluation.typed import read_number
from engine.inspection.changes import CAVEAT, Counterfactual, smallest_changes
from engine.inspection.explainer import Explainer
from engine.inspection.phrasing import cell_text
from engine.models.rules import amount_text, in_calendar_order
from engine.models.schema import MOST_LEVELS
from engine.wording import shorten_apart
from pages.common import session
from pages.common.text import plain

_FIELDS = 6


@dataclass
class _Trial:
    """`starts` are the values that the fields open with, where not the row's own. A new `round` has new fields."""

    key: str
    starts: dict[str, Any] = field(default_factory=dict)
    round: int = 0

    @property
    def fields(self) -> str:
        """The start of their keys."""
        return f"what-if-{self.key}-{self.round}"

    def restart(self, starts: dict[str, Any]) -> None:
        self.starts, self.round = starts, self.round + 1


def show(card: RowCard, place: str) -> None:
    explainer, explanation = card.explainer, card.explanation
    assert explainer is not None
    assert explanation is not None
    trials: dict[str, _Trial] = session.kept("row-trials", dict)
    trial = trials.setdefault(key := f"{place}-{card.row.key}", _Trial(key))
    st.markdown("**What if** its values were different?")
    _fields(card, explainer, trial, [reason.column for reason in explanation.reasons])
    if card.threshold is not None:
        _ways_across(card, explainer, trial, card.threshold)
    st.caption(CAVEAT)


@st.fragment
def _fields(card: RowCard, explainer: Explainer, trial: _Trial, ranked: list[str]) -> None:
    """On its own, so that an edit reruns nothing else."""
    key, answer = trial.fields, st.container(key=f"what-if-answer-{trial.key}")
    names = list(dict.fromkeys([*trial.starts, *ranked[:_FIELDS]]))
    grid, others = st.grid(min_column_width=150), [name for name in ranked if name not in names]
    if others:
        options: dict[str, Any] = {"placeholder": "Change other columns", "label_visibility": "collapsed"}
        names += st.multiselect("Other columns", others, key=f"{key}-{card.result.key}", **options)
    with grid:
        labels = dict(zip(names, shorten_apart(names, 22), strict=True))
        entered = {name: _field(card, explainer, trial, name, label) for name, label in labels.items()}
    try:
        edits = {name: _value(explainer, name, text) for name, text in entered.items() if text is not None}
        verdict = card.verdict(explainer.what_if(card.row.frame, edits))
    except InputError as error:
        answer.warning(plain(error))
        return
    with answer.container(horizontal=True, vertical_alignment="center", wrap=False):
        opening = "With these changes" if edits else "As it is"
        st.markdown(f"{opening}, {plain(card.result.name)} **{plain(verdict)}**.", width="stretch")
        st.button("Reset", key=f"{key}-reset", type="tertiary", disabled=not edits, on_click=trial.restart, args=({},))


def _field(card: RowCard, explainer: Explainer, trial: _Trial, name: str, label: str) -> str | None:
    """What the field holds, or None while that is the row's own value. An empty text is a gap."""
    column, cell = explainer.table.column(name), card.row.frame[name].iloc[0]

    def written(value: Any) -> str:
        if pd.isna(value):
            return ""
        return amount_text(value, name) if column.kind == "number" else cell_text(column, value)

    own, start = written(cell), written(trial.starts.get(name, cell))
    options: dict[str, Any] = {"key": f"{trial.fields}-field-{name}", "help": None if label == name else plain(name)}
    label = plain(f"{label} ({column.unit})" if column.unit else label)
    if column.kind in ("number", "date"):
        text = st.text_input(label, start, placeholder="missing", live="0ms", autocomplete="off", **options)
    else:
        levels = list(dict.fromkeys([*_levels(explainer, name), own, start, ""]))
        text = st.selectbox(label, levels, levels.index(start), lambda level: level or "(missing)", **options)
    return None if text == own else text


def _levels(explainer: Explainer, name: str) -> list[str]:
    def commonest() -> list[str]:
        counts = explainer.typical_rows[name].value_counts().head(MOST_LEVELS)
        return list(in_calendar_order(sorted(map(str, counts.index[counts > 0]))))

    return session.cached(("levels", name), commonest)


def _value(explainer: Explainer, name: str, text: str) -> Any:
    column = explainer.table.column(name)
    if not text.strip():
        return None
    if column.kind != "number":
        return text
    # A column of percentages holds them as they were written, so there 5% is 5.
    value = read_number(text.replace(column.unit or "", ""))
    if math.isnan(value):
        raise InputError(f"{name!r} takes a number, not {text!r}.")
    return value


def _ways_across(card: RowCard, explainer: Explainer, trial: _Trial, threshold: float) -> None:
    st.markdown("**The smallest changes** that would carry it across the threshold")
    # What can change in real life is the same for every row, so the choice outlives the card.
    allowed: list[str] = session.kept("changeable-columns", list)
    st.session_state[key := f"changeable-{trial.key}"] = allowed[:] = [c for c in allowed if c in explainer.columns]

    def keep() -> None:
        allowed[:] = st.session_state[key]

    st.multiselect(
        "Columns that may change",
        explainer.columns,
        key=key,
        on_change=keep,
        placeholder="Any column may change. Pick those that can in real life",
        label_visibility="collapsed",
    )
    found = session.cached(
        ("changes", card.result.key, card.row.key, threshold, frozenset(allowed)),
        lambda: smallest_changes(explainer, card.row.frame, threshold, allowed or None),
    )
    for way in found.found:
        _way(way, trial)
    if not found.found:
        st.markdown(found.sentence)


def _way(way: Counterfactual, trial: _Trial) -> None:
    starts = {change.column: change.value for change in way.changes}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(plain(way.sentence), width="stretch")
        st.button("Try it", key=f"try-{trial.key}-{way.sentence}", on_click=trial.restart, args=(starts,), size="small")
