"""From an analysis's state to the pieces that are stored, and back."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any
from weakref import WeakKeyDictionary

import pandas as pd

from ..data.dataset import Dataset, Question
from ..data.features import feature_frame
from ..data.source import ReadOptions, Source
from ..data.table import Table
from ..errors import InputError
from ..evaluation.decisions import Decisions
from ..notes import Note
from ..storable import storable
from ..storage.format import ANALYSIS_FILE, Snapshot, read_archive, refusing_damage, write_archive
from ..training.study import Study
from ..training.variant import Variant
from ..wording import count, listing
from . import lineup
from .basis import Basis
from .batches import BatchFile
from .opening import open_sample
from .state import AnalysisState

# The store skips a piece that is the very object it wrote last time, so each dataset keeps one bare twin.
_bare_datasets: WeakKeyDictionary[Dataset, Dataset] = WeakKeyDictionary()


@storable("choices")
@dataclass(frozen=True)
class Choices:
    """The small piece that changes with every click. Its fields are those of `AnalysisState` and `Basis`."""

    file_name: str
    options: ReadOptions
    unit: str
    question: Question
    problem: Note | None
    variants: tuple[Variant, ...]
    links: Mapping[str, str]
    unfinished: Mapping[str, Note]
    decisions: Decisions
    study: Study | None
    claims: Mapping[str, Variant] = field(default_factory=dict)
    new_files: tuple[str, ...] = ()
    explored_file: str | None = None


def snapshot(state: AnalysisState, with_spares: bool = False) -> Snapshot:
    """The typed table and the split are stored beside the file, so a later reader's guesses change nothing.

    The data folder is saved `with_spares`, and there an untouched sample is saved by its name alone.
    """
    basis, dataset = state.basis, state.basis.dataset
    shown = state.variants if state.untouched_sample else [result.variant for result in state.results]
    models = listing([variant.name for variant in shown], most=4) or "no models yet"
    description = f"{count(len(basis.table.frame), 'row')}, {basis.question.target}: {models}"
    if with_spares and state.untouched_sample:
        return Snapshot(state.title, description, {"sample": state.untouched_sample})
    choices = Choices(
        basis.source.name,
        basis.source.options,
        state.unit,
        basis.question,
        basis.problem,
        state.variants,
        state.links,
        state.unfinished,
        state.decisions,
        state.study,
        state.claims,
        tuple(file.id for file in state.new_files),
        state.explored_file,
    )
    pieces: dict[str, Any] = {"choices": choices, "file": basis.source.data, "table": basis.table}
    pieces |= {f"new-rows-{file.id}": file for file in state.new_files}
    if basis.test_source is not None:
        pieces["test-file"] = basis.test_source
    if dataset is not None:
        if dataset not in _bare_datasets:
            _bare_datasets[dataset] = replace(dataset, X=pd.DataFrame())
        pieces["dataset"] = _bare_datasets[dataset]
    keys = state.fits if with_spares or dataset is None else state.links.values()
    return Snapshot(state.title, description, pieces | {f"fit-{key}": state.fits[key] for key in keys})


def restore(saved: Snapshot, name: str) -> AnalysisState:
    if sample := saved.pieces.get("sample"):
        return replace(open_sample(sample.key, sample.models), untouched_sample=sample)
    with refusing_damage(name):
        choices: Choices = saved.pieces["choices"]
        table, bare = saved.pieces["table"], saved.pieces.get("dataset")
        source = Source(choices.file_name, saved.pieces["file"], choices.options)
        new_files: list[BatchFile] = [saved.pieces[f"new-rows-{file_id}"] for file_id in choices.new_files]
        dataset = bare and _filled(bare, table)
        state = AnalysisState(
            Basis(source, table, choices.question, dataset, choices.problem, saved.pieces.get("test-file")),
            saved.title,
            choices.unit,
            choices.variants,
            {fit.key: fit for piece, fit in saved.pieces.items() if piece.startswith("fit-")},
            choices.links,
            choices.unfinished,
            choices.claims,
            choices.decisions,
            choices.study,
            new_files=tuple(new_files),
            explored_file=choices.explored_file,
        )
        return lineup.as_fitted(state)


def to_archive(state: AnalysisState) -> bytes:
    buffer = io.BytesIO()
    write_archive(snapshot(state), buffer)
    return buffer.getvalue()


def from_archive(file: Path | IO[bytes], name: str) -> AnalysisState:
    return restore(read_archive(file, name), name)


def from_path(place: Path, *, with_file: bool = True) -> AnalysisState:
    """From an analysis file or a run's folder.

    The uploaded file is most of an archive, and scoring does not need it. A state without it cannot be saved.
    """
    path = place / ANALYSIS_FILE if place.is_dir() else place
    if not path.is_file():
        raise InputError(f"There is no analysis at {place}. Name the folder that a run wrote, or an analysis file.")
    return restore(read_archive(path, str(path), unread=() if with_file else {"file", "test-file"}), str(path))


def _filled(bare: Dataset, table: Table) -> Dataset:
    """A piece that another server's save left as it was gives the dataset that is in use already."""
    dataset = next((full for full, twin in list(_bare_datasets.items()) if twin is bare), None)
    if dataset is None:
        dataset = replace(bare, X=feature_frame(table, bare.columns).iloc[bare.rows])
        _bare_datasets[dataset] = bare
    return dataset
