"""From a frame with text and missing cells to the one numeric matrix that every model starts from."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from pandas.api import types as dtypes

from ..errors import InputError
from ..storable import storable
from ..types import Bools, Floats

# A category's code then fits in one byte, with room for "missing".
MOST_LEVELS = 250
OTHER = "(any other)"


@storable("feature")
@dataclass(frozen=True)
class Feature:
    """One input column. A category has `levels`, commonest first; a number has none.

    When `pooled`, the last level stands for all the rarest values and for values never seen in training.
    Otherwise an unseen value counts as missing.
    """

    name: str
    levels: tuple[str, ...] | None = None
    pooled: bool = False

    @property
    def is_category(self) -> bool:
        return self.levels is not None

    @property
    def named_levels(self) -> tuple[str, ...]:
        """The levels that are values of the user's column."""
        return (self.levels or ())[: -1 if self.pooled else None]

    @classmethod
    def learn(cls, name: str, column: pd.Series) -> "Feature":
        if not _holds_categories(column):
            return cls(name)
        values = _as_categorical(column)
        counts = np.bincount(values.codes[values.codes >= 0], minlength=len(values.categories))
        names = values.categories.to_numpy(dtype=object)
        ranked = sorted(np.flatnonzero(counts), key=lambda code: (-counts[code], names[code]))
        if len(ranked) <= MOST_LEVELS:
            return cls(name, tuple(names[ranked]))
        return cls(name, (*names[ranked[: MOST_LEVELS - 1]], OTHER), pooled=True)

    def encode(self, column: pd.Series) -> Floats:
        """Numbers as they are, categories as the position of their level, and missing cells as NaN."""
        if self.levels is None:
            return self._numbers(column)
        values = _as_categorical(column)
        known = {level: code for code, level in enumerate(self.named_levels)}
        other = len(self.levels) - 1 if self.pooled else np.nan
        return np.array([*(known.get(name, other) for name in values.categories.tolist()), np.nan]).take(values.codes)

    def _numbers(self, column: pd.Series) -> Floats:
        if dtypes.is_datetime64_any_dtype(column):
            column = (column - pd.Timestamp(0, tz=column.dt.tz)) / pd.Timedelta(days=1)
        try:
            return pd.to_numeric(column).to_numpy(dtype=float, na_value=np.nan)
        except (ValueError, TypeError) as error:
            raise InputError(f"Column {self.name!r} held numbers in training, but has text now.") from error


@storable("schema")
@dataclass(frozen=True)
class Schema:
    """The input columns of a model, in order."""

    features: tuple[Feature, ...]

    @classmethod
    def learn(cls, frame: pd.DataFrame) -> "Schema":
        return cls(
            tuple(
                Feature(str(name)) if is_plain else Feature.learn(str(name), frame.iloc[:, position])
                for position, (name, is_plain) in enumerate(zip(frame.columns, _plain_numbers(frame), strict=True))
            )
        )

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def encode(self, frame: pd.DataFrame) -> Floats:
        """A column-major float64 matrix with one column per feature; the frame's columns match by position."""
        is_plain = _plain_numbers(frame) & [not feature.is_category for feature in self.features]
        if is_plain.all():
            # In one call, since a wide table would spend longer on pandas' cost per column.
            matrix = np.asfortranarray(frame.to_numpy(dtype=float, copy=True))
        else:
            matrix = np.empty(frame.shape, order="F")
            for position, (feature, (_, column)) in enumerate(zip(self.features, frame.items(), strict=True)):
                matrix[:, position] = column.to_numpy() if is_plain[position] else feature.encode(column)
        for name in compress(self.names, np.isinf(matrix).any(axis=0)):
            raise InputError(f"Column {name!r} contains infinity. Replace it, or leave the cell empty.")
        return matrix


def _plain_numbers(frame: pd.DataFrame) -> Bools:
    return np.array([isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in frame.dtypes])


def _holds_categories(column: pd.Series) -> bool:
    if column.dtype == object:
        kind = dtypes.infer_dtype(column.dropna())
        return kind not in ("integer", "floating", "mixed-integer-float", "decimal", "empty")
    is_number = dtypes.is_numeric_dtype(column) and not dtypes.is_bool_dtype(column)
    return not is_number and not dtypes.is_datetime64_any_dtype(column)


def _as_categorical(column: pd.Series) -> pd.Categorical:
    """The column with its values as text."""
    if isinstance(column.dtype, pd.CategoricalDtype) and dtypes.is_string_dtype(column.cat.categories):
        return column.array
    return pd.Categorical(column.astype("str"))
