"""A variant's settings in words."""

from collections.abc import Mapping
from typing import Any

from ..data.dataset import Dataset
from ..types import Task
from .calibration import CALIBRATIONS
from .sampling import Sampling
from .variant import Variant


def changed_settings(variant: Variant, task: Task, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that differ from the model's defaults."""
    defaults = variant.defaults(task)
    return {name: value for name, value in values.items() if value != defaults[name]}


def describe_sampling(sampling: Sampling, dataset: Dataset) -> str:
    is_idle = sampling.is_idle_on(dataset.y[dataset.train])
    return sampling.title + " (no effect: the classes are more even than that)" * is_idle


def describe(variant: Variant, dataset: Dataset, params: Mapping[str, Any] | None = None) -> str:
    """What sets it apart from the defaults. Give `params` to describe the settings that a search chose."""
    parts, task = [], dataset.task
    if variant.is_imported:
        parts.append(f"Scores from the column {variant.column}")
    elif variant.is_blend:
        parts.append("A weighted mean of the models above it")
    elif variant.is_external:
        parts.append(f"Your own {variant.params['estimator']}")
    else:
        changed = changed_settings(variant, task, variant.params if params is None else params)
        specs = variant.spec.estimator(task).parameters
        parts += [f"{item.label}: {item.show(changed[item.name])}" for item in specs if item.name in changed]
    if variant.search is not None:
        parts.insert(0, "To be tuned" if params is None else "Tuned")
    if variant.sampling.is_active:
        parts.insert(0, describe_sampling(variant.sampling, dataset))
    if variant.calibration != "auto":
        parts.append(f"Calibration: {CALIBRATIONS[variant.calibration].lower()}")
    return " · ".join(parts) or "Default settings"
