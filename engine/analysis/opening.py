"""The state that an analysis starts in."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from ..data.building import build_dataset, suggest_question
from ..data.dataset import Question
from ..data.reading import read_table
from ..data.samples import SAMPLES
from ..data.second_file import FILE_COLUMN, join_test_file, spelled_like, without_test_file
from ..data.source import Source
from ..data.table import Table
from ..errors import InputError
from ..models.registry import DASHBOARD_MODELS
from ..wording import listing
from . import lineup
from .basis import Basis
from .state import AnalysisState, SampleChoice


def ask(source: Source, table: Table, question: Question, test_source: Source | None = None) -> Basis:
    """A `test_source` that the table already has joined is not read again. It goes once the question drops it."""
    if not question.test_file:
        table, test_source = without_test_file(table), None
    try:
        if test_source is not None and FILE_COLUMN not in table.frame.columns:
            table = join_test_file(table, spelled_like(test_source, source), question.exclude)
        return Basis(source, table, question, build_dataset(table, question), None, test_source)
    except InputError as error:
        return Basis(source, table, question, None, error.note, test_source)


def narrowed(question: Question, table: Table) -> Question:
    """Without its choices about columns that the table lacks."""
    names = table.frame.columns
    if question.target not in names:
        return suggest_question(table)
    kept: dict[str, Any] = {
        field: tuple(name for name in getattr(question, field) if name in names)
        for field in ("include", "exclude", "scores", "reversed_scores")
    }
    if question.weight not in names:
        kept |= {"weight": None}
    if question.split_column and question.split_column not in names:
        kept |= {"split": "auto", "split_column": None, "whole_days": None}
    return replace(question, **kept)


def open_file(
    source: Source,
    question: Question | None = None,
    models: Iterable[str] | None = None,
    test_source: Source | None = None,
) -> AnalysisState:
    """Read a file and ask the question, or a likely one. Existing scores need no models beside them."""
    table = read_table(source)
    question = question or suggest_question(table)
    if test_source is not None:
        question = replace(question, test_file=test_source.name)
    basis = ask(source, table, question, test_source)
    if models is None:
        models = () if basis.question.scores or basis.question.reversed_scores else DASHBOARD_MODELS
    variants = lineup.first_variants(models)[: lineup.MOST_VARIANTS]
    return lineup.rebased(AnalysisState(basis, PurePath(source.name).stem), basis, variants)


def open_sample(key: str, models: Iterable[str] | None = None) -> AnalysisState:
    if key not in SAMPLES:
        raise InputError(f"There is no sample called {key!r}: choose from {listing(list(SAMPLES), 'or')}.")
    sample = SAMPLES[key]
    choice = SampleChoice(key, tuple(models or sample.models or DASHBOARD_MODELS))
    state = open_file(sample.source(), sample.question, choice.models)
    return replace(state, title=sample.title, unit=sample.unit, untouched_sample=choice)
