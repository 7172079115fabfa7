"""Cross-validation on the real tables, the same for every contender."""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score, roc_auc_score

Contender = Callable[[pd.DataFrame, pd.Series, pd.DataFrame], ArrayLike]


def cross_validate(path: Path, fit_and_score: Contender) -> dict[str, float]:
    """The mean over the folds of each measure, and of the processor's seconds for fitting and scoring."""
    X = pd.read_parquet(path)
    y, fold, found = X.pop("y"), X.pop("fold"), []
    for held in (fold == number for number in np.unique(fold)):
        started = time.process_time()
        scores = fit_and_score(X[~held], y[~held], X[held])
        seconds = time.process_time() - started
        found.append((roc_auc_score(y[held], scores), average_precision_score(y[held], scores), seconds))
    return dict(zip(("roc_auc", "average_precision", "seconds"), np.mean(found, axis=0).tolist(), strict=True))
