"""A PRIM model's boxes with the table's real rows counted in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..inspection.influence import probe_rows
from ..models.prim import PRIMClassifier, PRIMRegressor
from ..models.rules import Condition
from ..models.schema import MOST_LEVELS
from ..types import Bools, Floats, Ints
from ..wording import count
from .region_counts import RegionCounts

_MOST_DOTS, _MOST_TYPICAL = 2500, 5000


@dataclass(frozen=True, eq=False)
class BoxCounts(RegionCounts):
    """Arrays have one entry per box, and a last one for the rest. Without a `threshold` none is flagged."""

    threshold: float | None

    @property
    def model(self) -> PRIMClassifier | PRIMRegressor:
        assert isinstance(self.result.model, PRIMClassifier | PRIMRegressor)
        return self.result.model

    @property
    def names(self) -> list[str]:
        return [*(f"Box {place}" for place in range(1, len(self.model.boxes_) + 1)), "The rest"]

    @cached_property
    def scores(self) -> Floats:
        return self.result.correct(self.model.scores_)

    @cached_property
    def flagged(self) -> Bools:
        return self.scores > (np.inf if self.threshold is None else self.threshold)

    @cached_property
    def dots(self) -> tuple[Floats, Floats]:
        """Encoded training rows to draw, with the rare class over-represented, and their target."""
        dataset, fitted = self.result.dataset, self.result.fitted_rows

        def draw() -> tuple[Floats, Floats]:
            rows = fitted[probe_rows(dataset.y[fitted], dataset.task, _MOST_DOTS)]
            return self.model.encode(dataset.X.iloc[rows]), dataset.y[rows]

        return dataset.cache.get(("box dots", self.result.key), draw)

    @cached_property
    def typical(self) -> Floats:
        """Encoded training rows, drawn at the real base rate."""
        dataset, fitted = self.result.dataset, self.result.fitted_rows

        def draw() -> Floats:
            rows = np.random.default_rng(0).choice(fitted, min(len(fitted), _MOST_TYPICAL), replace=False)
            return self.model.encode(dataset.X.iloc[rows])

        return dataset.cache.get(("box typical rows", self.result.key), draw)

    @property
    def gaps(self) -> Bools:
        """Which columns have missing cells."""
        return self._survey[1]

    def limits(self, conditions: Sequence[Condition], most_levels: int = 6) -> list[str]:
        return [self.phrase(condition, most_levels) for condition in conditions]

    def rule(self, box: int, most_levels: int = 6) -> str:
        if box == len(self.model.boxes_):
            return "Every other row" if box else "Every row"
        limits = self.limits(self.model.boxes_[box], most_levels)
        # A comma keeps 'a or b, and c' from reading as 'a, or b and c'.
        return (", and " if any(" or " in limit for limit in limits[:-1]) else " and ").join(limits)

    def sentence(self, box: int) -> str:
        """'Where age > 60, deposit = yes in 41% of 90 training rows and 38% of 31 test rows, against 12% overall.'"""
        dataset, training = self.result.dataset, self.training
        subject = f"{dataset.positive_name} in" if self.is_classification else f"{dataset.question.target} averages"
        link = "of" if self.is_classification else "over"
        found = [
            f"{self.figure(tally.mean[box])} {link} {count(int(tally.rows[box]), f'{part} row')}"
            for part, tally in self.parts.items()
            if tally.rows[box]
        ]
        overall = self.figure(training.overall)
        where = "no box applies"
        if box < len(self.model.boxes_):
            where = self.rule(box, MOST_LEVELS) + ", and no earlier box applies" * (box > 0)
        outcome = (
            f"{subject} {' and '.join(found)}, against {overall} overall{', by weight' * (dataset.weights is not None)}"
        )
        return f"Where {where}: {outcome}."

    def rows_in(self, box: int, among: Ints) -> Ints:
        """Those of these positions in the dataset that the box decides."""
        return among[self._survey[0][among] == box]

    @cached_property
    def _survey(self) -> tuple[Ints, Bools]:
        """Each row's box, and which columns have missing cells."""

        def compute() -> tuple[Ints, Bools]:
            boxes, gaps = [], np.zeros(self.model.n_features_in_, dtype=bool)
            for block in self._encoded_blocks():
                boxes.append(self.model.box_of(block).astype(np.uint8))
                gaps |= np.isnan(block).any(axis=0)
            return np.concatenate(boxes), gaps

        return self.result.dataset.cache.get(("boxes of rows", self.result.key), compute)

    def _sums(self, rows: Ints, amounts: Floats) -> Floats:
        return np.bincount(self._survey[0][rows], amounts, len(self.names)).astype(float)
