"""An evaluation's figures as the plain values that results.json holds."""

import math
from dataclasses import asdict
from typing import Any

from .evaluation import Candidate, Evaluation
from .tables import point_figures
from .thresholds import chosen_model, cost_of, threshold_of


def summarise(evaluation: Evaluation) -> dict[str, Any]:
    """Measured on the judging rows. An undefined figure is None."""
    return {
        "target": evaluation.subject.target,
        "task": evaluation.task,
        "recommended": chosen_model(evaluation).name,
        "models": {model.name: _model_summary(evaluation, model) for model in evaluation.models},
    }


def _model_summary(evaluation: Evaluation, model: Candidate) -> dict[str, Any]:
    figures = point_figures(evaluation, model, evaluation.roles.judging)
    summary: dict[str, Any] = {key: value if math.isfinite(value) else None for key, value in figures.items()}
    if evaluation.task == "classification":
        threshold = threshold_of(evaluation, model)
        summary |= {"threshold": threshold.value, **asdict(evaluation.scored(model).counts().at(threshold.value))}
        summary |= {"rule": threshold.reason, "goal_reached": threshold.reached}
        if evaluation.decisions.costs_in_force is not None:
            summary["cost"] = cost_of(evaluation, model, threshold.value)[0]
    settings = {name: list(value) if isinstance(value, tuple) else value for name, value in model.settings.items()}
    return summary | {"settings": settings}
