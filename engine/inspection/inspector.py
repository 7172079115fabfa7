"""A fitted model together with a draw of test rows to try it on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..inspection import influence
from ..models.base import Model
from ..models.schema import Feature
from ..progress import Monitor
from ..training.result import Result
from ..types import Floats, Ints

MOST_ROWS = 3000
AVERAGED_ROWS = 200


@dataclass(frozen=True, eq=False)
class Inspector:
    result: Result

    @property
    def model(self) -> Model:
        assert self.result.model is not None
        return self.result.model

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.model.schema_.features

    @cached_property
    def rows(self) -> Ints:
        """Test rows with the rare class over-represented. Fewer of them on a wide table."""
        dataset = self.result.dataset
        most = int(np.clip(200_000 // len(self.features), 300, MOST_ROWS))
        return dataset.test[influence.probe_rows(dataset.y[dataset.test], dataset.task, most)]

    @property
    def rows_name(self) -> str:
        """Under cross-validation the final model has trained on them."""
        return "training rows" if self.result.dataset.is_cross_validated else "test rows"

    @cached_property
    def X(self) -> Floats:
        return self._encoded(self.rows)

    @property
    def actual(self) -> Floats:
        return self.result.dataset.y[self.rows]

    @cached_property
    def everyday_X(self) -> Floats:
        """Rows of any part, drawn at the real base rate."""
        size = len(self.result.dataset.y)
        return self._encoded(np.random.default_rng(0).choice(size, min(size, MOST_ROWS), replace=False))

    def score(self, X: Floats) -> Floats:
        return self.result.correct(self.model.score_encoded(X))

    def importance(self, monitor: Monitor) -> influence.Importance:
        dataset = self.result.dataset
        return dataset.cache.get(
            ("importance", self.result.key),
            lambda: influence.permutation_importance(
                self.score, self.X, self.actual, dataset.task, monitor, dataset.weights_of(self.rows)
            ),
        )

    def by_importance(self, monitor: Monitor) -> list[int]:
        """The columns that have any value to try, most important first."""
        order = np.argsort(-np.nan_to_num(self.importance(monitor).mean), kind="stable")
        return [int(column) for column in order if len(self.grid(column))]

    def grid(self, column: int, points: int = 40) -> Floats:
        return influence.grid_for(self.features[column], self.everyday_X[:, column], points)

    def dependence(self, column: int) -> Floats:
        """Scores by grid value and row."""
        return influence.scores_on_grid(self.score, self.everyday_X[:AVERAGED_ROWS], {column: self.grid(column)})

    def surface(self, grids: dict[int, Floats], like_positives: bool = False) -> Floats:
        """Scores over the grids for one typical row, or one typical of the positive class."""
        rows = self.X[self.actual == 1] if like_positives else self.everyday_X
        return influence.scores_on_grid(self.score, influence.typical_row(self.features, rows), grids)[..., 0]

    def bands(self, column: int) -> Floats:
        """Up to three values to condition on: the commonest levels, or the middles of a number's thirds."""
        if self.features[column].is_category:
            return np.sort(self.grid(column))[:3]
        return np.unique(np.nanquantile(self.everyday_X[:, column], [1 / 6, 1 / 2, 5 / 6], method="nearest"))

    def _encoded(self, rows: Ints) -> Floats:
        return self.model.encode(self.result.dataset.X.iloc[rows])
