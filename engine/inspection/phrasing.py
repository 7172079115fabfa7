"""Conditions and cells in words that suit the values of their columns."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..data.table import Column
from ..models.rules import Condition, amount_text
from ..models.schema import Schema
from ..types import Floats


@dataclass(frozen=True, eq=False)
class Phrasing:
    """`X` is a frame with the schema's columns, such as a dataset's. It shows which have gaps or whole numbers."""

    schema: Schema
    X: pd.DataFrame

    def condition(self, condition: Condition, most_levels: int = 6, met_by: Floats | None = None) -> str:
        """The words also hold for the encoded row `met_by`, which may have a gap or a fraction where `X` has none."""
        has_gaps, is_whole = self._kind(condition.feature)
        if met_by is not None:
            cell = met_by[0, condition.feature]
            has_gaps, is_whole = bool(np.isnan(cell)), is_whole and not cell % 1 > 0
        return condition.text(self.schema, say_missing=has_gaps, most_levels=most_levels, whole=is_whole)

    def _kind(self, feature: int) -> tuple[bool, bool]:
        if feature not in self._kinds:
            known = self.X.iloc[:, feature].dropna()
            is_whole = pd.api.types.is_numeric_dtype(known) and bool((known % 1 == 0).all())
            self._kinds[feature] = len(known) < len(self.X), is_whole
        return self._kinds[feature]

    @cached_property
    def _kinds(self) -> dict[int, tuple[bool, bool]]:
        return {}


def cell_text(column: Column, value: Any) -> str:
    """'1,250.5 €', '2024-01-31', 'missing'."""
    if pd.isna(value):
        return "missing"
    if column.kind == "date":
        return f"{value:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    if column.kind != "number":
        return str(value)
    text, unit = amount_text(value, column.name, digits=7), column.unit or ""
    if unit.endswith(("$", "£", "¥")):
        return f"{'-' * text.startswith('-')}{unit}{text.removeprefix('-')}"
    return text + unit if unit in ("", "%") else f"{text} {unit}"
