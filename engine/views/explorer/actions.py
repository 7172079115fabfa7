"""What the user did in the explorer, applied to the analysis."""

from dataclasses import replace
from typing import Any

from ...analysis.state import Analysis
from ...analysis.thresholds import is_worth_reserving, threshold_by_rule, threshold_of
from ...evaluation.business import Costs
from ...evaluation.decisions import Decisions, Pin
from ...training.result import Result

Action = dict[str, Any]


def apply_action(analysis: Analysis, action: Action) -> None:
    """An action on a result that has been refitted or removed since is dropped."""
    if action["type"] == "terms":
        costs = Costs(**action["costs"]) if action["costs"] else None
        analysis.decide(analysis.decisions.with_terms(costs, action["baseRate"], action["volume"]))
    elif action["type"] == "unpin":
        analysis.decide(analysis.decisions.without_pin(action["key"], action["threshold"]))
    elif (result := _result_of(analysis, action)) is not None:
        if action["type"] == "rule" and is_worth_reserving(result.dataset, action["rule"]):
            analysis.reserve_rows()
        # Working with a model picks it, so that a better one that arrives later does not take its place.
        analysis.decide(replace(_decided(analysis, result, action), model=result.name))


def _result_of(analysis: Analysis, action: Action) -> Result | None:
    wanted = action["model"], action["key"]
    return next((result for result in analysis.results() if (result.name, result.key) == wanted), None)


def _decided(analysis: Analysis, result: Result, action: Action) -> Decisions:
    decisions = analysis.decisions
    match action["type"]:
        case "rule":
            return decisions.with_rule(result.name, result.key, action["rule"])
        case "threshold":
            # A pin keeps the standing of its rule, for as long as the rule still gives that threshold.
            rule = action.get("rule")
            if rule and threshold_by_rule(analysis, result, rule).value == action["threshold"]:
                return decisions.with_rule(result.name, result.key, rule)
            return decisions.with_threshold(result.key, action["threshold"], action["part"])
        case "pin":
            threshold = threshold_of(analysis, result)
            return decisions.with_pin(Pin(result.key, threshold.value, threshold.reason, threshold.rule))
    return decisions
