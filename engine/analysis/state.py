"""Everything that belongs to one file: how it was read, the question, the models and the decisions."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from ..data.building import build_dataset, suggest_question
from ..data.dataset import Dataset, Question
from ..data.reading import read_table
from ..data.source import ReadOptions, Source
from ..data.table import Table
from ..errors import InputError
from ..evaluation.decisions import Decisions
from ..models.registry import model_spec
from ..notes import Note
from ..progress import Monitor
from ..storage.store import new_id
from ..training.backends import open_workers
from ..training.background import Activity
from ..training.result import Result
from ..training.run import import_scores
from ..training.sampling import Sampling
from ..training.study import Study, study_sampling
from ..training.variant import IMPORTED, Variant
from ..training.workers import Workers
from ..types import Part
from ..wording import shorten
from .lineup import LONGEST_NAME, Lineup, distinct

STARTING_MODELS = ("tree", "forest", "logistic")
RESERVED_SHARE = 0.3


class Analysis:
    """Empty until `load`. If the question cannot be asked, `dataset` is None and `problem` says why.

    `on_change` is called after every change, from whichever thread made it.
    """

    def __init__(self, workers: Workers | None = None) -> None:
        self.id = new_id()
        self.title = ""
        self.unit = "rows"
        self.source: Source | None = None
        self.table: Table | None = None
        self.question: Question | None = None
        self.problem: Note | None = None
        self.decisions = Decisions()
        self.lineup = Lineup(workers or open_workers(), self._changed)
        self.studying: Activity | None = None
        self.last_study: Study | None = None
        self.on_change: Callable[[Analysis], None] | None = None

    @property
    def dataset(self) -> Dataset | None:
        return self.lineup.dataset

    def require_dataset(self) -> Dataset:
        if self.dataset is None:
            raise InputError.of(self.problem) if self.problem else InputError("No table is loaded.")
        return self.dataset

    def load(self, source: Source, question: Question | None = None, models: Iterable[str] | None = None) -> None:
        """Read a file and ask the question, or a likely one. If the file is refused, nothing changes."""
        table = read_table(source)
        self.source, self.table, self.title = source, table, PurePath(source.name).stem
        self.lineup.arrange(None, ())
        for key in (() if question and question.scores else STARTING_MODELS) if models is None else models:
            self.lineup.add(Variant(model_spec(key).title, key))
        self.ask(question or suggest_question(table))

    def reread(self, options: ReadOptions) -> None:
        assert self.source is not None
        assert self.question is not None
        source = replace(self.source, options=options)
        table = read_table(source, skip_absent=True)
        keeps_target = self.question.target in table.frame.columns
        self._ask(source, table, self.question if keeps_target else suggest_question(table))

    def ask(self, question: Question) -> None:
        assert self.source is not None
        assert self.table is not None
        self._ask(self.source, self.table, question)

    def _ask(self, source: Source, table: Table, question: Question) -> None:
        try:
            dataset, problem = build_dataset(table, question), None
        except InputError as error:
            dataset, problem = None, error.note
        # All at once, so that no save finds one table beside the models of another.
        with self.lineup.lock:
            earlier = self.dataset
            self.source, self.table, self.question, self.problem = source, table, question, problem
            self.lineup.arrange(dataset, self.lineup.variants if dataset is None else self._variants_for(dataset))
        self.import_scores()
        if earlier is not None and (dataset is None or dataset.fingerprint != earlier.fingerprint):
            self._cancel_study()

    def reserve_rows(self) -> None:
        """Set aside the rows that guaranteed thresholds need, and refit without them. Test rows stay."""
        assert self.question is not None
        question = replace(self.question, reserved_share=self.question.reserved_share or RESERVED_SHARE)
        assert self.table is not None
        build_dataset(self.table, question)  # Refuses, before anything changes, where too few rows would be left.
        self.ask(question)
        self.fit()

    def fit(self, only: Iterable[Variant] | None = None, *, retry: bool = True) -> None:
        self.import_scores()
        self.lineup.fit(only, retry=retry)

    def import_scores(self) -> None:
        if self.dataset is None or self.table is None:
            return
        for variant in self.lineup.variants:
            if variant.is_imported and (key := variant.key(self.dataset)) not in self.lineup.runs:
                scores = self.table.frame[variant.column].to_numpy(dtype=float)[self.dataset.rows]
                self.lineup.file(key, import_scores(self.dataset, variant, scores))

    def edit(self, name: str, variant: Variant) -> None:
        """Change the variant with this name. Under a new name it keeps its rule, and stays the model in use."""
        with self.lineup.lock:
            self.decide(self.decisions.with_name(name, self.lineup.edit(name, variant).name))

    def adopt(self, result: Result, **params: Any) -> None:
        """Change some settings of a result's variant, and refit it."""
        variant = replace(result.variant, params={**result.run.params, **params}, search=None)
        self.lineup.edit(result.name, variant)
        self.fit([variant])

    def results(self) -> list[Result]:
        return self.lineup.results()

    @property
    def parts(self) -> tuple[Part, ...]:
        """The rows that results can be shown on. All rows are honest only where nothing was trained."""
        is_trained = any(not result.variant.is_imported for result in self.results())
        return ("test", "validation") if is_trained else ("test", "validation", "all")

    def decide(self, decisions: Decisions) -> None:
        self.decisions = decisions
        self._changed()

    def rename(self, title: str) -> None:
        self.title = " ".join(title.split())[:120] or self.title
        self._changed()

    @property
    def study(self) -> Study | None:
        """The answer to 'Does resampling help?', unless the data has changed since."""
        study, dataset = self.last_study, self.dataset
        return study if study and dataset and study.fingerprint == dataset.fingerprint else None

    def start_study(self, variants: Mapping[str, Variant], samplings: Iterable[Sampling]) -> None:
        dataset, samplings = self.require_dataset(), tuple(samplings)

        def work(monitor: Monitor) -> None:
            study = study_sampling(dataset, variants, samplings, self.lineup.workers, monitor)
            monitor.report(1)  # A cancelled study ends here, so it never replaces a later one.
            self.last_study = study
            self._changed()

        self._cancel_study()
        self.studying = Activity(work)

    def cancel(self) -> None:
        self.lineup.cancel()
        self._cancel_study()

    def _cancel_study(self) -> None:
        if self.studying is not None:
            self.studying.cancel()
        self.studying = None

    def _variants_for(self, dataset: Dataset) -> list[Variant]:
        """The variants that still make sense, and one for each new column of scores."""
        columns = dataset.question.scores
        variants = [
            variant.suited_to(dataset.task)
            for variant in self.lineup.variants
            if (variant.column in columns if variant.is_imported else bool(dataset.columns))
        ]
        for column in columns:
            if all(variant.column != column for variant in variants):
                variants.append(distinct(Variant(shorten(column, LONGEST_NAME), IMPORTED, column=column), variants))
        return variants

    def _changed(self) -> None:
        if self.on_change is not None:
            self.on_change(self)
