"""From a table and a question to a dataset: the outcome, the rows, the split, and then the predictors."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..types import Floats, Ints
from ..wording import count, percent
from . import partition
from .copies import find_copies
from .dataset import Dataset, Question
from .features import feature_frame
from .identifiers import Role, find_roles, group_codes
from .predictors import choose_predictors, unusable
from .spelling import quoted, require
from .splitter import Splitter
from .table import Table
from .target import check_enough, resolve, suggest_target

__all__ = ["build_dataset", "feature_frame", "suggest_question"]


def suggest_question(table: Table) -> Question:
    return Question(suggest_target(table))


def build_dataset(table: Table, question: Question) -> Dataset:
    question = _with_exact_names(table, question)
    others = [name for name in table.frame.columns if name != question.target and name not in question.scores]
    roles = find_roles(table, others)
    question, notes = _with_split(table, question, roles)
    partition.check_settings(question)
    outcome = resolve(table, question)
    question = outcome.question

    times = partition.times_of(table, str(question.split_column)) if question.split == "time" else None
    rows = _complete_rows(table, question, outcome.y, times, notes)
    y, times = outcome.y[rows], None if times is None else times[rows]
    check_enough(outcome, y)

    reasons = unusable(table, others, roles)
    groups = _groups(table, question, rows, [name for name in others if name not in reasons], notes)
    labels = y == 1 if question.task == "classification" else None
    parts = partition.divide(Splitter(len(y), labels, groups, times, question.seed), outcome, y)
    if abs((share := len(parts.test) / len(y)) - question.test_share) > max(0.1, 2 / len(y)):
        notes.append(f"Rows that belong together are not parted, so {percent(share)} of the rows are test rows.")

    columns, excluded, warnings = choose_predictors(table, question, reasons, rows[parts.train], y[parts.train])
    if not columns and not question.scores:
        raise InputError(_nothing_left(question, excluded))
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
        notes=(*notes, *warnings),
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


def _with_split(table: Table, question: Question, roles: dict[str, Role]) -> tuple[Question, list[str]]:
    """The question with its kind of split decided, and what the user should know about that."""
    entities = [name for name, role in roles.items() if role is Role.ENTITY]
    if question.split == "auto" and question.split_column:
        by_time = table.column(question.split_column).kind == "date"
        return replace(question, split="time" if by_time else "group"), []
    if question.split == "auto" and entities:
        note = (
            f"Several rows share each {entities[0]!r}, so they stay on one side of every split, and the test shows "
            "how a model does on ones it never saw (--split stratified)."
        )
        return replace(question, split="group", split_column=entities[0]), [note]
    if question.split not in ("auto", "stratified"):
        return question, []
    notes = []
    if repeating := entities or [name for name, role in roles.items() if role is Role.POSSIBLE_GROUP]:
        notes.append(
            f"Values of {quoted(repeating)} repeat. If rows that share one belong to the same person or case, "
            "split by group, or the test will flatter the models (--split group --split-column COLUMN)."
        )
    return replace(question, split="stratified", split_column=None), notes


def _complete_rows(table: Table, question: Question, y: Floats, times: Floats | None, notes: list[str]) -> Ints:
    """The rows that have an outcome, a time if one is needed, and every imported score."""
    needed = {question.target: y} | {name: table.frame[name].to_numpy() for name in question.scores}
    if times is not None:
        needed[str(question.split_column)] = times
    kept = np.ones(len(y), dtype=bool)
    for name, values in needed.items():
        lacking = kept & np.isnan(values)
        kept &= ~lacking
        if lacking.any():
            notes.append(f"Left out {count(int(lacking.sum()), 'row')} with no value for {name!r}.")
        if not kept.any():
            raise InputError(f"No row with a known outcome has a value for {name!r}.")
    return np.flatnonzero(kept)


def _groups(table: Table, question: Question, rows: Ints, telling: list[str], notes: list[str]) -> Ints | None:
    """Copies are judged on all the `telling` columns, so that choosing predictors never changes the split."""

    def cells(name: str) -> pd.Series:
        return table.frame[name] if len(rows) == len(table.frame) else table.frame[name].iloc[rows]

    in_time = [str(question.split_column)] if question.split == "time" else []
    copies = find_copies([cells(name) for name in dict.fromkeys([*telling, *in_time])])
    named = group_codes(cells(str(question.split_column))) if question.split == "group" else None
    if copies is not None and (named is None or (named[copies] != named).any()):
        repeats = count(int(np.count_nonzero(copies != np.arange(len(rows)))), "row is a copy", "rows are copies")
        notes.append(f"{repeats} of another row. Copies stay on one side of every split.")
    return partition.join_groups(named, copies)


def _nothing_left(question: Question, excluded: dict[str, str]) -> str:
    if not excluded:
        return f"The table has no column besides {question.target!r} to predict it from."
    name, reason = next(iter(excluded.items()))
    return (
        f"No column is left to predict from: {name!r} is out because {reason[0].lower()}{reason[1:-1]}. "
        "Put a column back (--include)."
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
