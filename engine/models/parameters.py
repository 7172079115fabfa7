"""Parameter specs. One spec drives a setting's form field, validation, command-line parsing and tuning.

Defaults are not repeated here: they are those of the estimator's constructor.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..errors import InputError
from ..wording import listing, number


@dataclass(frozen=True)
class Parameter(ABC):
    """`name` is the constructor's argument; `label` and `help` are what the user reads.

    `advanced` settings are folded away in the form. `only_if` names another setting and the values of it
    under which this one has any effect.
    """

    name: str
    label: str
    help: str
    advanced: bool = field(default=False, kw_only=True)
    only_if: tuple[str, tuple[Any, ...]] | None = field(default=None, kw_only=True)

    def check(self, value: Any) -> None:
        if not self.accepts(value):
            raise InputError(f"{self.label} ({self.name}) must be {self.expected()}, not {value!r}.")

    def applies(self, values: Mapping[str, Any]) -> bool:
        return self.only_if is None or values[self.only_if[0]] in self.only_if[1]

    @property
    def labels(self) -> Mapping[Any, str]:
        """The values that have a name of their own."""
        return {}

    @abstractmethod
    def accepts(self, value: Any) -> bool: ...

    @abstractmethod
    def expected(self) -> str:
        """What a valid value looks like, to follow 'must be'."""

    @abstractmethod
    def show(self, value: Any) -> str:
        """A valid value as the user reads it."""


@dataclass(frozen=True)
class Number(Parameter):
    """A number from `low` to `high`, or one of the `named` values, such as None for 'No limit'.

    `search` is the range that tuning tries, on a log scale if `log`. `typical` is where the form starts
    when the user leaves a named value. A `whole` number that is `or_share` also accepts, as in
    scikit-learn, a float up to 1 as a share of the rows or columns; otherwise `or_count` is the reverse.
    """

    low: float
    high: float
    whole: bool = False
    named: Mapping[Any, str] = field(default_factory=dict)
    typical: float | None = None
    search: tuple[float, float] | None = None
    log: bool = False
    or_share: bool = False
    or_count: bool = False

    @property
    def labels(self) -> Mapping[Any, str]:
        return self.named

    def accepts(self, value: Any) -> bool:
        if isinstance(value, bool) or not isinstance(value, Real):
            return isinstance(value, str | None) and value in self.named
        amount = float(value)
        if isinstance(value, Integral):
            return self.low <= amount <= self.high or (self.or_count and amount >= 1)
        return self.or_share and 0 < amount <= 1 if self.whole else self.low <= amount <= self.high

    def expected(self) -> str:
        span = f"a {'whole ' if self.whole else ''}number from {number(self.low)} to {number(self.high)}"
        others = ["a share up to 1.0"] * self.or_share + ["a whole number of rows"] * self.or_count
        return listing([span, *others, *map(repr, self.named)], "or")

    def show(self, value: Any) -> str:
        return self.named[value] if value in self.named else number(value, 3)


@dataclass(frozen=True)
class Choice(Parameter):
    """One of `options`, which maps each value to its label. Tuning tries those in `search`."""

    options: Mapping[Any, str]
    search: tuple[Any, ...] | None = None

    @property
    def labels(self) -> Mapping[Any, str]:
        return self.options

    def accepts(self, value: Any) -> bool:
        return isinstance(value, str | Real | None) and value in self.options

    def expected(self) -> str:
        return listing([repr(option) for option in self.options], "or", most=12)

    def show(self, value: Any) -> str:
        return self.options[value]


@dataclass(frozen=True)
class Flag(Parameter):
    """On or off. Tuning tries the values in `search`."""

    search: tuple[bool, ...] | None = None

    def accepts(self, value: Any) -> bool:
        return isinstance(value, bool | np.bool_)

    def expected(self) -> str:
        return "true or false"

    def show(self, value: Any) -> str:
        return "on" if value else "off"


@dataclass(frozen=True)
class WholeNumbers(Parameter):
    """`fewest` to `most` whole numbers from `low` to `high`, such as the widths of a network's layers."""

    low: int
    high: int
    most: int
    fewest: int = 1
    search: tuple[tuple[int, ...], ...] | None = None

    def accepts(self, value: Any) -> bool:
        return (
            isinstance(value, tuple | list)
            and self.fewest <= len(value) <= self.most
            and all(isinstance(item, Integral) and self.low <= int(item) <= self.high for item in value)
        )

    def expected(self) -> str:
        return f"a list of {self.fewest} to {self.most} whole numbers from {self.low} to {self.high:,}"

    def show(self, value: Any) -> str:
        return ", ".join(map(str, value))
