"""Named sets of predictions and the decisions about them: all that the explorer, comparison and report are given."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ..cache import Cache
from ..errors import InputError
from ..types import Task
from .decisions import Decisions
from .predictions import Predictions
from .scored import Scored

Value = TypeVar("Value")


@dataclass(frozen=True)
class Candidate:
    """A model as evaluation knows it. `key` changes whenever its scores do, and not when it is renamed.

    `seconds` is None for scores that were made elsewhere, of whose training nothing is known. `method` holds
    sentences on how the scores were made. `suspect_sets` are those that it may have been trained on.
    """

    name: str
    key: str
    colour: str
    is_probability: bool = True
    is_calibrated: bool = False
    seconds: float | None = None
    settings: Mapping[str, Any] = field(default_factory=dict, compare=False)
    method: str = ""
    suspect_sets: tuple[str, ...] = ()

    @property
    def is_imported(self) -> bool:
        return self.seconds is None


@dataclass(frozen=True)
class Roles:
    """The names of the sets that judge the models, that choose among models and thresholds, and that guarantees use.

    A guarantee needs rows that took no part in any fit or choice, so there may be none.
    """

    judging: str
    choosing: str
    guaranteeing: str | None = None


@dataclass(frozen=True)
class Subject:
    """What the rows are about, in the user's words. `method` has headed paragraphs on where they came from."""

    title: str
    target: str
    positive_name: str = ""
    negative_name: str = ""
    unit: str = "rows"
    predictors: tuple[str, ...] = ()
    is_in_time_order: bool = False
    method: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """It never changes, so whatever is made from one agrees with whatever else is. Evaluations may share a `cache`."""

    task: Task
    subject: Subject
    models: tuple[Candidate, ...]
    sets: Mapping[str, Predictions]
    roles: Roles
    decisions: Decisions = field(default_factory=Decisions)
    seed: int = 0
    cache: Cache = field(default_factory=Cache)

    @property
    def shown_sets(self) -> tuple[str, ...]:
        """The sets that can be looked at, the judging one first. A look at reserved rows would spoil them."""
        others = (name for name in self.sets if name != self.roles.guaranteeing)
        return tuple(dict.fromkeys([self.roles.judging, *others]))

    @property
    def judged(self) -> Predictions:
        return self.sets[self.roles.judging]

    def model(self, name: str) -> Candidate:
        for model in self.models:
            if model.name == name:
                return model
        raise InputError(f"No model called {name!r} has a result.")

    def scored(self, model: Candidate, part: str | None = None, raw: bool = False) -> Scored:
        """One model on one set, by default the judging one. `raw` asks for the scores before any calibration."""
        rows = self.sets[part or self.roles.judging]
        scores = rows.raw.get(model.key, rows.scores[model.key]) if raw else rows.scores[model.key]
        is_probability = model.is_probability or (model.is_calibrated and not raw)
        scored, known = Scored(rows.actual, scores, rows.groups, is_probability, rows.weights), rows.known(model.key)
        return scored if isinstance(known, slice) else scored.take(known)

    def remember(self, model: Candidate, part: str, what: Hashable, compute: Callable[[], Value]) -> Value:
        """A costly figure of one model on one set. `what` must name everything else that it depends on."""
        return self.cache.get((model.key, self.sets[part].key, what), compute)
