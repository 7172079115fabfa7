"""Ways to even out the classes in the rows that a model is fitted on."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import InputError
from ..models.rows import Sample
from ..models.schema import Schema
from ..storable import storable
from ..types import Floats
from ..wording import listing, number

# Key: the title, and what it does.
METHODS = {
    "none": ("No resampling", "Fit on the rows as they are, and move the threshold instead."),
    "weights": ("Class weights", "Keep every row, and let each rare one count for more."),
    "under": ("Undersampling", "Drop common rows at random."),
    "over": ("Oversampling", "Repeat rare rows at random."),
    "smote": ("SMOTE", "Make new rare rows between neighbouring ones."),
    "borderline": ("Borderline-SMOTE", "Make new rare rows only where the two classes meet."),
    "adasyn": ("ADASYN", "Make more new rare rows where they are hardest to tell apart."),
    "tomek": ("Tomek links", "Drop each common row that is the mutual nearest neighbour of a rare one."),
    "smoteenn": ("SMOTE with ENN", "SMOTE, then drop rows whose neighbours belong to the other class."),
}


@storable("sampling")
@dataclass(frozen=True)
class Sampling:
    """A way to even out the classes, to pass as `sampler` to a classifier's `fit`.

    Every method takes categories, missing cells and row weights, and finds neighbours on standardised numbers.
    It is applied after each of the model's inner splits, so no held-out row is a copy or a blend of a fitted one.

    Parameters
    ----------
    method : str, default="none"
        "none"; "weights" for class weights; "under" or "over" to drop or repeat rows at random; "smote",
        "borderline", "adasyn" or "smoteenn" to make new rare rows; or "tomek" to drop common rows at the border.
    ratio : float, default=1.0
        The rare rows wanted for each common one, above 0 and at most 1. Rows that are already this even are left
        alone. "none" and "tomek" ignore it.

    Attributes
    ----------
    title : str
        The method and its ratio, as the dashboard words them.
    is_active : bool
        Whether the method is anything but "none".
    has_ratio : bool
        Whether the method heeds `ratio`.

    Examples
    --------
    Resampling moves the scores away from the real base rate, here one in ten.

    >>> import numpy as np
    >>> from skewlens import LinearClassifier, Sampling
    >>> X, y = np.random.default_rng(0).normal(size=(500, 2)), np.arange(500) % 10 == 0
    >>> model = LinearClassifier(random_state=0).fit(X, y, sampler=Sampling("smote"))
    >>> print(model.predict_proba(X)[:, 1].mean().round(1))
    0.5
    >>> Sampling("under", ratio=0.25).title
    'Undersampling to 1:4'
    """

    method: str = "none"
    ratio: float = 1.0

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            choices = listing(list(METHODS), "or", most=20)
            raise InputError(f"There is no sampling called {self.method!r}: choose from {choices}.")
        if not 0 < self.ratio <= 1:
            raise InputError(f"The sampling ratio must be above 0 and at most 1, not {self.ratio}.")

    @property
    def is_active(self) -> bool:
        return self.method != "none"

    @property
    def has_ratio(self) -> bool:
        return self.method not in ("none", "tomek")

    @property
    def title(self) -> str:
        title = METHODS[self.method][0]
        return f"{title} to 1:{number(1 / self.ratio, 2)}" if self.has_ratio and self.ratio < 1 else title

    def is_idle_on(self, y: Floats) -> bool:
        """Whether it would change nothing, because these classes are as even as it asks for already."""
        rare = int(min(y.sum(), len(y) - y.sum()))
        return self.has_ratio and int(self.ratio * (len(y) - rare)) <= rare

    def __call__(self, real: Sample, schema: Schema, seed: int) -> Sample:
        rare = real.y == float(real.y.mean() <= 0.5)
        if not self.is_active or self.is_idle_on(real.y):
            return real
        if self.method == "weights":
            boost = self.ratio * real.weight[~rare].sum() / real.weight[rare].sum()
            weight = real.weight * np.where(rare, boost, 1.0)
            return replace(real, weight=weight * real.weight.sum() / weight.sum())
        # imbalanced-learn takes a second to import, which fits without sampling need not wait for.
        from .resamplers import resample

        kept, synthetic = resample(self.method, self.ratio, real, rare, schema, seed)
        made = 0 if synthetic is None else len(synthetic)
        return Sample(
            real.source,
            real.index[kept],
            np.append(real.y[kept], np.full(made, real.y[rare][0])),
            np.append(real.weight[kept], np.full(made, real.weight[rare].mean())),
            synthetic if made else None,
        )
