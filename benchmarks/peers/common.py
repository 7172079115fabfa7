"""What every Python contender does: read the race's folder and options, and report a time and scores."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

folder = Path(sys.argv[1])
options = dict(word.split("=", 1) for word in sys.argv[2:])


def load() -> tuple[pd.DataFrame, Any, Any, pd.DataFrame]:
    """Training columns, target, weights or None, and test columns. Text columns become categories."""
    train, test = pd.read_csv(folder / "train.csv"), pd.read_csv(folder / "test.csv")
    y = train.pop("y").to_numpy()
    weight = train.pop("weight").to_numpy() if "weight" in train else None
    for name in train.select_dtypes(exclude="number"):
        kind = pd.CategoricalDtype(pd.concat([train[name], test[name]]).dropna().unique())
        train[name], test[name] = train[name].astype(kind), test[name].astype(kind)
    return train, y, weight, test


def timed(fit_and_predict: Callable[[], Any]) -> None:
    started = time.perf_counter()
    scores = fit_and_predict()
    seconds = time.perf_counter() - started
    np.savetxt(folder / "result.txt", np.append(seconds, scores))
