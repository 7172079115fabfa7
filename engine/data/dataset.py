"""A table with a question asked of it: what to predict, from which columns, and on which rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import pandas as pd

from ..cache import Cache
from ..notes import Note, Remedy
from ..storable import storable
from ..types import Floats, Ints, Task
from .splitter import Splitter

Split = Literal["auto", "stratified", "group", "time"]

SPLIT_AT_RANDOM = (Remedy("Split at random", {"split": "stratified"}),)


@storable("question")
@dataclass(frozen=True)
class Question:
    """The user's choices on the Data page. None and empty fields mean 'work it out from the table'.

    The positive rows are those whose target is among `positive`, or, for a numeric target, `above` or
    `below` a value. `include` brings back columns that would be left out, and `exclude` leaves out more.
    `scores` are columns that already hold a model's scores. `reserved_share` of the training rows is kept
    from every fit and choice, for guaranteed thresholds. An 'auto' split is by group where the table has a
    repeating customer or patient identifier, and otherwise stratified.
    """

    target: str
    task: Task | None = None
    positive: tuple[str, ...] = ()
    above: float | None = None
    below: float | None = None
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    split: Split = "auto"
    split_column: str | None = None
    test_share: float = 0.25
    reserved_share: float = 0.0
    seed: int = 0


@storable("dataset")
@dataclass(frozen=True, eq=False)
class Dataset:
    """The labelled rows of a table. `train`, `reserved` and `test` are positions in `X` and `y`.

    `rows` gives each row's position in the table. `y` is 0 or 1 for classes. `columns` are the table's
    columns in use, from which `X` is derived. `groups` joins rows that are not independent, by the user's
    group column or because they are copies. `positive_name` and `negative_name` read like 'deposit = yes'.
    `excluded` gives the reason for each column that is left out. `question` has every blank filled in.
    `fingerprint` changes whenever a fit would.
    """

    question: Question
    task: Task
    X: pd.DataFrame
    y: Floats
    rows: Ints
    columns: tuple[str, ...]
    excluded: Mapping[str, str]
    positive: tuple[str, ...]
    positive_name: str
    negative_name: str
    groups: Ints | None
    times: Floats | None
    train: Ints
    reserved: Ints
    test: Ints
    notes: tuple[Note, ...]
    fingerprint: str

    @cached_property
    def cache(self) -> Cache:
        """Figures that hold for as long as these rows do."""
        return Cache()

    @cached_property
    def splitter(self) -> Splitter:
        labels = self.y == 1 if self.task == "classification" else None
        return Splitter(len(self.y), labels, self.groups, self.times, self.question.seed)
