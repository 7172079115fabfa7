"""Generated tables, and short ways to read them."""

import numpy as np
import pandas as pd

from engine.data.building import build_dataset
from engine.data.dataset import Question
from engine.data.reading import read_table
from engine.data.source import ReadOptions, Source


def claims(rows=300, positives=30, seed=0):
    """Noise, with a rare outcome that sorts before the common one."""
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "amount": random.normal(1500, 400, rows).round(2),
            "age": random.integers(18, 80, rows),
            "region": random.choice(["Nord", "Süd", "Côte"], rows),
            "outcome": random.permutation(["fraud"] * positives + ["ok"] * (rows - positives)),
        }
    )


def source(content, **options):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False)
    return Source("claims.csv", content.encode() if isinstance(content, str) else content, ReadOptions(**options))


def read(content, **options):
    return read_table(source(content, **options))


def read_column(cells, separator=",", name="value", **options):
    """A table whose first column holds these cells."""
    return read(pd.DataFrame({name: cells, "outcome": "ok"}).to_csv(index=False, sep=separator), **options)


def ask(content, target="outcome", **choices):
    return build_dataset(read(content), Question(target, **{"evaluate": "holdout", **choices}))


def cells(values):
    return [None if pd.isna(value) else value for value in values]


def assert_same(table, frame):
    assert list(table.frame.columns) == list(frame.columns)
    for name in frame:
        assert cells(table.frame[name]) == cells(frame[name]), name
