"""Files of new rows, read and scored. One with outcomes becomes a set of the evaluation."""

import secrets
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ..cache import Cache
from ..data.dataset import Dataset
from ..data.identifiers import group_codes
from ..data.new_rows import NewRows, read_new_rows
from ..data.outcomes import read_outcomes, written_cells
from ..data.source import Source
from ..data.spelling import find
from ..data.table import Table
from ..data.weights import read_weights
from ..errors import InputError
from ..evaluation.predictions import Predictions
from ..evaluation.thresholds import amount_column
from ..notes import Note
from ..storable import storable
from ..training.result import Result
from ..types import Floats, Ints
from ..wording import count
from .scoring import Scorer
from .state import AnalysisState, NewFile

# Values that are merely not outcomes, such as 'pending', draw these doubts too.
_OTHER_VALUES = ("changed-labels", "changed-kind")


@dataclass(frozen=True, eq=False)
class Batch:
    """A file in the terms of one dataset. `rows` are the positions in `table` that count: all that have a weight.

    `y`, `weights` and `groups` go with `rows`, and `y` is NaN where the outcome is not known.
    """

    name: str
    table: Table
    rows: Ints
    y: Floats
    weights: Floats | None
    groups: Ints | None
    notes: tuple[Note, ...]
    key: str = field(default_factory=lambda: secrets.token_hex(6))
    cache: Cache = field(default_factory=Cache)

    @property
    def known(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.y))

    def scores(self, state: AnalysisState, result: Result) -> tuple[Floats, Floats]:
        """A model's scores for `rows`, and the same before calibration."""

        def score() -> tuple[Floats, Floats]:
            scorer = scorer_of(state, result)
            if absent := [name for name in scorer.columns if name not in self.table.frame]:
                raise InputError(f"{self.name} lacks the column {absent[0]!r}, which {result.name} needs.")
            raw = replace(scorer, run=replace(result.run, correction=None)).score(self.table)[self.rows]
            return result.run.calibrated(raw), raw

        return self.cache.latest(result.variant.id, result.key, score)

    def scoring(self, state: AnalysisState) -> list[Result]:
        """The results that can score these rows: an imported one needs its column, and an outside one its estimator."""
        results = []
        for result in state.results:
            with suppress(InputError):
                self.scores(state, result)
                results.append(result)
        return results

    def predictions(self, state: AnalysisState, results: Sequence[Result], among: Ints) -> Predictions:
        """Of the positions `among` the rows that count."""
        scores = {result.key: self.scores(state, result) for result in results}
        return Predictions(
            f"{self.name} rows",
            f"{self.key}-{len(among)}",
            self.y[among],
            {key: pair[0][among] for key, pair in scores.items()},
            self.rows[among],
            self.table.frame,
            None if self.weights is None else self.weights[among],
            None if self.groups is None else self.groups[among],
            {result.key: scores[result.key][1][among] for result in results if result.is_corrected},
        )


@storable("new-file")
@dataclass(frozen=True, eq=False)
class BatchFile(NewFile):
    def predictions(self, state: AnalysisState) -> Predictions | None:
        try:
            return row_set(state, batch_of(state, self), state.results)
        except InputError:  # The New rows page says why.
            return None


def scorer_of(state: AnalysisState, result: Result) -> Scorer:
    """From the state without its files, since its evaluation waits for their scores."""
    return Scorer.of(replace(state, new_files=()), result)


def batch_of(state: AnalysisState, file: NewFile) -> Batch:
    """Raises an `InputError` where a column that the figures rest on is absent or seems misread."""
    dataset, amount = state.basis.require_dataset(), amount_column(state.own_evaluation)
    needed = dataset.columns if any(not variant.is_imported for variant in state.variants) else ()

    def read() -> Batch | Note:
        try:
            return _read(file, state.basis.table, dataset, needed, amount)
        except InputError as error:
            return error.note

    found = file.cache.latest("batch", (dataset.fingerprint, dataset.question, needed, amount), read)
    if isinstance(found, Note):
        raise InputError.of(found)
    return found


def row_set(state: AnalysisState, batch: Batch, results: Sequence[Result]) -> Predictions:
    """The rows whose outcome is known. Raises an `InputError` that says why, if they cannot judge these models."""
    evaluation = state.own_evaluation
    if len(np.unique(batch.y[batch.known])) < 2:
        raise InputError(f"{batch.name} needs rows with different values of {evaluation.subject.target!r}.")
    if (amount := amount_column(evaluation)) is not None and amount not in batch.table.frame:
        raise InputError(f"{batch.name} lacks the column {amount!r}, which the costs need.")
    return batch.predictions(state, results, batch.known)


