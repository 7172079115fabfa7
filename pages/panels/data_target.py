"""What to predict, how rare it is, and the way on to the models."""

import math
from functools import partial
from typing import Any

import streamlit as st

from engine.analysis.session import Analysis
from engine.data.dataset import Dataset, Question
from engine.data.table import Table
from engine.data.target import class_counts, has_classes, suggest_cut
from engine.evaluation.typed import read_number
from engine.views.data import amount_figure, balance_sentence, class_figure, class_sizes
from engine.wording import exact, listing
from pages.common import charts, session
from pages.common.text import plain

from . import data_messages
from .data_choices import ask, asked, bound
from .data_messages import REFUSAL

_MOST_VALUES_OFFERED = 500
_UNDECIDED = {"task": None, "positive": (), "above": None, "below": None}
_MODES = {"values": "Some values", "above": "Above a limit", "below": "Below a limit", "number": "The number itself"}


def show(analysis: Analysis) -> None:
    choices, outcome = st.columns([5, 6], border=True)
    with choices:
        _target(analysis, analysis.table)
        _event(analysis, analysis.table)
        _blanks(analysis, analysis.table)
        _optional_columns(analysis, analysis.table)
    with outcome:
        if analysis.dataset is None:
            data_messages.problem(analysis)
        else:
            with st.container(height="stretch", vertical_alignment="distribute"):
                _balance(analysis, analysis.table, analysis.dataset)
                _next_step(analysis, analysis.dataset)


def _target(analysis: Analysis, table: Table) -> None:
    def choose(name: str) -> None:
        question = asked(analysis)
        scores = _only_scores(question, [column for column in question.scores if column != name])
        weight = None if question.weight == name else question.weight
        # A column that was put back may give the new target away.
        ask(analysis, target=name, weight=weight, include=(), blank_means_no=False, **scores, **_UNDECIDED)

    names = table.frame.columns.tolist()
    target = asked(analysis).target
    st.selectbox("Column to predict", names, **bound(analysis, "target", target if target in names else None, choose))


def _limit(analysis: Analysis, mode: str, limit: float) -> None:
    def take(typed: str) -> None:
        if math.isnan(number := read_number(typed)) or typed.strip().endswith("%"):
            st.session_state[REFUSAL] = f"{typed!r} is not a plain number. Type one like 1500 or 0.5."
        else:
            ask(analysis, **{mode: number})

    st.text_input(f"Positive when {mode}", **bound(analysis, f"{mode}-limit", exact(limit), take))


def _event(analysis: Analysis, table: Table) -> None:
    """Which rows count as positive: those with some values, or beyond a limit. Or none, for a number."""
    question = asked(analysis)
    if question.target not in table.frame.columns or (kind := table.column(question.target).kind) in ("date", "text"):
        return
    mode = "values" if kind == "category" else _mode(analysis, table)
    if mode in ("above", "below"):
        _limit(analysis, mode, getattr(question, mode))
    elif mode == "values":
        counts = session.cached(("class counts", question.target), lambda: class_counts(table, question.target))
        chosen = [label for label in question.positive if label in counts.index]

        def choose(labels: list[str]) -> None:
            # Clearing the box on the way to another value must not bring the old one back.
            st.session_state["data-cleared"] = None if labels else (analysis.id, question)
            if labels:
                is_swap = len(labels) == len(counts) == 2
                ask(analysis, **_UNDECIDED | {"positive": tuple(labels[-1:] if is_swap else labels)})

        is_cleared = st.session_state.get("data-cleared") == (analysis.id, question)
        st.multiselect(
            "What you want to catch",
            list(dict.fromkeys([*counts.index[:_MOST_VALUES_OFFERED], *chosen])),
            placeholder="Choose a value",
            select_all=False,
            help="The positive class: usually the rare event. Several values can count as one event.",
            **bound(analysis, "positive", [] if is_cleared else chosen, choose),
        )


def _blanks(analysis: Analysis, table: Table) -> None:
    question = asked(analysis)
    if question.task != "regression" and question.target in table.frame and table.column(question.target).missing:
        st.checkbox(
            "Count empty cells as negative",
            help="For a column in which only the events are marked. Otherwise such rows are left out as unknown.",
            **bound(analysis, "blanks", question.blank_means_no, lambda is_no: ask(analysis, blank_means_no=is_no)),
        )


