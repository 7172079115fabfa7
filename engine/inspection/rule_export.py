"""A tree's leaves or PRIM's boxes as text, with the scores and flags that the dashboard shows."""

from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..models.rules import DecisionRule, amount_text
from ..models.schema import Schema
from ..training.result import Result
from ..wording import exact
from .phrasing import Phrasing


def has_rules(result: Result) -> bool:
    return hasattr(result.model, "rules")


def rules_text(result: Result, threshold: float | None) -> str:
    rules, schema = corrected_rules(result)
    phrasing = Phrasing(schema, result.dataset.X)
    lines = [f"{result.name}: the first rule that fits a row gives its score."]
    if threshold is not None:
        lines.append(f"A row is flagged as {result.dataset.positive_name} when its score is above {exact(threshold)}.")
    for position, rule in enumerate(rules, start=1):
        tests = [phrasing.condition(test, most_levels=1000) for test in rule.conditions]
        verdict = "" if threshold is None else ", flagged" if rule.value > threshold else ", not flagged"
        opening = "If " + "\n   and ".join(tests) + "\n   then" if tests else "Otherwise"
        lines.append(f"\n{position}. {opening} the score is {amount_text(rule.value, digits=4)}{verdict}.")
    return "\n".join(lines) + "\n"


def corrected_rules(result: Result) -> tuple[list[DecisionRule], Schema]:
    """Between them the rules cover every row, so the last needs no test."""
    if not has_rules(result):
        raise InputError(f"{result.name} is not a list of rules. A tree and PRIM are.")
    assert result.model is not None
    rules: list[DecisionRule] = result.model.rules()
    values = result.correct(np.array([rule.value for rule in rules]))
    return [replace(rule, value=float(value)) for rule, value in zip(rules, values, strict=True)], result.model.schema_
