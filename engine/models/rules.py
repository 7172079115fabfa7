"""Conditions on columns, in the user's own units, as words, as SQL and as a row filter."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..calendars import in_calendar_order
from ..data.spelling import words as name_words
from ..storable import storable
from ..types import Bools, Floats
from ..wording import listing, number
from .schema import Schema

_YEAR_WORDS = frozenset({"year", "yr", "yyyy", "vintage", "jahr", "année", "año", "anno", "ano", "jaar"})


@storable("condition")
@dataclass(frozen=True)
class Condition:
    """`low` < number <= `high`, or a category among `codes`; a missing cell passes when `missing` is set."""

    feature: int
    low: float = -math.inf
    high: float = math.inf
    codes: tuple[int, ...] | None = None
    missing: bool = False

    def holds(self, X: Floats) -> Bools:
        column = X[:, self.feature]
        inside = (column > self.low) & (column <= self.high) if self.codes is None else np.isin(column, self.codes)
        return inside | np.isnan(column) if self.missing else inside

    def intersect(self, other: "Condition") -> "Condition":
        codes = None if self.codes is None else tuple(sorted(set(self.codes) & set(other.codes or ())))
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Condition(self.feature, low, high, codes, self.missing and other.missing)

    def text(self, schema: Schema, *, say_missing: bool = True, most_levels: int = 6, whole: bool = False) -> str:
        """'age > 30.5', 'job is student or retired'.

        Clear `say_missing` for a column that has no gaps. Set `whole` for one of whole numbers: 'age ≥ 31'.
        """
        name = schema.features[self.feature].name
        if self._only_missing:
            return f"{name} is missing"
        if self.codes is None:
            words = self._range(name, whole)
        else:
            words = self._levels(name, schema.features[self.feature].levels or (), most_levels)
        if words is None:
            return f"{name} is {'anything' if self.missing else 'not missing'}"
        return f"{words} (or missing)" if self.missing and say_missing else words

    def sql(self, schema: Schema, column: str | None = None) -> str:
        """A standard SQL test that is true for exactly the rows for which `holds` is, unseen values included."""
        feature = schema.features[self.feature]
        column = column or sql_name(feature.name)
        if self.codes is None:
            limits = ((">", self.low), ("<=", self.high))
            tests = [f"{column} {sign} {sql_number(limit)}" for sign, limit in limits if math.isfinite(limit)]
            known = "1 = 0" if self._only_missing else " AND ".join(tests) or f"{column} IS NOT NULL"
        else:
            named = feature.named_levels
            unseen_pass = len(named) in self.codes if feature.pooled else self.missing
            listed = [sql_text(level) for code, level in enumerate(named) if (code in self.codes) != unseen_pass]
            if listed:
                known = f"{column} {'NOT IN' if unseen_pass else 'IN'} ({', '.join(listed)})"
            else:
                known = f"{column} IS NOT NULL" if unseen_pass else "1 = 0"
        return f"({known} OR {column} IS NULL)" if self.missing else known

    @property
    def _only_missing(self) -> bool:
        return self.low >= self.high if self.codes is None else not self.codes

    def _range(self, name: str, whole: bool) -> str | None:
        first, last = float(np.floor(self.low)) + 1, float(np.floor(self.high))
        # Synthetic rows can leave a range with no whole number in it, and a huge float has no next one.
        whole = whole and first <= last and (first > self.low or first == -math.inf)
        low, high = (amount_text(limit, name) for limit in ((first, last) if whole else (self.low, self.high)))
        if not math.isfinite(self.low):
            return f"{name} ≤ {high}" if math.isfinite(self.high) else None
        if not math.isfinite(self.high):
            return f"{name} {'≥' if whole else '>'} {low}"
        return f"{name} is {low}" if whole and first == last else f"{low} {'≤' if whole else '<'} {name} ≤ {high}"

    def _levels(self, name: str, levels: Sequence[str], most: int) -> str | None:
        chosen, levels = {levels[code] for code in self.codes or ()}, in_calendar_order(levels)
        inside = [level for level in levels if level in chosen]
        outside = [level for level in levels if level not in chosen]
        if not outside:
            return None
        if len(inside) > max(len(outside), 2):
            return f"{name} is not {listing(outside, 'or', most)}"
        return f"{name} is {listing(inside, 'or', most)}"


@dataclass(frozen=True)
class DecisionRule:
    """Rows that meet all the conditions get `value`. In a list of rules, the first that applies decides."""

    conditions: tuple[Condition, ...]
    value: float

    def holds(self, X: Floats) -> Bools:
        inside = np.ones(len(X), dtype=bool)
        for condition in self.conditions:
            inside &= condition.holds(X)
        return inside


def merge(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """One condition per column, in order of first mention."""
    merged: dict[int, Condition] = {}
    for condition in conditions:
        merged[condition.feature] = merged.get(condition.feature, condition).intersect(condition)
    return tuple(merged.values())


def amount_text(value: float, column: str = "", digits: int = 15) -> str:
    """A value of a column as it is usually written: a small one without an exponent, and a year without a comma."""
    if 1e-15 < abs(value) < 1e-3:
        return np.format_float_positional(value, digits, fractional=False, trim="-")
    is_year = 1000 <= value < 3000 and not _YEAR_WORDS.isdisjoint(name_words(column))
    return number(value, digits).replace(",", "" if is_year else ",")


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def sql_text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def sql_number(value: float) -> str:
    """A long one gets an exponent, without which DuckDB reads it as a decimal and rounds it twice."""
    text = repr(float(value))
    return text if len(text) < 16 or "e" in text else f"{text}e0"
