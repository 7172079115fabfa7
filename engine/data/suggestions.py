"""First guesses at a question: which column is the outcome, and which hold a model's scores."""

import re

import numpy as np
import pandas as pd

from ..notes import Note, Remedy
from .dataset import Question
from .spelling import quoted, words
from .table import Table
from .weights import looks_like_weights

_OUTCOME = re.compile(r"target|label|outcome|class|response|actual|truth|ytrue|ytest|y")
_TRUTH = re.compile(r"true|actual|truth|observed|obs|ytrue|ytest")
_EVENT = re.compile(
    r".*(fraud|churn|default|attrition|cancel|readmi|surviv|convert|failure|bankrupt|delinq|dlq|relaps|recur).*"
    r"|die[ds]|callback|death|dead|deceased|mortality|exited|left|bad|deny|denied|event|status|diagnosis|result|spam|stroke"
    r"|purchased?|clicked|claim|defects?|anomaly|disease|diabetes|cancer|approved|accepted|fail(ed)?"
)
_MODEL_OUTPUT = re.compile(r"y?pred(s|icted|ictions?)?|y?prob(s|a|ability)?|[yp]?hat|flagged|decision|propensity")
_BACKGROUND = re.compile(
    r"sex|gender|male|female|race|marital|married|split|fold|train|set|arm|treat(ment)?|trt|history|previous|prior"
)
_FEW_VALUES = 10
_SAMPLE_ROWS = 5000


def suggest_target(table: Table) -> str:
    """An outcome has two classes, one of them rare, a name that says so, and the last or first place in its table.

    What a model has said of a row, how the row was drawn, and who its person is are no outcomes.
    """
    drawn = table.frame.iloc[:: max(len(table.frame) // _SAMPLE_ROWS, 1)]
    shares = [_shares(values) for _, values in drawn.items()]
    # Identifiers stand before everything else.
    first = next((position for position, own in enumerate(shares) if len(own) < len(drawn) / 10 + 2), 0)

    def merit(position: int) -> float:
        column, own = table.columns[position], shares[position]
        if column.kind in ("date", "text") or not len(own) or looks_like_weights(table, column.name):
            return -20
        parts, two = words(column.name), len(own) == 2
        is_last = position == len(shares) - 1
        # The last of several flags in a row is just one of them.
        ends_a_run = len(shares) > 3 and all(len(other) == 2 for other in shares[-3:])
        for_it = (
            (4 if two or len(parts) == 1 else 2) * _says(_OUTCOME, parts)
            + 1 * (_says(_TRUTH, parts) and len(own) <= _FEW_VALUES)
            + 2.5 * _says(_EVENT, parts)
            + 2 * two
            + 0.5 * (two and own.min() < 0.3)
            + is_last * (1 if ends_a_run else 2.5)
            + 2.5 * (two and position == first)
        )
        against = (
            8 * _says(_MODEL_OUTPUT, parts)
            + 3 * _says(_BACKGROUND, parts)
            + 3 * (len(own) > _FEW_VALUES and column.kind == "category")
            + 1.5 * (len(own) > _FEW_VALUES and ("score" in parts or parts[:1] == ["y"] != parts))
            + 5 * (own.sum() < 0.5)
            + 5 * (len(own) < 2)
        )
        return float(for_it - against)

    return table.columns[max(reversed(range(len(table.columns))), key=merit)].name


def _shares(values: pd.Series) -> np.ndarray:
    """The share of the rows that has each value. Beside a single mark, the blanks are the other class."""
    codes = pd.factorize(values.array)[0]
    shares = np.bincount(codes[codes >= 0]) / len(codes)
    return np.append(shares, 1 - shares[0]) if len(shares) == 1 and shares[0] < 0.5 else shares


def _says(pattern: re.Pattern[str], parts: list[str]) -> bool:
    return any(map(pattern.fullmatch, parts))


def note_existing_scores(table: Table, question: Question, columns: tuple[str, ...]) -> list[Note]:
    """Offers the predictors that are named like a model's output, or are a 'score' that runs from 0 to 1."""

    def holds_scores(name: str) -> bool:
        parts, values = words(name), table.frame[name]
        is_output = _says(_MODEL_OUTPUT, parts)
        if (
            table.column(name).kind != "number"
            or not (is_output or "score" in parts)
            or values.nunique() <= _FEW_VALUES
        ):
            return False
        is_probability = values.min() >= 0 and values.max() <= 1
        return is_probability if question.task == "classification" else is_output

    if question.scores or not (
        found := [name for name in columns if name not in question.include and holds_scores(name)]
    ):
        return []
    text = f"{quoted(found)} may hold a model's scores, which can be judged as they are, with nothing to fit."
    return [Note("possible-scores", text, (Remedy("Use as scores", {"scores": tuple(found)}),))]
