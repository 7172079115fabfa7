"""What the user did in the explorer, applied to the analysis. Each action carries the model and number on screen."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..errors import InputError
from ..evaluation.decisions import Decisions, Pin, Segmenting
from ..evaluation.evaluation import Candidate, Evaluation
from ..evaluation.thresholds import is_worth_reserving, pinned, threshold_by_rule
from .session import Analysis

Action = dict[str, Any]
Amendment = Callable[[Decisions], Decisions]


def apply_action(analysis: Analysis, action: Action) -> None:
    if action["type"] == "terms":
        analysis.decide(lambda decisions: decisions.with_terms(**action["changes"]))
    elif action["type"] == "no-costs":
        analysis.decide(Decisions.without_costs)
    elif action["type"] == "report-segments":
        analysis.decide(lambda decisions: decisions.with_reported(segmenting_seen(action), action["isOn"]))
    elif action["type"] == "unpin":
        analysis.decide(
            lambda decisions: decisions.without_pin(action["key"], action["threshold"], action.get("review"))
        )
    else:
        evaluation = analysis.evaluation
        model = model_seen(evaluation, action)
        amend = _AMENDMENTS[action["type"]](evaluation, model, action)
        if (
            action["type"] in ("rule", "review-rule")
            and action["rule"]
            and is_worth_reserving(evaluation, action["rule"])
        ):
            analysis.reserve_rows()
        # Working with a model picks it, so that a better one that arrives later does not take its place.
        analysis.decide(lambda decisions: replace(amend(decisions), model=model.name))


def model_seen(evaluation: Evaluation, action: Action) -> Candidate:
    """It may have been renamed since, but not refitted or removed."""
    same_scores = [model for model in evaluation.models if model.key == action["key"]]
    if not same_scores:
        raise InputError(f"{action['model']} has been refitted or removed elsewhere, so that was not done.", "stale")
    return next((model for model in same_scores if model.name == action["model"]), same_scores[0])


def segmenting_seen(action: Action) -> Segmenting:
    asked = action["asked"]
    return Segmenting(asked["column"], tuple(sorted(set(map(float, asked["edges"])))), asked["reference"])


def _pin_seen(model: Candidate, action: Action) -> Pin:
    review = {name: action[name] for name in ("review", "review_rule", "review_part") if action.get(name) is not None}
    return Pin(model.key, float(action["threshold"]), action.get("rule"), action["part"], **review)


def _pick_model(evaluation: Evaluation, model: Candidate, action: Action) -> Amendment:
    return lambda decisions: decisions


def _choose_rule(evaluation: Evaluation, model: Candidate, action: Action) -> Amendment:
    return lambda decisions: decisions.with_rule(model.name, model.key, action["rule"])


def _set_threshold(evaluation: Evaluation, model: Candidate, action: Action) -> Amendment:
    seen = _pin_seen(model, action)
    standing = pinned(evaluation, model, seen).threshold
    if standing and (rule := standing.rule):
        return lambda decisions: decisions.with_rule(model.name, model.key, rule)
    return lambda decisions: decisions.with_threshold(model.key, seen.threshold, seen.part)


def _choose_review_rule(evaluation: Evaluation, model: Candidate, action: Action) -> Amendment:
    return lambda decisions: decisions.with_review_rule(model.key, action["rule"])


def _set_review(evaluation: Evaluation, model: Candidate, action: Action) -> Amendment:
    review = pinned(evaluation, model, seen := _pin_seen(model, action)).review
    if review is None or review.rule is not None:
        return lambda decisions: decisions.with_review_rule(model.key, review.rule if review else None)
    return lambda decisions: decisions.with_review(model.key, review.value, seen.review_part)


def _pin(evaluation: Evaluation, model: Candidate, action: Action) -> Amendment:
    if action["threshold"] is None:
        by_rule = threshold_by_rule(evaluation, model, action["rule"])
        action = action | {"threshold": by_rule.value, "part": by_rule.part or action["part"]}
    return lambda decisions: decisions.with_pin(_pin_seen(model, action))


_AMENDMENTS = {
    "model": _pick_model,
    "rule": _choose_rule,
    "threshold": _set_threshold,
    "review-rule": _choose_review_rule,
    "review": _set_review,
    "pin": _pin,
}
