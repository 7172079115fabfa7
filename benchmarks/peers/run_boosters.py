"""CatBoost or LightGBM with its defaults, on one thread: `python -m benchmarks.peers.run_boosters NAME TABLE`."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .folds import cross_validate


def _text_columns(X: pd.DataFrame) -> list[str]:
    return list(X.select_dtypes(exclude=["number", "bool"]))


def catboost(X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> ArrayLike:
    from catboost import CatBoostClassifier  # type: ignore[import-not-found]

    text = _text_columns(X)
    X, new = (part.astype(dict.fromkeys(text, "str")).fillna(dict.fromkeys(text, "missing")) for part in (X, new))
    model = CatBoostClassifier(cat_features=text, thread_count=1, verbose=False, allow_writing_files=False)
    return model.fit(X, y).predict_proba(new)[:, 1]


def lightgbm(X: pd.DataFrame, y: pd.Series, new: pd.DataFrame) -> ArrayLike:
    from lightgbm import LGBMClassifier

    X, new = (part.astype(dict.fromkeys(_text_columns(X), "category")) for part in (X, new))
    return np.asarray(LGBMClassifier(n_jobs=1, verbose=-1).fit(X, y).predict_proba(new))[:, 1]


if __name__ == "__main__":
    print(json.dumps(cross_validate(Path(sys.argv[2]), {"CatBoost": catboost, "LightGBM": lightgbm}[sys.argv[1]])))
