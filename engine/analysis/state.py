"""Everything that belongs to one file at one moment: how it was read, the question, the models and the decisions."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from ..cache import Cache
from ..data.source import Source
from ..data.spelling import require
from ..evaluation.decisions import Decisions
from ..evaluation.evaluation import Evaluation
from ..evaluation.predictions import Predictions
from ..evaluation.thresholds import chosen_model, decision_of
from ..notes import Note
from ..storable import storable
from ..training.fit import Fit
from ..training.result import Result
from ..training.study import Study
from ..training.variant import Variant
from .basis import Basis
from .evaluating import evaluate

# More would crowd the switch between sets, and each has to be scored by every model.
FILE_SETS = 2


@storable("sample-choice")
@dataclass(frozen=True)
class SampleChoice:
    """A sample table and its models, which is all that needs saving until the user changes something."""

    key: str
    models: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class NewFile(ABC):
    """A file of new rows, kept as it was given so that it can follow every refit. `name` is its own among them."""

    id: str
    name: str
    source: Source

    @cached_property
    def cache(self) -> Cache:
        return Cache()

    @abstractmethod
    def predictions(self, state: "AnalysisState") -> Predictions | None:
        """Its rows with outcomes, scored by all the state's models; None if it cannot judge them."""


@dataclass(frozen=True, eq=False)
class AnalysisState:
    """A value, so a page, a download or a save that holds one is not disturbed by later changes.

    `links` gives the key of each variant's fit, and `unfinished` says why a variant that was tried has none; both go
    by the variant's id. Other `fits` are spares, kept so that going back refits nothing. `claims` lets variants find
    spares whose dataset is not known: it maps the settings, as the text that those keys were made from, to the recipe.
    """

    basis: Basis
    title: str
    unit: str = "rows"
    variants: tuple[Variant, ...] = ()
    fits: Mapping[str, Fit] = field(default_factory=dict)
    links: Mapping[str, str] = field(default_factory=dict)
    unfinished: Mapping[str, Note] = field(default_factory=dict)
    claims: Mapping[str, Variant] = field(default_factory=dict)
    decisions: Decisions = field(default_factory=Decisions)
    study: Study | None = None
    untouched_sample: SampleChoice | None = None
    new_files: tuple[NewFile, ...] = ()
    explored_file: str | None = None

    @cached_property
    def results(self) -> list[Result]:
        if (dataset := self.basis.dataset) is None:
            return []
        linked = ((self.links[variant.id], variant) for variant in self.variants if variant.id in self.links)
        results: list[Result] = []
        for key, variant in linked:
            earlier = {result.key: result for result in reversed(results)}
            members = tuple(earlier[member] for member in self.fits[key].members)
            results.append(Result(key, variant, self.fits[key].run, dataset, members))
        return results

    @cached_property
    def evaluation(self) -> Evaluation:
        """With a set for the `explored_file` and the latest others, of those that can judge the models."""
        own = self.own_evaluation
        files = sorted(self.new_files[::-1] if own.models else (), key=lambda file: file.id != self.explored_file)
        found = ((file.name, rows) for file in files if (rows := file.predictions(self)))
        offered = dict(islice(found, FILE_SETS))
        sets = {file.name: offered[file.name] for file in self.new_files if file.name in offered}
        return replace(own, sets={**own.sets, **sets}) if sets else own

    @cached_property
    def own_evaluation(self) -> Evaluation:
        """On the table's rows alone, which is all that models and thresholds are chosen by."""
        return evaluate(self.basis, self.variants, self.results, self.decisions, self.title, self.unit)

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.basis.table.notes, *(self.basis.dataset.notes if self.basis.dataset else ()))

    @property
    def failures(self) -> dict[str, Note]:
        """Why each variant that was tried has no result, by name."""
        return {variant.name: self.unfinished[variant.id] for variant in self.variants if variant.id in self.unfinished}

    @property
    def unsampled(self) -> dict[str, Variant]:
        """The models that 'Does resampling help?' can be asked of, with the settings that they were fitted with."""
        usable = (
            result for result in self.results if result.variant.is_native and not result.variant.sampling.is_active
        )
        return {result.name: replace(result.variant, params=result.run.params, search=None) for result in usable}

    @property
    def current_study(self) -> Study | None:
        """The answer to that question, unless the data or any of its models has changed since."""
        study, dataset = self.study, self.basis.dataset
        if study is None or dataset is None or study.fingerprint != dataset.fingerprint:
            return None
        recipes = {name: variant.recipe(dataset.task) for name, variant in self.unsampled.items()}
        is_current = all(recipes.get(name) == then.recipe(dataset.task) for name, then in study.recipes.items())
        return study if is_current else None

    def threshold(self, result: Result) -> float | None:
        """The threshold in force for a model; None where a number is predicted."""
        threshold = decision_of(self.own_evaluation, self.own_evaluation.model(result.name)).threshold
        return None if threshold is None else threshold.value

    def variant(self, variant_id: str) -> Variant | None:
        return next((variant for variant in self.variants if variant.id == variant_id), None)

    def result(self, name: str | None = None) -> Result:
        """The result with this name, however it is spelled, or else that of the model in use."""
        by_name = {result.name: result for result in self.results}
        return by_name[chosen_model(self.own_evaluation).name if name is None else require(name, by_name, "model")]
