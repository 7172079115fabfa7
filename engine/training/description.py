"""A variant's settings in words."""

from collections.abc import Mapping
from typing import Any

from ..types import Task
from .calibration import CALIBRATIONS
from .variant import Variant


def changed_settings(variant: Variant, task: Task, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that differ from the model's defaults."""
    defaults = variant.defaults(task)
    return {name: value for name, value in values.items() if value != defaults[name]}


def describe(variant: Variant, task: Task, params: Mapping[str, Any] | None = None) -> str:
    """What sets it apart from the defaults. Give `params` to describe the settings that a search chose."""
    parts = []
    if variant.is_imported:
        parts.append(f"Scores from the column {variant.column}")
    elif variant.is_external:
        parts.append(f"Your own {variant.params['estimator']}")
    else:
        changed = changed_settings(variant, task, variant.params if params is None else params)
        specs = variant.spec.estimator(task).parameters
        parts += [f"{item.label}: {item.show(changed[item.name])}" for item in specs if item.name in changed]
    if variant.search is not None:
        parts.insert(0, "Tuned")
    if variant.sampling.is_active:
        parts.insert(0, variant.sampling.title)
    if variant.calibration != "auto":
        parts.append(f"Calibration: {CALIBRATIONS[variant.calibration].lower()}")
    return " · ".join(parts) or "Default settings"
