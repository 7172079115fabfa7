"""A tree's leaves or PRIM's boxes as text and as SQL, with the scores and flags that the dashboard shows."""

from dataclasses import replace

import numpy as np

from ..models.rules import DecisionRule, sql_name
from ..models.schema import Schema
from ..training.result import Result
from ..wording import exact, number


def has_rules(result: Result) -> bool:
    return hasattr(result.model, "rules")


def rules_text(result: Result, threshold: float | None) -> str:
    rules, schema = _rules(result)
    has_gaps = result.dataset.X.isna().any().to_numpy()
    lines = [f"{result.name}: the first rule that fits a row gives its score."]
    if threshold is not None:
        lines.append(f"A row is flagged as {result.dataset.positive_name} when its score is above {exact(threshold)}.")
    for position, rule in enumerate(rules, start=1):
        tests = [test.text(schema, say_missing=has_gaps[test.feature], most_levels=1000) for test in rule.conditions]
        verdict = "" if threshold is None else ", flagged" if rule.value > threshold else ", not flagged"
        opening = "If " + "\n   and ".join(tests) + "\n   then" if tests else "Otherwise"
        lines.append(f"\n{position}. {opening} the score is {number(rule.value)}{verdict}.")
    return "\n".join(lines) + "\n"


def rules_sql(result: Result, threshold: float | None, table: str = "new_rows") -> str:
    """A query in standard SQL over a table whose columns are named, typed and spelled as the model's are."""
    rules, schema = _rules(result)
    *earlier, last = rules
    branches = [
        f"      WHEN {' AND '.join(test.sql(schema) for test in rule.conditions)} THEN {exact(rule.value)}\n"
        for rule in earlier
    ]
    score = f"CASE\n{''.join(branches)}      ELSE {exact(last.value)}\n    END" if branches else exact(last.value)
    used = sorted({schema.names[test.feature] for rule in earlier for test in rule.conditions})
    # On one line, so that no column name can end the comment.
    derived = [" ".join(sql_name(name).split()) for name in used if name not in result.dataset.columns]
    note = f"-- Add these parts of dates as columns first (weekdays as Mon to Sun): {', '.join(derived)}\n"
    taken = {name.casefold() for name in schema.names}
    name = "score" if "score" not in taken else "model_score"
    flag = "" if threshold is None else f", CASE WHEN {name} > {exact(threshold)} THEN 1 ELSE 0 END AS flagged"
    inner = f"  SELECT t.*,\n    {score} AS {name}\n  FROM {sql_name(table)} t"
    return f"{note if derived else ''}SELECT scored.*{flag}\nFROM (\n{inner}\n) scored;\n"


def _rules(result: Result) -> tuple[list[DecisionRule], Schema]:
    """Between them the rules cover every row, so the last needs no test."""
    assert result.model is not None
    rules: list[DecisionRule] = result.model.rules()
    values = result.correct(np.array([rule.value for rule in rules]))
    return [replace(rule, value=float(value)) for rule, value in zip(rules, values, strict=True)], result.model.schema_
