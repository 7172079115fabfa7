"""From a dataset and its results to an evaluation, which knows neither."""

import secrets
from collections.abc import Sequence

from ..data.dataset import Dataset
from ..data.table import Table
from ..evaluation.decisions import Decisions
from ..evaluation.evaluation import Candidate, Evaluation, Roles, Subject
from ..evaluation.predictions import Predictions
from ..training.result import Result
from ..types import Ints
from ..wording import count, listing, percent


def evaluate(
    table: Table, dataset: Dataset, results: Sequence[Result], decisions: Decisions, title: str, unit: str
) -> Evaluation:
    is_trained = any(not result.variant.is_imported for result in results)
    subject = Subject(
        title,
        dataset.question.target,
        dataset.positive_name,
        dataset.negative_name,
        unit,
        dataset.columns,
        dataset.times is not None,
        {"Data": _describe_data(dataset, unit, is_trained), "Split": _describe_split(dataset)},
    )
    keys = tuple(result.key for result in results)
    sets = dataset.cache.latest("predictions", keys, lambda: _sets(table, dataset, results, is_trained))
    roles = Roles("test", "validation", "reserved" if "reserved" in sets else None)
    models = tuple(map(_candidate, results))
    return Evaluation(dataset.task, subject, models, sets, roles, decisions, dataset.question.seed, dataset.cache)


def _sets(table: Table, dataset: Dataset, results: Sequence[Result], is_trained: bool) -> dict[str, Predictions]:
    """All rows together are an honest set only where nothing was trained."""
    parts: dict[str, Ints | slice] = {"test": dataset.test, "validation": dataset.train}
    if len(dataset.reserved):
        parts["reserved"] = dataset.reserved
    if not is_trained:
        parts["all"] = slice(None)
    identity = dataset.cache.get("identity", lambda: secrets.token_hex(6))
    return {
        part: Predictions(
            f"{part} rows",
            f"{part}-{identity}",
            dataset.y[rows],
            {result.key: result.run.scores[rows] for result in results},
            dataset.rows[rows],
            table.frame,
            weights=None if dataset.weights is None else dataset.weights[rows],
            groups=None if dataset.groups is None else dataset.groups[rows],
            raw={result.key: result.run.raw[rows] for result in results if result.is_corrected},
        )
        for part, rows in parts.items()
    }


def _candidate(result: Result) -> Candidate:
    variant, sentences = result.variant, []
    if variant.is_imported:
        sentences.append("Its scores came with the file, so this report cannot tell which rows it was trained on.")
    if variant.sampling.is_active:
        sentences.append(f"Resampling of its training rows: {variant.sampling.title}.")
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


def _describe_split(dataset: Dataset) -> str:
    question = dataset.question
    ways = {
        "group": f"as whole groups of {question.split_column}",
        "time": f"as the latest by {question.split_column}",
    }
    way = ways.get(question.split, "at random")
    text = f"{count(len(dataset.test), 'test row')} were set aside {way} (seed {question.seed})."
    if len(dataset.reserved):
        text += f" Another {len(dataset.reserved):,} were reserved for guaranteed thresholds and nothing else."
    return f"{text} Models were fitted, and rules applied, on the other {len(dataset.train):,}."
