"""Every model that the dashboard and the command line offer."""

from functools import cache
from importlib import import_module

from ..errors import InputError
from ..wording import listing
from .base import ModelSpec

# Key: where its spec is. A model's module is imported when the model is first asked for.
_ENTRIES = {
    "tree": ("trees", "TREE"),
    "forest": ("trees", "FOREST"),
    "mars": ("mars", "MARS"),
    "prim": ("prim", "PRIM"),
    "hme": ("hme", "HME"),
    "mlp": ("mlp", "MLP"),
    "logistic": ("linear", "LINEAR"),
    "boosting": ("boosting", "BOOSTING"),
    "blend": ("blend", "BLEND"),
}
ALL_KEYS = tuple(_ENTRIES)
# Those that are fitted on rows. A blend is made from their scores.
MODEL_KEYS = tuple(key for key in ALL_KEYS if key != "blend")
# The others are yardsticks.
MAIN_MODELS = MODEL_KEYS[:6]
# Fitted wherever the user names none. The dashboard draws the linear yardstick beside them.
DEFAULT_MODELS = ("tree", "forest")
DASHBOARD_MODELS = (*DEFAULT_MODELS, "logistic")


@cache
def model_spec(key: str) -> ModelSpec:
    if key not in _ENTRIES:
        raise InputError(f"There is no model called {key!r}: choose from {listing(ALL_KEYS, 'or', most=20)}.")
    module, name = _ENTRIES[key]
    return getattr(import_module(f".{module}", __package__), name)
