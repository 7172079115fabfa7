"""Scenes: a model's own pictures as plain data, which the browser colours by the threshold."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .payload import Payload


@dataclass(frozen=True)
class Scene:
    """Of the model with this `key`. `describe` is called only once someone looks."""

    key: str
    title: str
    describe: Callable[[], dict[str, Any]]

    def pack(self) -> bytes:
        return json.dumps(self.describe(), allow_nan=False).encode()


def with_scenes(payload: Payload, scenes: Sequence[Scene]) -> Payload:
    """For the dashboard, which fetches them as it does scores."""
    by_id = {f"{scene.key}/scene": scene for scene in scenes}
    listed = {scene.key: {"id": name, "title": scene.title} for name, scene in by_id.items()}
    return Payload(payload.data | {"scenes": listed}, payload.scores | {name: s.pack for name, s in by_id.items()})


def holding_scenes(offline: dict[str, Any], scenes: Sequence[Scene]) -> dict[str, Any]:
    """For a report, which holds them as plain text that anyone can check."""
    if offline["explorer"] is None:
        return offline
    held = {scene.key: {"title": scene.title, "held": scene.describe()} for scene in scenes}
    return offline | {"explorer": offline["explorer"] | {"scenes": held}}
