"""Mounts the explorer, and carries out what the user does in it."""

from dataclasses import dataclass, field

import streamlit as st

from engine.analysis.state import Analysis
from engine.errors import InputError
from engine.evaluation.counts import Cell
from engine.types import Part
from engine.views.explorer import assets
from engine.views.explorer.actions import Action, apply_action
from engine.views.explorer.payload import dashboard_payload

from .explorer_routes import ROUTES, Offer, script_address
from .text import plain

__all__ = ["ROUTES", "View", "show"]

_KEY = "explorer"
# Calls that wait for the same script may resume in any order, so each draws the latest data and not its own.
_LOADER = f"""
export default async function (component) {{
  component.parentElement.latestCall = component;
  const {{ render }} = await import(new URL("{script_address("dashboard.js")}", location.href));
  render(component.parentElement.latestCall);
}}
"""
_component = st.components.v2.component("skewlens_explorer", js=_LOADER, css=assets.styles(), isolate_styles=False)


@dataclass
class View:
    """What one browser tab is looking at. Unlike the decisions, it is not saved."""

    part: Part = "test"
    segment_column: str | None = None
    open_cell: Cell | None = None
    acknowledged: int = 0
    offers: dict[str, Offer] = field(default_factory=dict)


def show(analysis: Analysis) -> View:
    view: View = st.session_state.setdefault("explorer-view", View())
    for action in st.session_state.get(_KEY, {}).get("actions") or ():
        if action["number"] > view.acknowledged:
            view.acknowledged = action["number"]
            _carry_out(analysis, view, action)
    if not analysis.results():
        st.rerun()  # A guarantee has set rows aside, and the models are being fitted again.
    if view.part not in analysis.parts:
        view.part = "test"
    payload = dashboard_payload(analysis, view.part, view.segment_column)
    view.offers = {name: view.offers.get(name) or Offer(pack) for name, pack in payload.scores.items()}
    tokens = {name: offer.token for name, offer in view.offers.items()}
    data = payload.data | {"tokens": tokens, "acknowledged": view.acknowledged}
    _component(key=_KEY, data=data, on_actions_change=lambda: None)
    return view


def _carry_out(analysis: Analysis, view: View, action: Action) -> None:
    if action["type"] == "part":
        view.part = action["part"]
        return
    if action["type"] == "segments":
        view.segment_column = action["column"]
        return
    if action["type"] == "rows":
        view.open_cell = action["cell"]
    try:
        apply_action(analysis, action)
    except InputError as error:
        st.toast(plain(error), icon=":material/error:", duration="long")
