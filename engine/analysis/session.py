"""An analysis that changes: the user's actions, the work in the background, and the way back."""

import secrets
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Protocol

from ..data.dataset import NO_TEST_ROWS, Dataset, Question
from ..data.reading import read_table
from ..data.second_file import without_test_file
from ..data.source import ReadOptions, Source
from ..data.table import Table
from ..evaluation.decisions import RESERVED_SHARE, Decisions
from ..evaluation.evaluation import Evaluation
from ..notes import Note
from ..progress import Monitor
from ..storage.store import new_id
from ..training.backends import open_workers
from ..training.background import Activity
from ..training.result import Result
from ..training.sampling import Sampling
from ..training.study import study_sampling
from ..training.variant import Variant
from ..training.workers import Workers
from ..wording import exact
from . import lineup, new_files, opening
from .basis import Basis
from .fitting import CANCELLED, Fitting
from .state import AnalysisState, NewFile
from .undo import Change, Undo, undo_edit, undo_rebase, undo_removal


class Keeper(Protocol):
    """Keeps an analysis in step with a stored copy, which another process may change too."""

    def pull(self, analysis: "Analysis") -> None: ...

    def push(self, analysis: "Analysis", change: Change) -> None: ...

    def flush(self) -> None: ...


class Analysis:
    """Every change is a function from one `state` to the next that names what it acts on.

    So it does the same whichever tab it comes from, and can be made again on top of another server's work.
    `last_undo` is the way back from the latest change that set results aside.
    """

    def __init__(self, state: AnalysisState, workers: Workers | None = None, analysis_id: str | None = None) -> None:
        self.id = analysis_id or new_id()
        self.state = state
        self.lock = threading.RLock()
        self.keeper: Keeper | None = None
        self.fitting = Fitting(workers or open_workers(), self._record, self.flush)
        self.studying: Activity | None = None
        self.last_undo: Undo | None = None
        self._refits: dict[str, Undo] = {}
        self._whole_questions: dict[Question, Question] = {}

    @property
    def source(self) -> Source:
        return self.state.basis.source

    @property
    def table(self) -> Table:
        return self.state.basis.table

    @property
    def question(self) -> Question:
        return self.state.basis.question

    @property
    def dataset(self) -> Dataset | None:
        return self.state.basis.dataset

    @property
    def problem(self) -> Note | None:
        return self.state.basis.problem

    @property
    def variants(self) -> tuple[Variant, ...]:
        return self.state.variants

    @property
    def evaluation(self) -> Evaluation:
        return self.state.evaluation

    def require_dataset(self) -> Dataset:
        return self.state.basis.require_dataset()

    def results(self) -> list[Result]:
        return self.state.results

    def reread(self, **changes: Any) -> None:
        """Read the file with some options changed. If it is refused, nothing changes.

        Choices about columns that are then absent wait, in case a later reading has those columns again.
        """
        self.refresh()
        source = replace(self.source, options=replace(self.source.options, **changes))
        wanted = self._whole_questions.get(self.question, self.question)
        if not self._goes_back_to(source.options, wanted):
            table = read_table(source, skip_absent=True)
            question = opening.narrowed(wanted, table)
            self._whole_questions = {question: wanted}
            self._rebase(opening.ask(source, table, question, self.state.basis.test_source))

    def ask(self, **changes: Any) -> None:
        """Change some fields of the question."""
        self.refresh()
        basis = self.state.basis
        question = replace(basis.question, **changes)
        if not self._goes_back_to(basis.source.options, question):
            self._rebase(opening.ask(basis.source, basis.table, question, basis.test_source))

    def test_on(self, test_source: Source) -> None:
        """Judge the models on the rows of a second file, in place of any other test rows."""
        self.refresh()
        question = replace(replace(self.question, **NO_TEST_ROWS), test_file=test_source.name)
        self._rebase(opening.ask(self.source, without_test_file(self.table), question, test_source))

    def reserve_rows(self) -> None:
        """Set aside the rows that guaranteed thresholds need, and refit without them. Test rows stay."""
        question = replace(self.question, reserved_share=self.question.reserved_share or RESERVED_SHARE)
        basis = opening.ask(self.source, self.table, question, self.state.basis.test_source)
        basis.require_dataset()  # Refuses, before anything changes, where too few rows would be left.
        if undo := self._rebase(basis):
            self._refits |= {variant.id: undo for variant in self.variants}
        self.fit()

    def add(self, variant: Variant) -> Variant:
        """Add under a free name and colour, and return the variant as added."""
        new = replace(variant, id=secrets.token_hex(6))
        return self._change(lambda state: lineup.added(state, new))[1].variant(new.id) or new

    def edit(self, seen: Variant, wanted: Variant) -> Variant:
        """Put other settings or another name in the place of those that the user saw."""
        before, after = self._change(lambda state: lineup.edited(state, seen, wanted))
        if undo := undo_edit(before, after, seen):
            self.last_undo = self._refits[seen.id] = undo
        return after.variant(seen.id) or wanted

    def adopt(self, result: Result, **params: Any) -> None:
        """Change some settings of a result's variant, and refit it."""
        wanted = replace(result.variant, params={**result.run.params, **params}, search=None)
        self.fit([self.edit(result.variant, wanted)])

    def remove(self, variant: Variant) -> Undo | None:
        """None if it was gone already."""
        before = self._change(lambda state: lineup.removed(state, variant))[0]
        return None if (present := before.variant(variant.id)) is None else undo_removal(before, present)

    def undo(self, undo: Undo) -> None:
        self.last_undo = None if self.last_undo is undo else self.last_undo
        self._refits = {variant_id: other for variant_id, other in self._refits.items() if other is not undo}
        self._change(undo.revert)

    def decide(self, amend: Callable[[Decisions], Decisions]) -> None:
        self._change(lambda state: replace(state, decisions=amend(state.decisions)))

    def add_file(self, source: Source) -> NewFile:
        """Keep a file of new rows, even one that cannot be read yet, and return it as kept."""
        file = new_files.new_file(source)
        return self._change(lambda state: new_files.with_file(state, file))[1].new_files[-1]

    def reread_file(self, file: NewFile, **changes: Any) -> None:
        self._change(lambda state: new_files.with_reading(state, file.id, **changes))

    def explore_file(self, file: NewFile) -> None:
        """Make it one of the evaluation's sets, although later files have come."""
        self._change(lambda state: replace(state, explored_file=file.id))

    def remove_file(self, file: NewFile) -> None:
        before = self._change(lambda state: new_files.without_file(state, file.id))[0]
        if file.id in (ids := [each.id for each in before.new_files]):
            place = ids.index(file.id)
            self.last_undo = Undo(f"Removed {file.name}.", lambda state: new_files.with_file(state, file, place))

    def take_threshold(self, file: NewFile, result: Result, threshold: float) -> None:
        """Use a threshold that was chosen on a file of new rows."""
        before = self._change(lambda state: new_files.with_threshold_from(state, file.name, result.key, threshold))[0]
        if (earlier := before.decisions.by_hand.get(result.key)) is not None:
            self.last_undo = Undo(
                f"That replaced the threshold of {exact(earlier.threshold)}.",
                lambda state: new_files.with_threshold_from(state, earlier.part, result.key, earlier.threshold),
            )

    def rename(self, title: str) -> None:
        self._change(lambda state: replace(state, title=" ".join(title.split())[:120] or state.title))

    def fit(self, only: Iterable[Variant] | None = None, *, retry: bool = True) -> None:
        """Start what has no fit yet. Without `retry`, one that failed, was cancelled or was cut off is left so."""
        with self.lock:
            state = self.state
            ids = {variant.id for variant in (state.variants if only is None else only)} - state.links.keys()
            if state.basis.dataset is not None:
                ids -= set() if retry else state.unfinished.keys()
                wanted = [variant for variant in state.variants if variant.id in ids and not variant.is_blend]
                self.fitting.start(state.basis.dataset, wanted)

    def running(self) -> list[tuple[Variant, Activity]]:
        attempts = ((variant, self.fitting.activity(variant)) for variant in self.variants)
        return [(variant, activity) for variant, activity in attempts if activity]

    def cancel(self, only: Iterable[Variant] | None = None) -> None:
        """A cancelled refit gives the earlier result back."""
        with self.lock:
            stopped = self.fitting.stop(self.variants if only is None else only, CANCELLED)
            for undo in {self._refits[variant.id] for variant in stopped if variant.id in self._refits}:
                self.undo(undo)

    def pause(self) -> None:
        """Stop all work that nobody is waiting for. The fits start again when their results are next wanted."""
        with self.lock:
            self.fitting.stop(self.variants, None)
            self._cancel_study()

    def start_study(self, variants: Mapping[str, Variant], samplings: Iterable[Sampling]) -> None:
        dataset, samplings = self.require_dataset(), tuple(samplings)

        def work(monitor: Monitor) -> None:
            study = study_sampling(dataset, variants, samplings, self.fitting.workers, monitor)
            monitor.report(1)  # A cancelled study ends here, so it never replaces a later one.
            self._change(lambda state: replace(state, study=study))

        self._cancel_study()
        self.studying = Activity(work)

    def refresh(self) -> None:
        """Take in whatever another server has saved."""
        if self.keeper is not None:
            self.keeper.pull(self)

    def flush(self) -> None:
        if self.keeper is not None:
            self.keeper.flush()

    def release(self) -> None:
        """Let go of the table and the fits for good, although something may still refer to this object."""
        with self.lock:
            self.keeper, self.last_undo, self._refits = None, None, {}
            self.fitting.forget()
            del self.state

    def become(self, state: AnalysisState) -> None:
        with self.lock:
            earlier, self.state = self.dataset, state
            if earlier is not None and (self.dataset is None or self.dataset.fingerprint != earlier.fingerprint):
                self._cancel_study()
                self._refits = {}
            self.fitting.follow(state)
            waiting = {variant.id for variant in state.variants} - state.links.keys()
            self._refits = {variant_id: undo for variant_id, undo in self._refits.items() if variant_id in waiting}

    def _change(self, change: Change) -> tuple[AnalysisState, AnalysisState]:
        """Something that the user did. Returns the states before and after."""
        self.refresh()
        return self._record(lambda state: replace(change(state), untouched_sample=None))

    def _record(self, change: Change) -> tuple[AnalysisState, AnalysisState]:
        with self.lock:
            before = self.state
            self.become(change(before))
            if self.keeper is not None:
                self.keeper.push(self, change)
            return before, self.state

    def _rebase(self, basis: Basis) -> Undo | None:
        held = self.last_undo.fits if self.last_undo else ()
        before, after = self._change(lambda state: lineup.rebased(lineup.offered(state, held), basis))
        undo = undo_rebase(before, after)
        is_spent = self.last_undo is None or self.last_undo.basis is None or held[0].key in after.links.values()
        if undo or is_spent:
            self.last_undo = undo
        return undo

    def _goes_back_to(self, options: ReadOptions, question: Question) -> bool:
        """Choosing again what was chosen before is the same as undoing, and so restores all that was set aside."""
        undo = self.last_undo
        if (
            undo is None
            or undo.basis is None
            or (undo.basis.source.options, undo.basis.question) != (options, question)
        ):
            return False
        self.undo(undo)
        return True

    def _cancel_study(self) -> None:
        if self.studying is not None:
            self.studying.cancel()
        self.studying = None
