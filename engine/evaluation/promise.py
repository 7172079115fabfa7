"""What the judging rows say of a guarantee. They never change its threshold."""

from ..wording import percent
from .evaluation import Candidate, Evaluation
from .intervals import rate_intervals
from .spelling import parse_rule
from .thresholds import Threshold


def against_promise(evaluation: Evaluation, model: Candidate, threshold: Threshold) -> str:
    """A sentence where those rows fall on the wrong side of what was guaranteed, and otherwise ''."""
    if threshold.rule is None or threshold.aimed is None:
        return ""
    rule = parse_rule(threshold.rule)
    rate, side = ("recall", 1) if rule.kind == "guaranteed-recall" else ("fpr", -1)

    def measure() -> tuple[float, float, float]:
        scored = evaluation.scored(model)
        return getattr(scored.counts().at(threshold.value), rate), *rate_intervals(scored, threshold.value)[rate]

    seen, low, high = evaluation.remember(model, evaluation.roles.judging, (rate, threshold.value), measure)
    if not side * (rule.goal - seen) > 0:
        return ""
    shown = f"The {evaluation.judged.title} show {percent(seen)} ({percent(low)} to {percent(high)})"
    if low <= rule.goal <= high:
        return f"{shown}. That is within luck of the {percent(rule.goal)} promised, which is about the long run."
    return f"{shown}, further from the {percent(rule.goal)} promised than luck explains. Do not rely on the promise."
