"""A row's values as fields to edit, and what its model says of whatever is typed into them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..errors import InputError
from ..evaluation.typed import read_number
from ..inspection.explainer import Explainer
from ..inspection.phrasing import cell_text
from ..models.rules import amount_text, in_calendar_order
from ..models.schema import MOST_LEVELS
from .row_card import RowCard


@dataclass(frozen=True, eq=False)
class WhatIf:
    """Every value is text, and an empty one is a gap."""

    card: RowCard
    explainer: Explainer

    def field(self, name: str) -> dict[str, Any]:
        """`levels` are the choices of a category, and None for a number or a date."""
        column, own = self.explainer.table.column(name), self.written(name, self.card.row.frame[name].iloc[0])
        levels = None if column.kind in ("number", "date") else list(dict.fromkeys([*self._levels(name), own, ""]))
        return {"name": name, "unit": column.unit, "own": own, "levels": levels}

    def written(self, name: str, value: Any) -> str:
        column = self.explainer.table.column(name)
        if pd.isna(value):
            return ""
        return amount_text(value, name) if column.kind == "number" else cell_text(column, value)

    def answer(self, entered: Mapping[str, str]) -> str:
        """`entered` has the fields that differ from the row's own."""
        if unknown := entered.keys() - set(self.explainer.columns):
            raise InputError(f"{self.card.result.name} does not use a column called {min(unknown)!r}.")
        edits = {name: self._value(name, text) for name, text in entered.items()}
        verdict = self.card.verdict(self.explainer.what_if(self.card.row.frame, edits))
        return f"{'With these changes' if edits else 'As it is'}, {self.card.result.name} {verdict}."

    def _value(self, name: str, text: str) -> Any:
        column = self.explainer.table.column(name)
        if not text.strip():
            return None
        if column.kind != "number":
            return text
        # A column of percentages holds them as they were written, so there 5% is 5.
        value = read_number(text.replace(column.unit or "", ""))
        if math.isnan(value):
            raise InputError(f"{name!r} takes a number, not {text!r}.")
        return value

    def _levels(self, name: str) -> list[str]:
        counts = self.explainer.typical_rows[name].value_counts().head(MOST_LEVELS)
        return list(in_calendar_order(sorted(map(str, counts.index[counts > 0]))))
