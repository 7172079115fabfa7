"""From a table and a question to a dataset: the outcome, the rows, the split, and then the predictors."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..notes import Note, choose
from ..types import Floats, Ints
from ..wording import count
from . import own_rows, partition
from .dataset import Dataset, Question
from .features import feature_frame
from .grouping import decide_split, find_groups, note_known_entities, worth_allowing_for
from .identifiers import find_roles
from .predictors import choose_predictors, unusable
from .second_file import without_test_file
from .spelling import quoted, require
from .splitter import Splitter
from .streaks import keep_days_together
from .suggestions import note_existing_scores, suggest_target
from .table import Table
from .target import check_enough, resolve
from .weights import read_weights, set_weights_aside


def suggest_question(table: Table) -> Question:
    return Question(suggest_target(without_test_file(table)))


def build_dataset(table: Table, question: Question) -> Dataset:
    question = _with_exact_names(table, question)
    question, own = own_rows.resolve(table, question)
    # The column that marks the test rows would hide every copy of a training row among them.
    spoken_for = {question.target, *question.scores, own.column}
    others = [name for name in table.frame.columns if name not in spoken_for]
    roles = find_roles(table, others) if own.is_test is None else own_rows.roles_beside(table, others, own.is_test)
    is_free = question.split == "auto"
    question, notes = decide_split(table, question, roles)
    partition.check_settings(question)
    outcome = resolve(table, question)
    question = outcome.question
    notes[:0] = outcome.notes

    times = partition.times_of(table, str(question.split_column)) if question.split == "time" else None
    weights = read_weights(table, question)
    needed = [(question.target, outcome.y), (question.weight, weights), (question.split_column, times)]
    rows = _complete_rows(table, question, [*needed, (own.column, own.times)], notes)
    y, times, weights, is_test = outcome.y[rows], _at(times, rows), _at(weights, rows), _at(own.is_test, rows)
    check_enough(outcome, y)

    reasons = unusable(table, others, roles)
    telling = [name for name in others if name not in reasons]
    known = slice(None) if is_test is None else ~is_test
    question, on_days = keep_days_together(table, question, telling, rows[known], y[known], is_free)
    outcome = replace(outcome, question=question)
    together, on_copies = find_groups(table, question, rows, y, telling, is_test)
    groups = worth_allowing_for(together, y, question)
    labels = y == 1 if question.task == "classification" else None
    parts = partition.divide(Splitter(len(y), labels, together, times, question.seed), outcome, y, is_test)
    notes += on_days + on_copies + note_known_entities(table, question, roles, rows, parts)

    on_weights, doubts = set_weights_aside(table, question, telling)
    reasons |= own.reasons(table, telling) | on_weights
    columns, excluded, warnings = choose_predictors(table, question, reasons, rows[parts.train], y[parts.train])
    if not columns and not question.scores:
        raise _nothing_left(question, excluded)
    offers = note_existing_scores(table, question, columns) + own_rows.note_marked_rows(table, question)
    features = feature_frame(table, columns)
    arrays = (rows, y, together, times, parts.train, parts.reserved, parts.test)
    return Dataset(
        question=partition.as_divided(question, parts),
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
        notes=(
            *doubts,
            *offers,
            *notes,
            *warnings,
            *partition.note_test_rows(outcome, y, groups, parts),
        ),
        fingerprint=_fingerprint(table, question, columns, arrays, {"weights": weights, "folds": parts.folds}),
        weights=weights,
        folds=parts.folds,
        together=together if groups is None else None,
    )


def _at(values: np.ndarray | None, rows: Ints) -> np.ndarray | None:
    return None if values is None else values[rows]


def _with_exact_names(table: Table, question: Question) -> Question:
    names = table.frame.columns.tolist()

    def exact(wanted: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(require(name, names) for name in wanted))

    question = replace(
        question,
        target=require(question.target, names),
        include=exact(question.include),
        exclude=exact(question.exclude),
        scores=exact((*question.scores, *question.reversed_scores)),
        reversed_scores=exact(question.reversed_scores),
        weight=require(question.weight, names) if question.weight else None,
        split_column=require(question.split_column, names) if question.split_column else None,
    )
    for name in question.scores:
        if name == question.target:
            raise InputError(f"Column {name!r} cannot be both what is predicted and a model's scores.")
        if table.column(name).kind != "number":
            raise InputError(f"Column {name!r} does not hold numbers, so it cannot be a model's scores.")
    return question


def _complete_rows(
    table: Table, question: Question, needed: list[tuple[str | None, Floats | None]], notes: list[Note]
) -> Ints:
    """The rows that have a value in each of the `needed` columns, and every imported score."""
    kept = np.ones(len(table.frame), dtype=bool)
    for name, values in [*needed, *((name, table.frame[name].to_numpy()) for name in question.scores)]:
        if values is None:
            continue
        lacking = kept & np.isnan(values)
        kept &= ~lacking
        if lacking.any():
            lack = "no weight above zero in" if name == question.weight else "no value for"
            text = f"Left out {count(int(lacking.sum()), 'row')} with {lack} {name!r}."
            notes.append(Note("incomplete-rows", text))
        if not kept.any():
            raise InputError(f"No row with a known outcome has a value for {name!r}.")
    return np.flatnonzero(kept)


def _nothing_left(question: Question, excluded: dict[str, str]) -> InputError:
    if not excluded:
        return InputError(f"The table has no column besides {question.target!r} to predict it from.")
    by_reason: dict[str, list[str]] = {}
    for name, reason in excluded.items():
        by_reason.setdefault(reason, []).append(name)
    reasons = " ".join(f"{quoted(names, most=12)}: {reason}" for reason, names in by_reason.items())
    text = f"No column is left to predict from. {reasons} Put a column back."
    return InputError(text, "no-predictors", choose("include"))


def _fingerprint(
    table: Table,
    question: Question,
    columns: tuple[str, ...],
    arrays: tuple[np.ndarray | None, ...],
    optional: dict[str, np.ndarray | None],
) -> str:
    """What is `optional` adds nothing while it is None, so the runs in files saved without it keep their keys."""
    with ThreadPoolExecutor(2) as pool:
        digests = list(pool.map(table.digest, (*columns, *question.scores)))
    digest = hashlib.sha256(f"{question.task} {question.seed} {len(columns)} {digests}".encode())
    for array in arrays:
        digest.update(b"none" if array is None else b"%d:" % len(array) + array.tobytes())
    for name, array in optional.items():
        if array is not None:
            digest.update(name.encode() + array.tobytes())
    if question.reversed_scores:
        digest.update(f"reversed {sorted(question.reversed_scores)}".encode())
    if question.keeps_latest_back:
        digest.update(b"latest kept back")
    return digest.hexdigest()
