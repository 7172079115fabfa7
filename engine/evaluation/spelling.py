"""Threshold rules as they are typed, such as 'recall:0.8', and as they are read out."""

import math
from dataclasses import dataclass

from ..errors import InputError
from ..wording import exact, listing, number, percent

DEFAULT_CONFIDENCE = 0.95


@dataclass(frozen=True)
class _Kind:
    example: str
    title: str
    numbers: tuple[int, ...] = (1,)


KINDS = {
    "youden": _Kind("youden", "Balance recall and specificity", (0,)),
    "corner": _Kind("corner", "Closest to the perfect corner", (0,)),
    "f1": _Kind("f1", "Balance recall and precision", (0,)),
    "fbeta": _Kind("fbeta:2", "Best F{number}"),
    "mcc": _Kind("mcc", "Best correlation with the outcome", (0,)),
    "cost": _Kind("cost:1,10", "Least cost", (0, 2)),
    "recall": _Kind("recall:0.8", "Recall at least {share}"),
    "precision": _Kind("precision:0.5", "Precision at least {share}"),
    "fpr": _Kind("fpr:0.05", "False positive rate at most {share}"),
    "alerts": _Kind("alerts:50", "At most {number} alerts"),
    "alert-share": _Kind("alerts:5%", "Flag at most {share}"),
    "guaranteed-recall": _Kind("guaranteed-recall:0.8", "Recall at least {share}, with {sure} confidence", (1, 2)),
    "guaranteed-fpr": _Kind(
        "guaranteed-fpr:0.05", "False positive rate at most {share}, with {sure} confidence", (1, 2)
    ),
    "fixed": _Kind("0.5", "Fixed at {exact}"),
}


@dataclass(frozen=True)
class ThresholdRule:
    """One of `KINDS` with the numbers typed after it, percentages as shares."""

    kind: str
    numbers: tuple[float, ...] = ()

    @property
    def is_guaranteed(self) -> bool:
        return self.kind.startswith("guaranteed-")

    @property
    def goal(self) -> float:
        return self.numbers[0]

    @property
    def confidence(self) -> float:
        return self.numbers[1] if len(self.numbers) > 1 else DEFAULT_CONFIDENCE

    @property
    def title(self) -> str:
        goal = self.goal if self.numbers else 0.0
        return KINDS[self.kind].title.format(
            share=percent(goal), number=number(goal), exact=exact(goal), sure=percent(self.confidence)
        )


def parse_rule(text: str | float) -> ThresholdRule:
    """Read a rule. A bare number is a fixed threshold, and any share may be typed as 0.8 or 80%."""
    kind, _, rest = str(text).strip().lower().partition(":")
    if not rest and math.isfinite(_number(kind)):
        kind, rest = "fixed", kind
    if kind == "alerts" and rest.endswith("%"):
        kind = "alert-share"
    if kind not in KINDS:
        examples = [known.example for known in KINDS.values()]
        raise InputError(f"{text!r} is not a threshold rule. Use {listing(examples, 'or', len(examples))}.")
    numbers = tuple(map(_number, rest.split("," if kind == "cost" else ":"))) if rest else ()
    if len(numbers) not in KINDS[kind].numbers or not all(map(math.isfinite, numbers)):
        raise InputError(f"The threshold rule {text!r} must be written like {KINDS[kind].example}.")
    rule = ThresholdRule(kind, numbers)
    if needed := _unmet_bound(rule):
        raise InputError(f"The threshold rule {text!r} needs {needed}, as in {KINDS[kind].example}.")
    return rule


def _number(text: str) -> float:
    try:
        return float(f"{text[:-1]}e-2" if text.endswith("%") else text)
    except ValueError:
        return math.nan


def _unmet_bound(rule: ThresholdRule) -> str | None:
    if rule.is_guaranteed:
        return None if all(0 < share < 1 for share in rule.numbers) else "shares above 0 and below 1"
    match rule.kind:
        case "recall" | "precision" | "fpr" | "alert-share" if not 0 <= rule.goal <= 1:
            return "a share between 0 and 1 (0% and 100%)"
        case "alerts" if rule.goal < 0 or rule.goal % 1:
            return "a whole number of alerts or a percentage"
        case "fbeta" if not 0 < rule.goal <= 1000:
            return "a beta above 0 and up to 1,000"
        case "cost" if rule.numbers and not (0 <= min(rule.numbers) <= max(rule.numbers) < 1e15 and any(rule.numbers)):
            return "the costs of a false alarm and of a miss, neither below 0"
    return None
