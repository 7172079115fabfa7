"""The dense, standardised inputs of the models that multiply columns by weights."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..storable import storable
from ..types import Floats, Ints
from .schema import Schema

NUMBER, MISSING = -1, -2
MOST_INDICATORS = 1000


@storable
@dataclass(frozen=True, eq=False)
class Design:
    """Input j is (value - centre[j]) / scale[j], where the value comes from encoded column `source[j]`.

    `level[j]` says which value: the NUMBER itself (its mean where missing), 1 where it is MISSING, or 1
    where the category has that code. Indicators are centred but not stretched, so that a ridge penalty
    holds a rare level near zero.
    """

    source: Ints
    level: Ints
    centre: Floats
    scale: Floats

    @classmethod
    def learn(cls, X: Floats, weight: Floats, schema: Schema) -> "Design":
        share = weight / weight.sum()
        numbers, indicators = [], []
        for position, feature in enumerate(schema.features):
            known = ~np.isnan(X[:, position])
            values, shares = X[known, position], share[known]
            if known.any() and not known.all():
                indicators.append((position, MISSING, 1 - shares.sum(), 1.0))
            if len(values) == 0 or values.min() == values.max():
                continue
            if feature.is_category:
                levels = np.bincount(values.astype(int), weights=shares)
                indicators += [(position, code, levels[code], 1.0) for code in np.flatnonzero(levels)]
            else:
                mean = np.average(values, weights=shares)
                spread = np.sqrt(np.average((values - mean) ** 2, weights=shares))
                numbers.append((position, NUMBER, mean, spread or 1.0))
        commonest = sorted(indicators, key=lambda indicator: -indicator[2])[:MOST_INDICATORS]
        source, level, centre, scale = np.array(sorted(numbers + commonest)).reshape(-1, 4).T
        return cls(source.astype(int), level.astype(int), centre.copy(), scale.copy())

    @staticmethod
    def width(schema: Schema) -> int:
        """About how many inputs a schema gives."""
        levels = sum(len(feature.levels or ()) for feature in schema.features)
        return len(schema.features) + min(levels, MOST_INDICATORS)

    def apply(self, X: Floats, dtype: Any = np.float64) -> Floats:
        inputs = np.empty((len(X), len(self.source)), dtype=dtype, order="F")
        for j, (source, level) in enumerate(zip(self.source, self.level, strict=True)):
            column = X[:, source]
            if level == NUMBER:
                inputs[:, j] = np.nan_to_num((column - self.centre[j]) / self.scale[j], copy=False)
            else:
                inputs[:, j] = (np.isnan(column) if level == MISSING else column == level) - self.centre[j]
        return inputs

    def names(self, schema: Schema) -> list[str]:
        """Each input in the user's words."""
        names = []
        for source, level in zip(self.source, self.level, strict=True):
            feature = schema.features[source]
            if level == NUMBER:
                names.append(feature.name)
            else:
                value = "missing" if level == MISSING else (feature.levels or ())[level]
                names.append(f"{feature.name} is {value}")
        return names
