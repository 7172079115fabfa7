"""The table of each model's own pictures. The Explain page and the report both go by it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..training.result import Result
from . import blend, prim, tree
from .explorer.scenes import Scene
from .prim_cards import box_cards
from .theme import Picture
from .tree_cards import own_cards


@dataclass(frozen=True)
class ModelPictures:
    """`draw` gives still pictures of a result at a threshold, and they go into the report.

    The Explain page shows them too, unless `panel` names a module of `pages/panels` with controls of its own.
    `live` is the title and the description of a picture that follows the slider, in Present and in the report.
    """

    draw: Callable[[Result, float | None], list[Picture]] | None = None
    panel: str | None = None
    live: tuple[str, Callable[[Result], dict[str, Any]]] | None = None


PICTURES = {
    "tree": ModelPictures(tree.pictures, "explain_tree", ("Leaves", own_cards)),
    "forest": ModelPictures(panel="explain_forest"),
    "mars": ModelPictures(panel="explain_mars"),
    "prim": ModelPictures(prim.pictures, "explain_prim", ("Boxes", box_cards)),
    "hme": ModelPictures(panel="explain_hme"),
    "mlp": ModelPictures(panel="explain_mlp"),
    "logistic": ModelPictures(panel="explain_logistic"),
    "blend": ModelPictures(blend.pictures),
}


def scenes_of(results: Iterable[Result]) -> list[Scene]:
    entries = ((result, PICTURES.get(result.variant.model, ModelPictures()).live) for result in results)
    return [Scene(result.key, live[0], partial(live[1], result)) for result, live in entries if live and result.model]