def _mode(analysis: Analysis, table: Table) -> str:
    question = asked(analysis)
    few = bool(question.positive) or has_classes(table, question.target)
    mode = "values" if few and question.task != "regression" else "number"
    mode = "above" if question.above is not None else "below" if question.below is not None else mode

    def choose(new: str) -> None:
        if new in ("above", "below"):
            ask(analysis, **_UNDECIDED | {new: suggest_cut(table, question.target, above=new == "above")})
        else:
            ask(analysis, **_UNDECIDED | {"task": "regression" if new == "number" else "classification"})

    st.segmented_control(
        "Predict",
        [option for option in _MODES if few or option != "values"],
        format_func=_MODES.__getitem__,
        required=True,
        wrap=True,
        help="A number can be cut into an event to catch (classification), or predicted as it is (regression).",
        **bound(analysis, "mode", mode, choose),
    )
    return mode


def _optional_columns(analysis: Analysis, table: Table) -> None:
    question = asked(analysis)
    numbers = [column.name for column in table.columns if column.kind == "number" and column.name != question.target]
    if not (numbers or question.scores or question.weight):
        return
    scores, weights = st.columns([3, 2])
    scores.multiselect(
        "Scores you already have",
        list(dict.fromkeys([*numbers, *question.scores])),
        placeholder="None",
        select_all=False,
        help="Columns that hold another model's scores, on any scale. They are explored and compared like fitted "
        "models, and are not used as predictors.",
        **bound(
            analysis, "scores", list(question.scores), lambda names: ask(analysis, **_only_scores(question, names))
        ),
    )
    weights.selectbox(
        "Row weights",
        list(dict.fromkeys([*numbers, *filter(None, [question.weight])])),
        index=None,
        placeholder="None",
        help="How many cases each row stands for, as in a survey. Every fit and every figure is then weighted.",
        **bound(analysis, "weight", question.weight, lambda name: ask(analysis, weight=name)),
    )
    if question.scores:
        _about_scores(analysis, question)


def _only_scores(question: Question, names: list[str]) -> dict[str, Any]:
    """What the user said of the earlier columns does not hold for a new one."""
    return {
        "scores": tuple(names),
        "reversed_scores": tuple(name for name in question.reversed_scores if name in names),
        "scores_unseen": question.scores_unseen and bool(names) and set(names) <= set(question.scores),
    }


def _about_scores(analysis: Analysis, question: Question) -> None:
    def reverse(name: str, is_reversed: bool) -> None:
        others = [other for other in question.reversed_scores if other != name]
        ask(analysis, reversed_scores=(*others, name) if is_reversed else tuple(others))

    for name in question.scores:
        switch = bound(analysis, f"reversed-{name}", name in question.reversed_scores, partial(reverse, name))
        st.toggle(plain(f"A lower {name} means more likely"), **switch)
    st.checkbox(
        "The scores come from models that saw none of these rows",
        help="A model looks better than it is on rows that it was trained on. If it saw only some, name the others "
        "as your own test rows, under Test split.",
        **bound(analysis, "unseen", question.scores_unseen, lambda unseen: ask(analysis, scores_unseen=unseen)),
    )


def _balance(analysis: Analysis, table: Table, dataset: Dataset) -> None:
    question, words = dataset.question, balance_sentence(dataset, analysis.state.unit)
    st.markdown(f"**{plain(words)}**")
    if question.positive:
        counts = dataset.cache.get("class counts", lambda: class_sizes(table, dataset))
        figure = class_figure(counts, question.positive)
    else:
        values = table.frame[question.target].to_numpy()[dataset.rows]
        figure = amount_figure(question.target, values, dataset.y if dataset.task == "classification" else None)
    charts.show(figure, words, key="balance")


def _next_step(analysis: Analysis, dataset: Dataset) -> None:
    fitted = {result.name for result in analysis.results()}
    waiting = [variant.name for variant in analysis.variants if variant.name not in fitted]
    goal = "explore thresholds" if dataset.task == "classification" else "see the predictions"
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            f"Fit models and {goal}" if waiting else goal.capitalize(),
            "go-on",
            type="primary",
            icon=":material/arrow_forward:",
            icon_position="right",
            help=plain(f"Fits {listing(waiting)}.") if waiting else None,
        ):
            analysis.fit()
            st.switch_page("pages/thresholds.py")
        if dataset.columns:
            st.page_link("pages/models.py", label="Choose models first" if waiting else "Change models")
