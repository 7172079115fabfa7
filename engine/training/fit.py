"""A run together with what it was really fitted on and with."""

from dataclasses import dataclass, replace

from ..data.dataset import Dataset
from ..storable import storable
from .run import Run
from .variant import Variant


@storable("fit")
@dataclass(frozen=True, eq=False)
class Fit:
    """`recipe` spells out every setting, defaults too. `key` is given once; pins and hand-set thresholds name it.

    A blend has the keys of its `members`.
    """

    key: str
    fingerprint: str
    recipe: Variant
    run: Run
    members: tuple[str, ...] = ()

    @classmethod
    def of(cls, dataset: Dataset, variant: Variant, run: Run) -> "Fit":
        return cls(variant.key(dataset), dataset.fingerprint, variant.recipe(dataset.task), run)

    def answers(self, dataset: Dataset, variant: Variant, members: tuple[str, ...] = ()) -> bool:
        """Whether fitting the variant on this dataset would be the same work."""
        is_alike = (self.fingerprint, self.recipe.model, self.members) == (dataset.fingerprint, variant.model, members)
        return is_alike and self.recipe.recipe(dataset.task) == variant.recipe(dataset.task)

    def with_settings_named(self, dataset: Dataset) -> "Fit":
        """With the settings that were defaults once, and are no longer, named among those of its run."""
        former = replace(self.recipe, params={}).keeping(self.recipe.params, dataset.task).params
        if former.keys() <= self.run.params.keys():
            return self
        return replace(self, run=replace(self.run, params={**former, **self.run.params}))
