"""A named model with its settings: the unit that is fitted, compared and explained."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from typing import Any

from ..data.dataset import Dataset
from ..errors import InputError
from ..models.base import Model, ModelSpec
from ..models.registry import model_spec
from ..storable import NOT_STORED, storable
from ..storage.keys import settings_key, settings_text
from ..types import Task
from ..wording import listing
from .calibration import CALIBRATIONS
from .external import ExternalModel
from .sampling import Sampling

IMPORTED = "imported"
EXTERNAL = "external"
LONGEST_NAME = 60


@storable("search")
@dataclass(frozen=True)
class Search:
    """A tuning budget: it ends after `trials`, or after the batch of trials in which `seconds` run out."""

    trials: int = 20
    seconds: float | None = None

    def __post_init__(self) -> None:
        if not 2 <= self.trials <= 1000:
            raise InputError(f"A search takes from 2 to 1,000 trials, not {self.trials}.")
        if self.seconds is not None and not self.seconds > 0:
            raise InputError("A search needs a time limit above 0.")


@storable("variant")
@dataclass(frozen=True)
class Variant:
    """`model` is a registry key, IMPORTED for the scores in the table's `column`, or EXTERNAL for the user's own
    estimator, which is held in `external` and never saved. `id` stays the same through every edit.

    `params` holds the settings that differ from the defaults. With a `search` they are where tuning starts.
    The search belongs to the variant so that it runs again when the split changes: settings chosen on rows
    that have since become test or reserved rows would flatter the model.
    """

    name: str
    model: str
    params: Mapping[str, Any] = field(default_factory=dict)
    sampling: Sampling = field(default_factory=Sampling)
    calibration: str = "auto"
    search: Search | None = None
    column: str | None = None
    colour: int = 0
    id: str = ""
    external: Any = field(default=None, compare=False, repr=False, metadata=NOT_STORED)

    @property
    def is_imported(self) -> bool:
        return self.model == IMPORTED

    @property
    def is_external(self) -> bool:
        return self.model == EXTERNAL

    @property
    def is_blend(self) -> bool:
        return self.model == "blend"

    @property
    def is_native(self) -> bool:
        """Whether it is one of our models that are fitted on rows."""
        return not (self.is_imported or self.is_external or self.is_blend)

    @property
    def spec(self) -> ModelSpec:
        return model_spec(self.model)

    def unfitted(self, task: Task, seed: int = 0) -> Model | ExternalModel:
        if not self.is_external:
            return self.estimator(task, seed)
        if self.external is None:
            raise InputError("Its estimator was not saved, so it can be fitted again only from Python.", "not-saved")
        return self.external.seeded(seed)

    def estimator(self, task: Task, seed: int = 0) -> Model:
        """The unfitted estimator, with its settings checked."""
        kind = self.spec.estimator(task)
        known = [parameter.name for parameter in kind.parameters]
        for name in self.params.keys() - set(known):
            raise InputError(f"{self.spec.title} has no setting {name!r}: it has {listing(known, most=30)}.")
        estimator = kind().set_params(**self.params, random_state=seed)
        estimator.check_parameters()
        return estimator

    def check(self, task: Task) -> None:
        if self.calibration not in CALIBRATIONS:
            choices = listing(list(CALIBRATIONS), "or")
            raise InputError(f"There is no calibration called {self.calibration!r}: choose from {choices}.")
        if task == "regression" and (self.sampling.is_active or self.calibration not in ("auto", "none")):
            raise InputError("Sampling and calibration need classes, but the target is predicted as a number.")
        if self.is_native:
            self.estimator(task)
        elif self.is_blend and self.params:
            raise InputError("A blend has no settings: its weights are learned.")

    def suited_to(self, task: Task) -> "Variant":
        """Without the settings that only the other kind of target has."""
        if not self.is_native:
            return self
        specs = {parameter.name: parameter for parameter in self.spec.estimator(task).parameters}
        params = {name: value for name, value in self.params.items() if name in specs and specs[name].accepts(value)}
        if task == "regression":
            return replace(self, params=params, sampling=Sampling(), calibration="auto")
        return replace(self, params=params)

    def resampled(self, sampling: Sampling) -> "Variant":
        """A twin to set beside this one."""
        return replace(self, sampling=sampling).named_after(self)

    @property
    def label(self) -> str:
        """What is added to a name to say how the variant is fitted, such as ' + SMOTE tuned'."""
        return f" + {self.sampling.title}" * self.sampling.is_active + " tuned" * (self.search is not None)

    def named_after(self, origin: "Variant") -> "Variant":
        """With the name of the variant that it was made from, but its own label. A name that was typed stays."""
        if self.name != origin.name or self.label == origin.label:
            return self
        stem = origin.stem or origin.name
        return replace(self, name=stem[: LONGEST_NAME - 3 - len(self.label)].rstrip() + self.label)

    @property
    def stem(self) -> str:
        """The name without its label and any number after that; '' if it carries no label."""
        parts = [re.escape(f" + {self.sampling.title}")] * self.sampling.is_active + [" tuned"] * bool(self.search)
        labelled = re.fullmatch(rf"(.+?)(?:(?:{'|'.join(parts)})(?: \d+)?)+", self.name) if parts else None
        return labelled[1] if labelled else ""

    def defaults(self, task: Task) -> dict[str, Any]:
        return dict(_defaults(self.spec.estimator(task))) if self.is_native else {}

    def keeping(self, former: Mapping[str, Any], task: Task) -> "Variant":
        """With those of the `former` values that differ from today's defaults named, wherever it names none."""
        defaults = self.defaults(task)
        differing = {name: value for name, value in former.items() if _plain(value) != defaults.get(name, value)}
        return replace(self, params=differing | dict(self.params))

    def recipe(self, task: Task) -> "Variant":
        """All that decides its scores and nothing else, with the defaults spelled out."""
        known = self.defaults(task) if self.is_native else self.params
        params = {name: _plain(self.params.get(name, default)) for name, default in known.items()}
        return replace(self, name="", colour=0, id="", external=None, params=params)

    def key(self, dataset: Dataset) -> str:
        """The key that a fit gets when it is made. The same work gets the same key, so pins outlast a lost fit."""
        return settings_key(dataset.fingerprint, settings_text(asdict(self.recipe(dataset.task))))


@cache
def _defaults(kind: type[Model]) -> dict[str, Any]:
    estimator = kind()
    return {parameter.name: _plain(getattr(estimator, parameter.name)) for parameter in kind.parameters}


def _plain(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value