def _read(file: NewFile, training: Table, dataset: Dataset, needed: Sequence[str], amount: str | None) -> Batch:
    question = dataset.question
    new = read_new_rows(file.source, training, needed, [name for name in training.frame if name not in needed])
    y, on_outcomes = read_outcomes(new, training, question)
    relied_on = {question.target, question.weight, amount, *question.scores}
    doubted = _doubted(new.typed.notes)
    for name, doubt in doubted.items():
        is_pending = name == question.target and doubt.code in _OTHER_VALUES and len(np.unique(y[y == y])) != 1
        if name in relied_on and not is_pending:
            raise InputError.of(doubt)
    unused = [name for name in new.typed.frame if name not in needed and name not in relied_on - {question.target}]
    notes = [note for note in new.typed.notes if note not in doubted.values() and not _is_needless(note, unused)]
    table = _with_other_dates(file.source, new, training, doubted.keys())
    weights, rows = None, np.arange(len(y))
    if question.weight is not None and question.weight not in table.frame:
        notes.append(
            Note("no-weights", f"{file.name} has no {question.weight!r}, so each of its rows counts the same.")
        )
    elif (weights := read_weights(table, question)) is not None:
        if not len(rows := np.flatnonzero(~np.isnan(weights))):
            raise InputError(f"No row of {file.name} has a weight above zero in {question.weight!r}.")
        if left_out := len(y) - len(rows):
            notes.append(Note("no-weight", f"The figures leave out {count(left_out, 'row')} with no weight."))
        weights = weights[rows]
    if (groups := _groups(new, dataset)) is not None:
        groups = groups[rows]
    elif question.split == "group":
        text = f"{file.name} has no {question.split_column!r}, so its rows count as unrelated, and luck as smaller."
        notes.append(Note("no-groups", text))
    return Batch(file.name, table, rows, y[rows], weights, groups, (*on_outcomes, *notes))


def _doubted(notes: Sequence[Note]) -> dict[str, Note]:
    """The columns that seem misread, which the offer to use them as they are names last."""
    offers = ((remedy.changes.get("accept"), note) for note in notes if note.is_doubt for remedy in note.remedies)
    return {names[-1]: note for names, note in offers if names}


def _is_needless(note: Note, unused: Collection[str]) -> bool:
    """Shifts get a proper test, and new labels matter only where a model meets them."""
    is_unused = note.code == "unseen-values" and any(note.text.startswith(f"In {name!r},") for name in unused)
    return is_unused or note.code == "shifted-values"


def _with_other_dates(source: Source, new: NewRows, training: Table, doubted: Collection[str]) -> Table:
    """Without the columns that seem misread, and with any dates that training lacked, which can give a trend."""
    kept = {column.name: (column, new.typed) for column in new.typed.columns if column.name not in doubted}
    others = [name for name in new.written if not find(name, training.frame.columns)]
    if others := [
        name for name in others if new.written[name].iloc[:100].str.contains(r"\d[-/. ]\w+[-/.,]? ?\d").any()
    ]:
        more = read_new_rows(source, training, (), others).typed
        kept |= {column.name: (column, more) for column in more.columns if column.kind == "date" and not column.guessed}
    frame = pd.DataFrame({name: table.frame[name] for name, (_, table) in kept.items()}, new.written.index, copy=False)
    return replace(new.typed, frame=frame, columns=tuple(column for column, _ in kept.values()))


def _groups(new: NewRows, dataset: Dataset) -> Ints | None:
    """Rows belong together as they did in training: by the same column, or as copies."""
    question, frame = dataset.question, new.typed.frame
    if question.split == "group":
        if (name := str(question.split_column)) not in frame:
            return None
        if new.typed.column(name).kind == "date":
            return group_codes(frame[name].dt.floor("D") if question.whole_days else frame[name])
        # As written, since the names of new groups need not look like the old ones.
        return group_codes(written_cells(new, name).replace("", None))
    if dataset.groups is None or not len(columns := frame.columns.intersection(dataset.columns)):
        return None
    return pd.factorize(pd.util.hash_pandas_object(frame[columns], index=False))[0]
