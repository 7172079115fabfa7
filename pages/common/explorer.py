"""Mounts the explorer, and carries out what the user does in it."""

from dataclasses import dataclass, replace

import pandas as pd
import streamlit as st

from engine.analysis.actions import Action, apply_action, model_seen, segmenting_seen
from engine.analysis.library import autosave_of
from engine.analysis.session import Analysis
from engine.evaluation.counts import Cell
from engine.evaluation.decisions import Segmenting
from engine.storage.spreadsheet import to_csv
from engine.views.explorer import assets
from engine.views.explorer.payload import dashboard_payload
from engine.views.explorer.scenes import Scene, with_scenes

from . import notices, session
from .explorer_routes import ROUTES, Offer, loader

__all__ = ["ROUTES", "OpenCell", "TabView", "show"]

_KEY = "explorer"
_ACKNOWLEDGED = "explorer-acknowledged"
_component = st.components.v2.component(
    "skewlens_explorer", js=loader("dashboard.js"), css=assets.styles(), isolate_styles=False
)


@dataclass(frozen=True)
class OpenCell:
    """A cell of the confusion matrix, with the model and threshold at which it was clicked."""

    cell: Cell
    model: str
    threshold: float


@dataclass
class TabView:
    """What one browser tab is looking at. Unlike the decisions, it is not saved."""

    part: str = ""
    segmenting: Segmenting | None = None
    open_cell: OpenCell | None = None


def show(analysis: Analysis, strip_for: str | None = None) -> TabView:
    """With `strip_for`, only the slider, the sentence and the counts, of the model with that name."""
    key = _KEY if strip_for is None else f"{_KEY}-strip"
    view = session.kept("explorer-view", TabView)
    _carry_out_new_actions(analysis, view, key)
    if not analysis.results():
        st.rerun()  # A guarantee has set rows aside, and the models are being fitted again.
    evaluation = analysis.evaluation
    if strip_for is not None:
        evaluation = replace(evaluation, decisions=replace(evaluation.decisions, model=strip_for))
    if view.part not in evaluation.shown_sets:
        view.part = evaluation.roles.judging
    payload = dashboard_payload(evaluation, view.part, view.segmenting if strip_for is None else None)
    if segments := payload.data["segments"]:
        decision = {"model": segments["model"], "threshold": segments["threshold"]}
        segments["csv"] = to_csv(pd.DataFrame(segments["rows"]).assign(**decision)).decode()
    payload = with_scenes(payload, _scenes(analysis))
    offers: dict[str, Offer] = session.kept("explorer-offers", dict)
    for name in offers.keys() ^ payload.scores.keys():
        if offers.pop(name, None) is None:
            offers[name] = Offer(payload.scores[name])
    data = payload.data | {
        "isStrip": strip_for is not None,
        "tokens": {name: offer.token for name, offer in offers.items()},
        "acknowledged": st.session_state.get(_ACKNOWLEDGED, 0),
        "savedPins": [[pin.key, pin.threshold, pin.review] for pin in autosave_of(analysis).saved.pins],
    }
    _component(key=key, data=data, on_actions_change=lambda: None)
    return view


def _scenes(analysis: Analysis) -> list[Scene]:
    if all(result.model is None for result in analysis.results()):
        return []
    from engine.views.pictures import scenes_of  # It brings in the compiler, which the first page must not wait for.

    return scenes_of(analysis.results())


def _carry_out_new_actions(analysis: Analysis, view: TabView, key: str) -> None:
    sent = st.session_state.get(key, {}).get("actions") or ()
    new = [action for action in sent if action["number"] > st.session_state.get(_ACKNOWLEDGED, 0)]
    for action in new:
        st.session_state[_ACKNOWLEDGED] = action["number"]
        with notices.refusals():
            _carry_out(analysis, view, action)
    if new:
        notices.await_save(analysis)


def _carry_out(analysis: Analysis, view: TabView, action: Action) -> None:
    match action["type"]:
        case "part":
            view.part = action["part"]
        case "segments":
            view.segmenting = segmenting_seen(action) if action["asked"] else None
        case "rows":
            view.open_cell = OpenCell(action["cell"], model_seen(analysis.evaluation, action).name, action["threshold"])
        case _:
            apply_action(analysis, action)
