"""From a table and a question to a dataset."""

import hashlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import InputError
from .dataset import Dataset, Question
from .splitter import Splitter
from .table import Table


def suggest_question(table: Table) -> Question:
    return Question(table.columns[-1].name)


def feature_frame(table: Table, columns: Sequence[str]) -> pd.DataFrame:
    return table.frame[list(columns)]


def build_dataset(table: Table, question: Question) -> Dataset:
    if question.target not in table.frame:
        raise InputError(f"There is no column named {question.target!r}.")
    rows = np.flatnonzero(table.frame[question.target].notna())
    target = table.frame[question.target].iloc[rows]
    regression = question.task == "regression"
    positive = () if regression else question.positive or (str(target.value_counts().index[-1]),)
    y = (target if regression else target.astype(str).isin(positive)).to_numpy(dtype=float)
    aside = {question.target, question.split_column, *question.exclude, *question.scores}
    columns = tuple(name for name in table.frame if name not in aside)
    groups = pd.factorize(table.frame[question.split_column].iloc[rows])[0] if question.split == "group" else None
    splitter = Splitter(len(y), None if regression else y == 1, groups, None, question.seed)
    fold = splitter.holdout(question.test_share)
    if fold is None:
        raise InputError("There are too few rows to both fit and test.")
    train, reserved = fold.fit, fold.fit[:0]
    if question.reserved_share and (inner := splitter.take(train).holdout(question.reserved_share)):
        train, reserved = train[inner.fit], train[inner.held]
    return Dataset(
        question=question,
        task="regression" if regression else "classification",
        X=feature_frame(table, columns).iloc[rows],
        y=y,
        rows=rows,
        columns=columns,
        excluded={},
        positive=positive,
        positive_name=f"{question.target} = {', '.join(positive)}",
        negative_name=f"{question.target} ≠ {', '.join(positive)}",
        groups=groups,
        times=None,
        train=train,
        reserved=reserved,
        test=fold.held,
        notes=(),
        fingerprint=hashlib.sha256(f"{table.fingerprint}{question}".encode()).hexdigest(),
    )
