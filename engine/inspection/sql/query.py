"""The query around a model's rules."""

from collections.abc import Hashable, Sequence
from itertools import zip_longest

import numpy as np
import pandas as pd

from ...data.features import feature_origins
from ...data.new_rows import read_new_rows
from ...data.source import Source
from ...data.table import Table
from ...models.rules import Condition, sql_name, sql_number, sql_text
from ...models.schema import Feature
from ...training.result import Result
from ...wording import exact
from ..rule_export import corrected_rules
from .cells import SqlColumn, Step, case, chained
from .dialects import dialect_named
from .labels import label_steps
from .values import date_steps, number_steps


def rules_sql(
    result: Result,
    threshold: float | None,
    table: Table,
    source: Source,
    *,
    dialect: str = "standard",
    relation: str = "new_rows",
    review: float | None = None,
) -> str:
    """A query that gives every row of `relation` the score and the flag that Skewlens would, or else fails.

    `table` is what the model was fitted on, and `source` its file, which shows how the cells are spelled.
    With `review`, a lower threshold, there is also a `decision`: flag, review or pass.
    """
    language, (rules, schema) = dialect_named(dialect), corrected_rules(result)
    relation = ".".join(map(sql_name, relation.split(".")))
    conditions = [condition for rule in rules[:-1] for condition in rule.conditions]
    origins = feature_origins(table, result.dataset.columns)
    used = {test.feature: origins[schema.names[test.feature]] for test in conditions}
    names = dict.fromkeys(name for name, _ in used.values())
    columns = {name: SqlColumn(name, position, relation, language) for position, name in enumerate(names, start=1)}
    readings = []
    for name, cells in _distinct_cells(source, table, list(names)).items():
        column, spec = columns[name], table.column(name)
        if spec.kind in ("number", "date"):
            steps = (number_steps if spec.kind == "number" else date_steps)(column, spec, cells)
        else:
            position = schema.names.index(name)
            tests = [test for test in conditions if test.feature == position]
            steps = label_steps(column, table, cells, _Fates(schema.features[position], tests).of)
        readings.append([column.first_step(), *steps])
    steps = [
        {alias: value for step in together for alias, value in step.items()}
        for together in zip_longest(*readings, fillvalue=Step())
    ]
    aliases = {feature: columns[name].alias(part or "value") for feature, (name, part) in used.items()}
    scores = [sql_number(rule.value) for rule in rules]
    tests_met = [" AND ".join(test.sql(schema, aliases[test.feature]) for test in rule.conditions) for rule in rules]
    numbered = [(test, str(position)) for position, test in enumerate(tests_met[:-1], start=1)]
    steps.append({"skewlens_rule": case(numbered, str(len(rules)))})

    # Flags come from the rule's number, so that they hang neither on a database's rounding nor on a column's name.
    def above(limit: float) -> str:
        passing = [str(position) for position, rule in enumerate(rules, start=1) if rule.value > limit]
        return f"skewlens_rule IN ({', '.join(passing or ['0'])})"

    by_rule = [(f"skewlens_rule = {position}", score) for position, score in enumerate(scores[:-1], start=1)]
    answers = {"score": f"CAST({case(by_rule, scores[-1])} AS DOUBLE PRECISION)"}
    heading = "-- From Skewlens. It reads each cell, finds the first rule that fits the row, and adds its score.\n"
    if threshold is not None:
        heading += f"-- A row is flagged when its score is above {exact(threshold)}.\n"
        answers["flagged"] = case([(above(threshold), "1")], "0")
        if review is not None:
            heading += f"-- Any other is reviewed when its score is above {exact(review)}.\n"
            verdicts = [(above(threshold), sql_text("flag")), (above(review), sql_text("review"))]
            answers["decision"] = case(verdicts, sql_text("pass"))
    answers = {_free(name, table.frame.columns): value for name, value in answers.items()}
    body = (_in_steps if language.excludes else _row_by_row)(steps, answers, relation)
    return heading + language.translate(body)


def _in_steps(steps: Sequence[Step], answers: dict[str, str], relation: str) -> str:
    working = ", ".join(alias for step in steps for alias in step)
    added = "".join(f",\n    {value} AS {name}" for name, value in answers.items())
    return f"{chained(steps, f'{relation} t')}\nSELECT * EXCLUDE ({working}){added}\nFROM known;\n"


def _row_by_row(steps: Sequence[Step], answers: dict[str, str], relation: str) -> str:
    """Each answer repeats the steps: that is the one way to keep working columns out of `*` in every database."""
    reading = chained(steps, None)
    added = "".join(f",\n({reading}\n  SELECT {value}\n  FROM known) AS {name}" for name, value in answers.items())
    return f"SELECT t.*{added}\nFROM {relation} t;\n"


def _free(name: str, columns: Sequence[str]) -> str:
    taken = {column.casefold() for column in columns}
    while name in taken:
        name += "_new"
    return name


def _distinct_cells(source: Source, table: Table, names: Sequence[str]) -> dict[str, pd.Series]:
    """For each column, the reader's value of every distinct text in the file."""
    if not names:
        return {}
    typed, written = read_new_rows(source, table, names)
    cells = {name: typed.frame[name].set_axis(pd.Index(written[name])) for name in names}
    return {name: values[~values.index.duplicated()] for name, values in cells.items()}


class _Fates:
    """Which of a category's conditions each level meets. None stands for a blank."""

    def __init__(self, feature: Feature, conditions: Sequence[Condition]) -> None:
        codes = np.append(np.arange(len(feature.levels or ()), dtype=float), np.nan)
        X = np.broadcast_to(codes[:, None], (len(codes), conditions[0].feature + 1))
        *met, blank = map(tuple, np.transpose([test.holds(X) for test in conditions]).tolist())
        self._met: dict[str | None, Hashable] = dict(zip(feature.named_levels, met, strict=False))
        self._met[None] = blank
        self._unseen = met[-1] if feature.pooled else blank

    def of(self, level: str | None) -> Hashable:
        return self._met.get(level, self._unseen)
