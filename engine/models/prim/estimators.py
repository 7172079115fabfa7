"""The patient rule induction method as scikit-learn estimators."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from ...storable import storable
from ...types import Floats, Ints
from ..base import Classifier, Model, Regressor
from ..rows import Sample, TrainingRows
from ..rules import DecisionRule
from ..schema import Schema
from .covering import Covering, PRIMSettings
from .peeling import LOOK_AHEAD, MEAN, PER_ROW
from .settings import PARAMETERS
from .trajectory import sizes_of

_CRITERIA = {"look_ahead": LOOK_AHEAD, "per_row": PER_ROW, "mean": MEAN}
# Every step of the peeling looks at every bin of every column.
_ALL_BINS = 25_600


class _PRIM(Model):
    attributes: ClassVar = {
        "boxes_": "The limits of each box, in order. `rules()` gives them with their scores.",
        "scores_": "Each box's score, and a last one for the rest.",
        "trajectories_": "The steps by which each box was peeled, and those of any last one that was not kept.",
    }
    parameters = PARAMETERS

    def __init__(
        self,
        max_boxes: int = 12,
        peel_alpha: float = 0.1,
        min_support: float | None = None,
        cv: int | None = 5,
        goal: str = "high",
        criterion: str = "look_ahead",
        box_rule: str = "one_se",
        paste_alpha: float = 0.05,
        min_evidence: float | None = None,
        smoothing: float = 5.0,
        max_bins: int | None = None,
        box_sizes: Sequence[int] = (),
        random_state: Any = None,
        *,
        box_ties: Sequence[int] = (),
    ) -> None:
        self.max_boxes = max_boxes
        self.peel_alpha = peel_alpha
        self.min_support = min_support
        self.cv = cv
        self.goal = goal
        self.criterion = criterion
        self.box_rule = box_rule
        self.paste_alpha = paste_alpha
        self.min_evidence = min_evidence
        self.smoothing = smoothing
        self.max_bins = max_bins
        self.box_sizes = box_sizes
        self.box_ties = box_ties
        self.random_state = random_state

    def memory_needed(self, rows: int, schema: Schema) -> float:
        columns = len(schema.features)
        return rows * (12.0 * columns + (2 + (self.cv or 0)) * (2.0 * columns + 48)) + 80.0 * columns * self._most_bins(
            columns
        )

    def _most_bins(self, columns: int) -> int:
        return self.max_bins or min(max(_ALL_BINS // columns, 32), 512)

    def _fit(self, rows: TrainingRows) -> None:
        # The more sides and places a limit was picked from, the stronger the best of them looks by chance.
        by_chance = math.sqrt(math.log(2 * rows.X.size))
        settings = PRIMSettings(
            alpha=self.peel_alpha,
            paste_alpha=self.paste_alpha,
            min_support=self.min_support,
            criterion=_CRITERIA[self.criterion],
            lowest=self.goal == "low",
            one_error=self.box_rule == "one_se",
            least_evidence=by_chance if self.min_evidence is None else self.min_evidence,
            cv=self.cv,
            max_bins=self._most_bins(rows.X.shape[1]),
        )
        covering = Covering(rows, settings)
        boxes, trajectories = [], []
        for index in range(self.max_boxes):
            size, tie = (_padded(setting, index + 1)[index] for setting in (self.box_sizes, self.box_ties))
            monitor = rows.monitor.part(index / self.max_boxes, (index + 1) / self.max_boxes)
            trajectory, box = covering.next_box(size, tie, monitor)
            trajectories.append(trajectory)
            if box:
                boxes.append(box)
            if not box or covering.exhausted:
                break
        self.trajectories_ = tuple(trajectories)
        self.boxes_ = tuple(boxes)
        rows.monitor.report(1)
        self.scores_ = self._smoothed_means(rows, covering.sample)

    def _scale_predictions(self, unit: float) -> None:
        self.scores_ = self.scores_ * unit
        self.trajectories_ = tuple(trajectory.times(unit) for trajectory in self.trajectories_)

    def _smoothed_means(self, rows: TrainingRows, sample: Sample) -> Floats:
        """Each box's mean on real rows, pulled towards that of the rows that it was sought among."""
        box = self.box_of(rows.X)
        weight = rows.weight / rows.weight.mean()
        weights, totals = (np.bincount(box, amount, len(self.boxes_) + 1) for amount in (weight, weight * rows.y))
        left_weights, left_totals = np.cumsum(weights[::-1])[::-1], np.cumsum(totals[::-1])[::-1]
        overall = left_totals[0] / left_weights[0]
        priors = (left_totals + overall) / (left_weights + 1)
        mass = weights + self.smoothing
        values = np.divide(totals + self.smoothing * priors, mass, out=priors, where=mass > 0)
        if rows.is_classification and rows.sampler is not None:
            # Like any resampled model's, the raw scores are at the resampled class balance.
            rate = np.average(sample.y, weights=sample.weight)
            raised = values * rate / overall
            values = raised / (raised + (1 - values) * (1 - rate) / (1 - overall))
        return values

    def rules(self) -> list[DecisionRule]:
        """The boxes in order, then a rule without conditions for the rest. The first that applies gives the score."""
        return [DecisionRule(box, float(score)) for box, score in zip((*self.boxes_, ()), self.scores_, strict=True)]

    def box_of(self, X: Floats) -> Ints:
        """The position in `rules()` of the rule that decides each encoded row."""
        found = np.full(len(X), len(self.boxes_))
        for position, box in reversed(list(enumerate(self.boxes_))):
            found[DecisionRule(box, 0.0).holds(X)] = position
        return found

    def score_encoded(self, X: Floats) -> Floats:
        return self.scores_[self.box_of(X)]

    def adoption(self, box: int, step: int) -> dict[str, Any]:
        """The settings under which box number `box`, from 0, is that step of its trajectory."""
        sizes = sizes_of(self.trajectories_[box].support)
        ties = [*_padded(self.box_ties, box), int((sizes[1:step] == sizes[step]).sum())]
        return {"box_sizes": [*_padded(self.box_sizes, box), int(sizes[step])], "box_ties": ties if any(ties) else []}


def _padded(setting: Sequence[int], length: int) -> list[int]:
    return [*setting, *[0] * length][:length]


@storable("prim-classifier")
class PRIMClassifier(_PRIM, Classifier):
    """Boxes that are rich in the positive class, as an ordered rule list."""


@storable("prim-regressor")
class PRIMRegressor(_PRIM, Regressor):
    """Boxes in which a numeric target is high, as an ordered rule list."""
