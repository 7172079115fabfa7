"""A finished run, seen through the dataset and the variant that it belongs to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from ..evaluation.scored import Scored
from ..models.base import Model
from ..palette import model_colour
from ..training.run import Run
from ..training.variant import Variant
from ..types import Floats, Ints, Part


@dataclass(frozen=True, eq=False)
class Result:
    """`key` changes whenever the scores do, and not when the variant is renamed. A blend has `members`."""

    key: str
    variant: Variant
    run: Run
    dataset: Dataset
    members: tuple["Result", ...] = ()

    @property
    def name(self) -> str:
        return self.variant.name

    @property
    def colour(self) -> str:
        return model_colour(self.variant.colour)

    @property
    def model(self) -> Model | None:
        return self.run.model

    @property
    def seconds(self) -> float:
        return self.run.seconds

    @property
    def fitted_rows(self) -> Ints:
        return self.run.fitted_rows

    @property
    def is_corrected(self) -> bool:
        return self.run.correction is not None

    def rows(self, part: Part) -> Ints:
        """Positions in the dataset, in ascending order."""
        if part in ("test", "reserved"):
            return self.dataset.test if part == "test" else self.dataset.reserved
        scored = ~np.isnan(self.run.raw)
        return np.flatnonzero(scored) if part == "all" else self.dataset.train[scored[self.dataset.train]]

    def scored(self, part: Part, raw: bool = False) -> Scored:
        rows, groups = self.rows(part), self.dataset.groups
        return Scored(
            self.dataset.y[rows],
            self.run.raw[rows] if raw else self.run.scores[rows],
            None if groups is None else groups[rows],
            self.run.is_probability or (self.is_corrected and not raw),
            weights=self.dataset.weights_of(rows),
        )

    def correct(self, raw: Floats) -> Floats:
        """The model's own scores brought to the real base rate. Thresholds apply to these."""
        return self.run.calibrated(raw)

    def score(self, frame: pd.DataFrame) -> Floats:
        """Scores for a frame like the dataset's `X`, or for one that holds the imported column."""
        return self.run.score(frame if self.variant.column is None else frame[[self.variant.column]])
