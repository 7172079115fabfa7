"""An evaluation's figures as the plain values that results.json holds."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from ..native_threads import one_native_thread
from .comparison import TASK_MEASURES
from .evaluation import Candidate, Evaluation
from .intervals import measure_intervals
from .ranking import performance
from .tables import calibration_of
from .thresholds import Threshold, chosen_model, cost_of, expectation_of, review_of, threshold_of, zones_of


@one_native_thread()
def summarise(evaluation: Evaluation) -> dict[str, Any]:
    """Measured on the judging rows. An undefined figure is None."""
    return {
        "target": evaluation.subject.target,
        "task": evaluation.task,
        "recommended": chosen_model(evaluation).name,
        "models": {model.name: _model_summary(evaluation, model) for model in evaluation.models},
    }


def _model_summary(evaluation: Evaluation, model: Candidate) -> dict[str, Any]:
    measured = performance(evaluation, model, evaluation.roles.judging)
    summary: dict[str, Any] = {name: measured.values[name] for name in TASK_MEASURES[evaluation.task]}
    intervals: dict[str, Any] = {name: measured.estimate(name)[1:] for name in summary}
    if evaluation.task == "classification":
        threshold, scored = threshold_of(evaluation, model), evaluation.scored(model)
        counts, check = scored.counts(), calibration_of(evaluation, model, evaluation.roles.judging)
        summary |= {"ks": counts.ks, "gini": counts.gini, "threshold": threshold.value}
        summary |= asdict(counts.at(threshold.value)) | {"rule": threshold.reason, "goal_reached": threshold.reached}
        intervals |= measure_intervals(scored, threshold.value)
        if evaluation.decisions.costs_in_force is not None:
            summary["cost"], *intervals["cost"] = cost_of(evaluation, model, threshold.value)
        if (review := review_of(evaluation, model)) is not None:
            summary["review"] = _review_summary(evaluation, model, threshold.value, review)
        calibration = {name: getattr(check, name) for name in ("slope", "intercept", "observed_over_expected")}
        summary["calibration"] = {name: figure.value for name, figure in calibration.items()}
        intervals |= {f"calibration_{name}": figure[1:] for name, figure in calibration.items()}
        if (expectation := expectation_of(evaluation, model)) is not None:
            summary["expected"] = {name: rate.value for name, rate in vars(expectation).items()}
            intervals |= {f"expected_{name}": rate[1:] for name, rate in vars(expectation).items()}
    return _plain(summary | {"intervals": intervals, "settings": model.settings})


def _review_summary(evaluation: Evaluation, model: Candidate, threshold: float, review: Threshold) -> dict[str, Any]:
    zones = {name: asdict(zone) for name, zone in zones_of(evaluation, model, threshold, review.value).items()}
    summary = {"threshold": review.value, "rule": review.reason, "goal_reached": review.reached, "zones": zones}
    if evaluation.decisions.costs_in_force is None:
        for zone in zones.values():
            del zone["cost"]
        return summary
    cost, *ends = cost_of(evaluation, model, threshold, review.value)
    return summary | {"cost": cost, "intervals": {"cost": ends}}


def _plain(value: Any) -> Any:
    """As JSON would give it back."""
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic | np.ndarray) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
