"""Skewlens without its dashboard. Each public name is imported when it is first used."""

from importlib import import_module
from typing import Any

_FAMILIES = {
    "Tree": "trees",
    "Forest": "trees",
    "MARS": "mars",
    "PRIM": "prim",
    "HME": "hme",
    "MLP": "mlp",
    "Linear": "linear",
    "Boosting": "boosting",
}
_HOMES = {
    **{name + kind: f"models.{home}" for name, home in _FAMILIES.items() for kind in ("Classifier", "Regressor")},
    "choose_threshold": "evaluation.rules",
    "Costs": "evaluation.business",
    "Sampling": "training.sampling",
    "InputError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
