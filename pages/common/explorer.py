"""Mounts the explorer, and carries out what the user does in it."""

from dataclasses import dataclass

import streamlit as st

from engine.analysis.actions import Action, apply_action, model_seen
from engine.analysis.library import autosave_of
from engine.analysis.session import Analysis
from engine.evaluation.counts import Cell
from engine.views.explorer import assets
from engine.views.explorer.payload import dashboard_payload

from . import notices, session
from .explorer_routes import ROUTES, Offer, script_address

__all__ = ["ROUTES", "OpenCell", "TabView", "show"]

_KEY = "explorer"
_ACKNOWLEDGED = "explorer-acknowledged"
# Calls that wait for the same script may resume in any order, so each draws the latest data and not its own.
_LOADER = f"""
export default async function (component) {{
  component.parentElement.latestCall = component;
  const {{ render }} = await import(new URL("{script_address("dashboard.js")}", location.href));
  render(component.parentElement.latestCall);
}}
"""
_component = st.components.v2.component("skewlens_explorer", js=_LOADER, css=assets.styles(), isolate_styles=False)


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
    segment_column: str | None = None
    open_cell: OpenCell | None = None


def show(analysis: Analysis) -> TabView:
    view = session.kept("explorer-view", TabView)
    _carry_out_new_actions(analysis, view)
    if not analysis.results():
        st.rerun()  # A guarantee has set rows aside, and the models are being fitted again.
    evaluation = analysis.evaluation
    if view.part not in evaluation.shown_sets:
        view.part = evaluation.roles.judging
    payload = dashboard_payload(evaluation, view.part, view.segment_column)
    offers: dict[str, Offer] = session.kept("explorer-offers", dict)
    for name in offers.keys() ^ payload.scores.keys():
        if offers.pop(name, None) is None:
            offers[name] = Offer(payload.scores[name])
    data = payload.data | {
        "tokens": {name: offer.token for name, offer in offers.items()},
        "acknowledged": st.session_state.get(_ACKNOWLEDGED, 0),
        "savedPins": [[pin.key, pin.threshold] for pin in autosave_of(analysis).saved.pins],
    }
    _component(key=_KEY, data=data, on_actions_change=lambda: None)
    return view


def _carry_out_new_actions(analysis: Analysis, view: TabView) -> None:
    sent = st.session_state.get(_KEY, {}).get("actions") or ()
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
            view.segment_column = action["column"]
        case "rows":
            view.open_cell = OpenCell(action["cell"], model_seen(analysis.evaluation, action).name, action["threshold"])
        case _:
            apply_action(analysis, action)
