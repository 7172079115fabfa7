"""Changes to the files of new rows that an analysis keeps, each from one state to the next."""

import re
import secrets
from dataclasses import replace
from itertools import count
from typing import Any

from ..data.source import Source
from ..errors import InputError
from ..wording import shorten
from .batches import BatchFile
from .state import AnalysisState, NewFile

MOST_FILES = 36
# A file's name is also that of its set of rows.
_OWN_SETS = ("test", "validation", "reserved", "all")


def new_file(source: Source) -> NewFile:
    """Its name goes into labels and sentences, so it is kept short and to ordinary characters."""
    name = " ".join(re.sub(r"[^\w.,()-]|\b_+|_+\b", " ", source.name).split()) or "New"
    return BatchFile(secrets.token_hex(6), shorten(name, 32), source)


def with_file(state: AnalysisState, file: NewFile, position: int | None = None) -> AnalysisState:
    """Under a free name. One that is there already, byte for byte and read alike, is moved and not added again."""
    same = [other for other in state.new_files if other.id == file.id or other.source == file.source]
    others = [other for other in state.new_files if other not in same]
    if len(others) >= MOST_FILES:
        raise InputError(f"An analysis keeps at most {MOST_FILES} files of new rows. Remove one first.")
    file, taken = same[0] if same else file, {*_OWN_SETS, *(other.name for other in others)}
    if file.name in taken:
        file = replace(file, name=next(name for at in count(2) if (name := f"{file.name} ({at})") not in taken))
    others.insert(len(others) if position is None else position, file)
    return replace(state, new_files=tuple(others))


def without_file(state: AnalysisState, file_id: str) -> AnalysisState:
    return replace(state, new_files=tuple(file for file in state.new_files if file.id != file_id))


def with_reading(state: AnalysisState, file_id: str, **changes: Any) -> AnalysisState:
    def reread(file: NewFile) -> NewFile:
        return replace(file, source=replace(file.source, options=replace(file.source.options, **changes)))

    return replace(state, new_files=tuple(reread(file) if file.id == file_id else file for file in state.new_files))


def with_threshold_from(state: AnalysisState, name: str, model_key: str, threshold: float) -> AnalysisState:
    """With a threshold that was chosen on the file of this name, and is labelled so wherever it is shown."""
    if (model := next((result.name for result in state.results if result.key == model_key), None)) is None:
        raise InputError("That model has been refitted or removed elsewhere, so that was not done.", "stale")
    return replace(state, decisions=replace(state.decisions.with_threshold(model_key, threshold, name), model=model))
