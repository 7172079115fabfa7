"""What happened on one set of rows, beside what each model said of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ..types import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Predictions:
    """`title` reads like 'test rows'. `actual` is 0 or 1 for classes.

    `scores` go by the model's key, and are NaN where a model has no honest score for a row. `raw` has those of the
    calibrated models before calibration. `rows` are positions in `table`, which holds any other columns. `key` changes
    whenever anything but the models does. Cross-validated rows have their `folds`.
    """

    title: str
    key: str
    actual: Floats
    scores: Mapping[str, Floats]
    rows: Ints
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    weights: Floats | None = None
    groups: Ints | None = None
    raw: Mapping[str, Floats] = field(default_factory=dict)
    folds: Ints | None = None

    @property
    def counted(self) -> str:
        """'500 test rows', 'all 2,000 rows'."""
        before, after = ("all ", "rows") if self.title == "all rows" else ("", self.title)
        return f"{before}{len(self.actual):,} {after}"

    @cached_property
    def scored_by_all(self) -> Bools:
        return ~np.any([np.isnan(scores) for scores in self.scores.values()], axis=0)

    def known(self, model_key: str) -> Ints | slice:
        """Which of the rows this model has scored."""
        is_missing = np.isnan(self.scores[model_key])
        return np.flatnonzero(~is_missing) if is_missing.any() else slice(None)

    def column(self, name: str, model_key: str) -> pd.Series:
        return self.table[name].iloc[self.rows[self.known(model_key)]]

    def has_numbers(self, name: str | None) -> bool:
        return name in self.table and is_numeric_dtype(self.table[name])

    def amounts(self, name: str | None, model_key: str) -> Floats | None:
        """A column's numbers, where a blank counts as 0; None if there is no such column of numbers."""
        if name is None or not self.has_numbers(name):
            return None
        amounts = self.column(name, model_key).to_numpy(dtype=float, na_value=np.nan)
        return np.where(np.isfinite(amounts), amounts, 0.0)
