"""One fitted model's answers about rows in the user's own columns, on the score that thresholds apply to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..data.features import feature_frame, feature_origins
from ..data.spelling import find, require
from ..data.table import Table
from ..errors import InputError
from ..models.base import Model
from ..progress import Monitor
from ..training.result import Result
from ..types import Floats, Ints
from .attribution import sampler_for
from .background import Background
from .shapley import CreditSampler, shapley_values

_TYPICAL_ROWS = 4000


def input_columns(table: Table, columns: Sequence[str]) -> Ints:
    """For each of a model's inputs, the position in `columns` of the one that it comes from."""
    places = {name: position for position, name in enumerate(columns)}
    return np.array([places[name] for name, _ in feature_origins(table, columns).values()])


@dataclass(frozen=True, eq=False)
class Explainer:
    """`table` is the one that the result was fitted on.

    Rows are frames typed like `table.frame`, such as `table.frame.iloc[[7]]`, or a new file's from `read_new_rows`.
    """

    result: Result
    table: Table

    def __post_init__(self) -> None:
        if self.result.model is None:
            raise InputError(f"Only the scores of {self.result.name} are known here, so its rows cannot be explained.")

    @property
    def model(self) -> Model:
        assert self.result.model is not None
        return self.result.model

    @property
    def columns(self) -> tuple[str, ...]:
        return self.result.dataset.columns

    @cached_property
    def column_of(self) -> Ints:
        return input_columns(self.table, self.columns)

    @cached_property
    def typical_rows(self) -> pd.DataFrame:
        """Training rows, drawn evenly."""
        return self.table.frame.iloc[self.result.dataset.rows[self._drawn]][list(self.columns)]

    @cached_property
    def background(self) -> Background:
        def weigh() -> Background:
            weights = self.result.dataset.weights_of(self._drawn)
            return Background.of(self.score, self.encode(self.typical_rows), weights)

        return self.result.dataset.cache.get(("background", self.result.key), weigh)

    def encode(self, rows: pd.DataFrame) -> Floats:
        some = replace(self.table, frame=rows[list(self.columns)], columns=tuple(map(self.table.column, self.columns)))
        return self.model.encode(feature_frame(some, self.columns))

    def score(self, X: Floats) -> Floats:
        return self.result.correct(self.model.score_encoded(X).astype(float))

    def contributions(self, rows: pd.DataFrame, monitor: Monitor | None = None) -> pd.DataFrame:
        """A column for each of `columns`. Each row sums to its score less `background.mean_score`."""
        X = self.encode(rows) if len(rows) else self.background.X[:0]
        sampler = self.sampler(self.background)
        return pd.DataFrame(shapley_values(self.score, X, sampler, monitor), rows.index, self.columns)

    def sampler(self, background: Background) -> CreditSampler:
        result = self.result
        correction = result.correct if result.is_corrected else None
        return sampler_for(self.model, correction, background, self.column_of, result.dataset.question.seed)

    def edited(self, row: pd.DataFrame, edits: Mapping[str, Any]) -> pd.DataFrame:
        """The row with other values in some columns: a number, a date, a label, or None for a gap."""
        row = row.copy()
        for wanted, value in edits.items():
            name = require(wanted, self.table.frame.columns)
            row[name] = self._typed(name, value)
        return row

    def what_if(self, row: pd.DataFrame, edits: Mapping[str, Any]) -> float:
        """The score that the row would have with these edits."""
        return float(self.score(self.encode(self.edited(row, edits)))[0])

    def _typed(self, name: str, value: Any) -> Any:
        kind = self.table.column(name).kind
        if kind in ("category", "text"):
            levels = self.table.frame[name].cat.categories if kind == "category" else ()
            is_gap = pd.isna(value) or not str(value).strip()
            return pd.array([None if is_gap else find(str(value), levels) or str(value)], dtype="str")
        try:
            if kind == "date":
                return pd.to_datetime([value], format="ISO8601", utc=True).tz_localize(None).as_unit("us")
            return np.nan if pd.isna(value) else float(value)
        except (TypeError, ValueError) as error:
            example = "a date such as 2024-01-31" if kind == "date" else "a number"
            raise InputError(f"{name!r} takes {example}, not {value!r}.") from error

    @cached_property
    def _drawn(self) -> Ints:
        train = self.result.dataset.train
        most = int(np.clip(400_000 // len(self.columns), 500, _TYPICAL_ROWS))
        return np.sort(np.random.default_rng(0).permutation(train)[:most])
