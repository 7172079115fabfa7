"""Chooses the columns to predict from, and gives the reason for each that is left out."""

import numpy as np
import pyarrow as pa

from ..notes import Note, Remedy
from ..types import Floats, Ints
from .dataset import Question
from .identifiers import Role
from .leakage import find_giveaways
from .reading.labels import are_sentences
from .spelling import quoted
from .table import Table

_BY_CHOICE = "You left it out."
_ADVICE = "Leave out anything that is not known before the outcome."


def unusable(table: Table, names: list[str], roles: dict[str, Role]) -> dict[str, str]:
    """The columns that say nothing about a new row, whatever the target is."""
    return {name: reason for name in names if (reason := _why_unusable(table, name, roles.get(name)))}


def _why_unusable(table: Table, name: str, role: Role | None) -> str | None:
    column, values = table.column(name), table.frame[name]
    if column.missing == len(values):
        return "It is empty."
    if column.kind == "text" and role is None and are_sentences(pa.array(values.dropna().iloc[:1000])):
        return "It is free text, which these models cannot read."
    if role is Role.ENTITY:
        return "It is a repeating identifier, which a model would learn by heart."
    if role is Role.ROUNDED:
        return "It is an identifier that has lost its last digits."
    if role is Role.ROW:
        return "It is a row identifier, which says nothing about new rows."
    if column.kind == "text":
        return "It is an identifier or free text, which differs from row to row."
    if not column.missing and values.iat[0] == values.iat[-1] and values.nunique() == 1:
        return "It has the same value in every row."
    return None


def choose_predictors(
    table: Table, question: Question, reasons: dict[str, str], train: Ints, y: Floats
) -> tuple[tuple[str, ...], dict[str, str], list[Note]]:
    """The columns in use, the reasons for the rest, and notes. `train` are rows of the table, with outcomes `y`."""
    reasons = dict(reasons)
    # Whole days are held out, so a date may still tell the weekday and the season.
    if question.split_column and not question.whole_days:
        how = "put the rows in order of time" if question.split == "time" else "keep groups of rows together"
        reasons[question.split_column] = f"It is used to {how} in the split."
    candidates = [name for name in table.frame.columns if name != question.target and name not in question.scores]
    reasons |= dict.fromkeys(question.exclude, _BY_CHOICE)
    put_back = set(question.include) - {*question.exclude, question.weight}
    judged = [name for name in candidates if name not in reasons and table.column(name).kind != "text"]
    is_number = table.column(question.target).kind == "number"
    restating, separating, partial, is_complete = find_giveaways(
        {name: table.frame[name] for name in judged},
        train,
        y == 1 if question.task == "classification" else None,
        np.asarray(table.frame[question.target])[train] if is_number else None,
    )
    reasons |= dict.fromkeys(restating, f"It restates {question.target!r}, so it would give the answer away.")
    if is_complete:
        reason = f"It is set on one class only, and with others like it gives {question.target!r} away."
        reasons |= dict.fromkeys(partial, reason)
    excluded = {name: reasons[name] for name in candidates if name in reasons and name not in put_back}

    notes = []
    if suspect := [name for name in (*restating, *separating) if name not in excluded]:
        notes.append(
            Note(
                "possible-leak",
                f"On the training rows, {quoted(suspect)} alone can tell {question.target!r} without fail. {_ADVICE}",
                (Remedy("Leave out", {"exclude": tuple(suspect)}),),
            )
        )
    if suspect := [name for name in partial if name not in excluded]:
        text = f"On the training rows, only one class of {question.target!r} ever has {quoted(suspect)} set. {_ADVICE}"
        notes.append(Note("possible-leak", text, (Remedy("Leave out", {"exclude": tuple(suspect)}),)))
    upright = [name for name in question.scores if name not in question.reversed_scores]
    if falling := [name for name in upright if _falls_with(table.frame[name].to_numpy()[train], y)]:
        notes.append(
            Note(
                "reversed-scores",
                f"In {quoted(falling)}, lower scores go with the outcome, but higher ones are taken to mean more "
                "likely.",
                (Remedy("Reverse them", {"reversed_scores": tuple(falling)}),),
            )
        )
    return tuple(name for name in candidates if name not in excluded), excluded, notes


def _falls_with(scores: Floats, y: Floats) -> bool:
    """By more than three standard errors of a correlation, as a credit score does with default."""
    with np.errstate(all="ignore"):
        return bool(np.corrcoef(scores, y)[0, 1] * np.sqrt(len(y)) < -3)
