"""A table with a question asked of it: what to predict, from which columns, and on which rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..cache import Cache
from ..notes import Note, Remedy
from ..storable import storable
from ..types import Floats, Ints, Task
from .splitter import Fold, Splitter

Split = Literal["auto", "stratified", "group", "time"]
Evaluate = Literal["auto", "holdout", "cv"]

TEST_SHARE = 0.25
NO_FOLD = -1
# The changes to a question that take back any choice of its test rows.
NO_TEST_ROWS: dict[str, Any] = {"evaluate": "auto"} | dict.fromkeys(
    ["test_share", "test_file", "test_where", "test_from"]
)

UNSEEN_ROWS = (
    Remedy("It saw none of these rows", {"scores_unseen": True}),
    Remedy("Name the rows that it never saw", {"test_where": None}),
)
SPLIT_AT_RANDOM = (Remedy("Split at random", {"split": "stratified"}),)


@storable("question")
@dataclass(frozen=True)
class Question:
    """The user's choices on the Data page. None and empty fields mean 'work it out from the table'.

    The positive rows are those whose target is among `positive`, or, for a numeric target, `above` or
    `below` a value. `include` brings back columns that would be left out, and `exclude` leaves out more.
    An empty target is unknown, unless `blank_means_no`. `weight` is the column that says how many cases each row
    stands for.

    `scores` are columns that already hold a model's scores, of which `reversed_scores` fall as the outcome gets
    likelier. `scores_unseen` states that the models behind them were trained on none of the rows.

    An 'auto' split is by group where the table has a repeating customer or patient identifier, by `whole_days` of a
    date where the outcome runs in streaks, and otherwise stratified. The user's own test rows are those of a joined
    `test_file`, those `test_where` 'COLUMN=VALUE', or those `test_from` a date on. Without any, a `test_share` is
    drawn, or a small study is cross-validated (`evaluate`). `reserved_share` of the training rows is kept from every
    fit and choice, for guaranteed thresholds. Under a time split, `refit_latest` fits the final model on the latest
    training rows too, although its thresholds then flag more rows than they were chosen to.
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
    test_share: float | None = None
    reserved_share: float = 0.0
    seed: int = 0
    weight: str | None = None
    evaluate: Evaluate = "auto"
    whole_days: bool | None = None
    test_file: str | None = None
    test_where: str | None = None
    test_from: str | None = None
    reversed_scores: tuple[str, ...] = ()
    scores_unseen: bool = False
    refit_latest: bool = False
    blank_means_no: bool = False

    @property
    def has_own_test_rows(self) -> bool:
        return bool(self.test_file or self.test_where or self.test_from)

    @property
    def keeps_latest_back(self) -> bool:
        """Whether the latest training rows only validate, so that thresholds are on the kept model's own scale."""
        return self.split == "time" and self.task == "classification" and not self.refit_latest


@storable("dataset")
@dataclass(frozen=True, eq=False)
class Dataset:
    """The labelled rows of a table. `train`, `reserved` and `test` are positions in `X` and `y`.

    `rows` gives each row's position in the table. `y` is 0 or 1 for classes. `columns` are the table's
    columns in use, from which `X` is derived. `groups` joins rows that are not independent, by the user's
    group column or because they are copies. `positive_name` and `negative_name` read like 'deposit = yes'.
    `excluded` gives the reason for each column that is left out. `question` has every blank filled in.
    `fingerprint` changes whenever a fit would. `weights` are as the table has them, all above zero.

    Under cross-validation `folds` has each row's fold, from 0, and `train` and `test` are the same rows: all but
    any reserved ones, which have NO_FOLD. Copies that are too few to change any figure are no `groups`, but every
    split still keeps them `together`.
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
    weights: Floats | None = None
    folds: Ints | None = None
    together: Ints | None = None

    @property
    def is_cross_validated(self) -> bool:
        """If so, the final model has trained on the test rows, and only a run's own scores may judge it."""
        return self.folds is not None

    @property
    def outer_folds(self) -> list[Fold]:
        if (folds := self.folds) is None:
            return []
        of_row = folds[self.test]
        return [Fold(self.test[of_row != fold], self.test[of_row == fold]) for fold in np.unique(of_row)]

    @property
    def unseen_by_imports(self) -> Literal["all", "test"] | None:
        """The rows that the models behind imported scores never saw, or None if the user has not said."""
        return "all" if self.question.scores_unseen else "test" if self.question.has_own_test_rows else None

    def weights_of(self, rows: Ints) -> Floats | None:
        return None if self.weights is None else self.weights[rows]

    @cached_property
    def cache(self) -> Cache:
        """Figures that hold for as long as these rows do."""
        return Cache()

    @cached_property
    def splitter(self) -> Splitter:
        labels = self.y == 1 if self.task == "classification" else None
        groups = self.groups if self.together is None else self.together
        return Splitter(len(self.y), labels, groups, self.times, self.question.seed)
