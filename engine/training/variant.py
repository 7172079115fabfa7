"""A named model with its settings: the unit that is fitted, compared and explained."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..data.dataset import Dataset
from ..errors import InputError
from ..models.base import Model, ModelSpec
from ..models.registry import model_spec
from ..storable import storable
from ..types import Task
from ..wording import listing
from .calibration import CALIBRATIONS
from .sampling import Sampling

IMPORTED = "imported"


@storable("search")
@dataclass(frozen=True)
class Search:
    """A tuning budget: it ends after `trials`, or after the batch of trials in which `seconds` run out."""

    trials: int = 20
    seconds: float | None = None

    def __post_init__(self) -> None:
        if not 2 <= self.trials <= 1000:
            raise InputError(f"A search takes from 2 to 1,000 trials, not {self.trials}.")


@storable("variant")
@dataclass(frozen=True)
class Variant:
    """`model` is a registry key, or IMPORTED for the scores in the table's `column`.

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

    @property
    def is_imported(self) -> bool:
        return self.model == IMPORTED

    @property
    def spec(self) -> ModelSpec:
        return model_spec(self.model)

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
        if not self.is_imported:
            self.estimator(task)

    def suited_to(self, task: Task) -> "Variant":
        """Without the settings that only the other kind of target has."""
        if self.is_imported:
            return self
        specs = {parameter.name: parameter for parameter in self.spec.estimator(task).parameters}
        params = {name: value for name, value in self.params.items() if name in specs and specs[name].accepts(value)}
        if task == "regression":
            return replace(self, params=params, sampling=Sampling(), calibration="auto")
        return replace(self, params=params)

    def resampled(self, sampling: Sampling) -> "Variant":
        """A twin to set beside this one."""
        return replace(self, name=f"{self.name[:30]} + {sampling.title}", sampling=sampling)

    def key(self, dataset: Dataset) -> str:
        """Equal keys mean equal scores, so a run is reused for as long as its key is."""
        settings = asdict(replace(self, name="", colour=0))
        text = json.dumps([dataset.fingerprint, settings], sort_keys=True, default=float)
        return hashlib.sha256(text.encode()).hexdigest()[:24]
