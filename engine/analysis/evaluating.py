"""From a dataset and its results to an evaluation, which knows neither."""

import secrets
from collections.abc import Iterable, Sequence

import numpy as np

from ..data.dataset import Dataset, Question
from ..data.description import describe_split
from ..data.table import Table
from ..evaluation.decisions import Decisions
from ..evaluation.evaluation import Candidate, Evaluation, Roles, Subject
from ..evaluation.predictions import Predictions
from ..training.description import describe_sampling
from ..training.result import Result
from ..training.variant import Variant
from ..types import Ints
from ..wording import count, listing, percent
from .basis import Basis


def evaluate(
    basis: Basis, variants: Sequence[Variant], results: Sequence[Result], decisions: Decisions, title: str, unit: str
) -> Evaluation:
    dataset, is_trained = basis.require_dataset(), any(not variant.is_imported for variant in variants)
    parts, roles = _parts(dataset, basis.question, is_trained)
    method = {"Data": _describe_data(dataset, unit, is_trained)}
    if is_trained or roles.choosing != roles.judging:
        method["Split"] = describe_split(dataset)
    subject = Subject(
        title,
        dataset.question.target,
        dataset.positive_name,
        dataset.negative_name,
        unit,
        dataset.columns,
        dataset.times is not None,
        method,
    )
    sets = dataset.cache.latest(
        "predictions",
        (is_trained, *(result.key for result in results)),
        lambda: {name: _predictions(basis.table, dataset, results, *part) for name, part in parts.items()},
    )
    models = tuple(_candidate(result, _suspect_sets(dataset, parts)) for result in results)
    return Evaluation(dataset.task, subject, models, sets, roles, decisions, dataset.question.seed, dataset.cache)


def _parts(dataset: Dataset, asked: Question, is_trained: bool) -> tuple[dict[str, tuple[str, Ints]], Roles]:
    """Each set's title and rows. Where nothing is trained and no split was asked for, all rows judge."""
    everything = ("all rows", np.arange(len(dataset.y)))
    is_split_asked = asked.test_share or asked.has_own_test_rows or asked.reserved_share or asked.split == "time"
    if not is_trained and not is_split_asked and asked.evaluate != "holdout":
        return {"test": everything}, Roles("test", "test", "test")
    reserved = {"reserved": ("reserved rows", dataset.reserved)} if len(dataset.reserved) else {}
    guaranteeing = next(iter(reserved), None)
    if dataset.is_cross_validated:
        return {"test": ("cross-validated rows", dataset.test), **reserved}, Roles("test", "test", guaranteeing)
    parts = {"test": ("test rows", dataset.test), "validation": ("validation rows", dataset.train), **reserved}
    return parts if is_trained else parts | {"all": everything}, Roles("test", "validation", guaranteeing)


def _predictions(table: Table, dataset: Dataset, results: Sequence[Result], title: str, rows: Ints) -> Predictions:
    return Predictions(
        title,
        dataset.cache.get(("identity", title), lambda: secrets.token_hex(6)),
        dataset.y[rows],
        {result.key: result.run.scores[rows] for result in results},
        dataset.rows[rows],
        table.frame,
        dataset.weights_of(rows),
        None if dataset.groups is None else dataset.groups[rows],
        {result.key: result.run.raw[rows] for result in results if result.is_corrected},
        None if dataset.folds is None else dataset.folds[rows],
    )


def _suspect_sets(dataset: Dataset, names: Iterable[str]) -> tuple[str, ...]:
    """Those that the model behind a column of scores may have been trained on, for all that the user has said."""
    unseen = dataset.unseen_by_imports
    return () if unseen == "all" else tuple(name for name in names if name != unseen)


def _candidate(result: Result, suspect_sets: tuple[str, ...]) -> Candidate:
    variant, sentences = result.variant, []
    if variant.is_imported and "test" in suspect_sets:
        sentences.append("Its scores came with the file, so this report cannot tell which rows it was trained on.")
    if variant.is_external:
        sentences.append(f"It is the user's own {variant.params['estimator']}, whose scores are saved without it.")
    if variant.sampling.is_active:
        sentences.append(f"Resampling of its training rows: {describe_sampling(variant.sampling, result.dataset)}.")
    if result.is_corrected:
        sentences.append("Its scores were brought to the real base rate on validation rows.")
    seconds = None if variant.is_imported else result.seconds
    is_probability, settings = result.run.is_probability, result.run.params
    return Candidate(
        result.name,
        result.key,
        result.colour,
        is_probability,
        result.is_corrected,
        seconds,
        settings,
        " ".join(sentences),
        suspect_sets if variant.is_imported else (),
    )


def _describe_data(dataset: Dataset, unit: str, is_trained: bool) -> str:
    text = f"{len(dataset.y):,} {unit}"
    if dataset.task == "classification":
        text += f", of which {int(dataset.y.sum()):,} ({percent(dataset.y.mean())}) have {dataset.positive_name}"
    text += "."
    if is_trained:
        text += f" The models use {count(len(dataset.columns), 'column')}: {listing(dataset.columns, most=25)}."
        if dataset.excluded:
            text += f" Left out: {listing(list(dataset.excluded), most=12)}."
    return text
