"""From an analysis to the pieces that are stored, and back."""

import io
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any
from weakref import WeakKeyDictionary

import pandas as pd

from ..data.dataset import Dataset, Question
from ..data.features import feature_frame
from ..data.source import ReadOptions, Source
from ..evaluation.decisions import Decisions
from ..notes import Note
from ..storable import storable
from ..storage.format import Snapshot, read_archive, refusing_damage, write_archive
from ..training.study import Study
from ..training.variant import Variant
from ..training.workers import Threads, Workers
from ..wording import count, listing
from .state import Analysis

# The store skips a piece that is the very object it wrote last time, so each dataset keeps one bare twin.
_bare_datasets: WeakKeyDictionary[Dataset, Dataset] = WeakKeyDictionary()


@storable("choices")
@dataclass(frozen=True)
class Choices:
    """The small piece that changes with every click. `fitting` names the variants whose fits were under way."""

    file_name: str
    options: ReadOptions
    unit: str
    question: Question
    problem: Note | None
    variants: tuple[Variant, ...]
    fitting: tuple[str, ...]
    decisions: Decisions
    study: Study | None


def snapshot(analysis: Analysis) -> Snapshot:
    """The typed table and the split are stored beside the file, so a later reader's guesses change nothing."""
    with analysis.lineup.lock:
        return _snapshot(analysis)


def _snapshot(analysis: Analysis) -> Snapshot:
    source, table, question, lineup = analysis.source, analysis.table, analysis.question, analysis.lineup
    assert source is not None
    assert table is not None
    assert question is not None
    dataset, results = analysis.dataset, analysis.results()
    fitting = tuple(variant.name for variant, _ in lineup.running())
    choices = Choices(
        source.name,
        source.options,
        analysis.unit,
        question,
        analysis.problem,
        lineup.variants,
        fitting,
        analysis.decisions,
        analysis.study,
    )
    pieces: dict[str, Any] = {"choices": choices, "file": source.data, "table": table}
    if dataset is not None:
        if dataset not in _bare_datasets:
            _bare_datasets[dataset] = replace(dataset, X=pd.DataFrame())
        pieces["dataset"] = _bare_datasets[dataset]
    # While the question is at fault, every run is kept: mending it brings them back.
    runs = lineup.runs if dataset is None else {result.key: result.run for result in results}
    pieces |= {f"run-{key}": run for key, run in runs.items()}
    models = listing([result.name for result in results], most=4) or "no models yet"
    return Snapshot(analysis.title, f"{count(len(table.frame), 'row')}, {question.target}: {models}", pieces)


def restore(saved: Snapshot, name: str, workers: Workers | None = None) -> Analysis:
    analysis = Analysis(workers)
    with refusing_damage(name):
        choices: Choices = saved.pieces["choices"]
        analysis.title, analysis.unit = saved.title, choices.unit
        if (data := saved.pieces["file"]) is not None:
            analysis.source = Source(choices.file_name, data, choices.options)
        analysis.table = table = saved.pieces["table"]
        analysis.question, analysis.problem = choices.question, choices.problem
        analysis.decisions, analysis.last_study = choices.decisions, choices.study
        dataset = bare = saved.pieces.get("dataset")
        if bare is not None:
            dataset = replace(bare, X=feature_frame(table, bare.columns).iloc[bare.rows])
            _bare_datasets[dataset] = bare
        runs = {piece.removeprefix("run-"): run for piece, run in saved.pieces.items() if piece.startswith("run-")}
        analysis.lineup.runs = runs
        analysis.lineup.arrange(dataset, choices.variants)
    return analysis


def resume(analysis: Analysis, saved: Snapshot) -> None:
    """Start again the fits that a stopped server left unfinished."""
    unfinished = [variant for variant in analysis.lineup.variants if variant.name in saved.pieces["choices"].fitting]
    if unfinished:
        analysis.fit(unfinished)


def to_archive(analysis: Analysis) -> bytes:
    buffer = io.BytesIO()
    write_archive(snapshot(analysis), buffer)
    return buffer.getvalue()


def from_archive(file: Path | IO[bytes], name: str, workers: Workers | None = None) -> Analysis:
    return restore(read_archive(file, name), name, workers)


def open_for_scoring(file: Path) -> Analysis:
    """Without the uploaded file, which is most of an archive. Such an analysis cannot be read again or saved."""
    return restore(read_archive(file, str(file), unread={"file"}), str(file), Threads())
