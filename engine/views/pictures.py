"""The table of each model's own pictures. The Explain page and the report both go by it."""

from collections.abc import Callable
from dataclasses import dataclass

from ..training.result import Result
from . import prim, tree
from .theme import Picture


@dataclass(frozen=True)
class ModelPictures:
    """`draw` gives still pictures of a result at a threshold, and they go into the report.

    The Explain page shows them too, unless `panel` names a module of `pages/panels` with controls of its own.
    """

    draw: Callable[[Result, float | None], list[Picture]] | None = None
    panel: str | None = None


PICTURES = {
    "tree": ModelPictures(tree.pictures, "explain_tree"),
    "forest": ModelPictures(panel="explain_forest"),
    "mars": ModelPictures(panel="explain_mars"),
    "prim": ModelPictures(prim.pictures, "explain_prim"),
    "hme": ModelPictures(panel="explain_hme"),
    "mlp": ModelPictures(panel="explain_mlp"),
    "logistic": ModelPictures(panel="explain_logistic"),
}
