"""From a table and a question to a dataset: the outcome, the rows, the split, and then the predictors."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..notes import Note, choose
from ..types import Floats, Ints
from ..wording import count
from . import partition
from .dataset import Dataset, Question
from .features import feature_frame
from .grouping import decide_split, find_groups, note_known_entities, note_telling_days
from .identifiers import find_roles
from .predictors import choose_predictors, unusable
from .spelling import require
from .splitter import Splitter
from .table import Table
from .target import check_enough, resolve, suggest_target


def suggest_question(table: Table) -> Question:
    return Question(suggest_target(table))


def build_dataset(table: Table, question: Question) -> Dataset:
    question = _with_exact_names(table, question)
    others = [name for name in table.frame.columns if name != question.target and name not in question.scores]
    roles = find_roles(table, others)
    question, notes = decide_split(table, question, roles)
    partition.check_settings(question)
    outcome = resolve(table, question)
    question = outcome.question

    times = partition.times_of(table, str(question.split_column)) if question.split == "time" else None
    rows = _complete_rows(table, question, outcome.y, times, notes)
    y, times = outcome.y[rows], None if times is None else times[rows]
    check_enough(outcome, y)

    reasons = unusable(table, others, roles)
    groups, on_copies = find_groups(table, question, rows, [name for name in others if name not in reasons])
    labels = y == 1 if question.task == "classification" else None
    parts = partition.divide(Splitter(len(y), labels, groups, times, question.seed), outcome, y)
    notes += on_copies + note_known_entities(table, question, roles, rows[parts.train], rows[parts.test])

    columns, excluded, warnings = choose_predictors(table, question, reasons, rows[parts.train], y[parts.train])
    if not columns and not question.scores:
        raise _nothing_left(question, excluded)
    dates = [name for name in columns if table.column(name).kind == "date"]
    warnings += note_telling_days(table, question, dates, rows[parts.train], y[parts.train])
    features = feature_frame(table, columns)
    return Dataset(
        question=question,
        task="regression" if labels is None else "classification",
        X=features if len(rows) == len(features) else features.iloc[rows],
        y=y,
        rows=rows,
        columns=columns,
        excluded=excluded,
        positive=outcome.positive,
        positive_name=outcome.positive_name,
        negative_name=outcome.negative_name,
        groups=groups,
        times=times,
        train=parts.train,
        reserved=parts.reserved,
        test=parts.test,
        notes=(*notes, *warnings, *partition.note_test_rows(outcome, y, groups, parts.test)),
        fingerprint=_fingerprint(table, question, columns, (rows, y, groups, times, *parts)),
    )


def _with_exact_names(table: Table, question: Question) -> Question:
    names = table.frame.columns.tolist()

    def exact(wanted: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(require(name, names) for name in wanted))

    question = replace(
        question,
        target=require(question.target, names),
        include=exact(question.include),
        exclude=exact(question.exclude),
        scores=exact(question.scores),
        split_column=require(question.split_column, names) if question.split_column else None,
    )
    for name in question.scores:
        if name == question.target:
            raise InputError(f"Column {name!r} cannot be both what is predicted and a model's scores.")
        if table.column(name).kind != "number":
            raise InputError(f"Column {name!r} does not hold numbers, so it cannot be a model's scores.")
    return question


def _complete_rows(table: Table, question: Question, y: Floats, times: Floats | None, notes: list[Note]) -> Ints:
    """The rows that have an outcome, a time if one is needed, and every imported score."""
    needed = {question.target: y} | {name: table.frame[name].to_numpy() for name in question.scores}
    if times is not None:
        needed[str(question.split_column)] = times
    kept = np.ones(len(y), dtype=bool)
    for name, values in needed.items():
        lacking = kept & np.isnan(values)
        kept &= ~lacking
        if lacking.any():
            text = f"Left out {count(int(lacking.sum()), 'row')} with no value for {name!r}."
            notes.append(Note("incomplete-rows", text))
        if not kept.any():
            raise InputError(f"No row with a known outcome has a value for {name!r}.")
    return np.flatnonzero(kept)


def _nothing_left(question: Question, excluded: dict[str, str]) -> InputError:
    if not excluded:
        return InputError(f"The table has no column besides {question.target!r} to predict it from.")
    name, reason = next(iter(excluded.items()))
    return InputError(
        f"No column is left to predict from: {name!r} is out because {reason[0].lower()}{reason[1:-1]}. "
        "Put a column back.",
        "no-predictors",
        choose("include"),
    )


def _fingerprint(
    table: Table, question: Question, columns: tuple[str, ...], arrays: tuple[np.ndarray | None, ...]
) -> str:
    with ThreadPoolExecutor(2) as pool:
        digests = list(pool.map(table.digest, (*columns, *question.scores)))
    digest = hashlib.sha256(f"{question.task} {question.seed} {len(columns)} {digests}".encode())
    for array in arrays:
        digest.update(b"none" if array is None else b"%d:" % len(array) + array.tobytes())
    return digest.hexdigest()
