"""Mounts a picture that follows the page's slider in the browser."""

from typing import Any

import streamlit as st

from engine.training.result import Result
from engine.views.explorer import assets
from engine.views.theme import NEGATIVE, POSITIVE

from .explorer_routes import loader

_component = st.components.v2.component(
    "skewlens_scene", js=loader("scene_host.js"), css=assets.styles(), isolate_styles=False
)


def show(scene: dict[str, Any], key: str, result: Result, threshold: float | None) -> int | None:
    """Returns the id of the leaf or box that was just clicked, if any. Without a threshold, nothing is flagged."""
    follows = None if threshold is None else {"key": result.key, "threshold": threshold}
    data = {"scene": scene, "follows": follows, "colours": {"positive": POSITIVE, "negative": NEGATIVE}}
    picked = _component(key=key, data=data, on_picked_change=lambda: None).picked
    return picked["id"] if picked else None
