"""scikit-learn's forest with ranger's node sizes, or oneDAL's drop-in for it. Neither splits sets of levels."""

from importlib import import_module
from typing import Any

import numpy as np
from common import load, options, timed

train, y, weight, test = load()
is_binary = np.isin(y, (0, 1)).all()
ensemble = import_module(f"{options['package']}.ensemble")
forest = ensemble.RandomForestClassifier if is_binary else ensemble.RandomForestRegressor
for name in train.select_dtypes("category"):
    train[name], test[name] = train[name].cat.codes, test[name].cat.codes
X, X_test = train.to_numpy(dtype=float), test.to_numpy(dtype=float)


def fit_and_predict(rows: int) -> Any:
    model = forest(
        int(options["trees"]),
        max_features="sqrt",
        min_samples_split=11 if is_binary else 6,
        n_jobs=-1,
        random_state=int(options["seed"]),
    )
    model.fit(X[:rows], y[:rows], sample_weight=None if weight is None else weight[:rows])
    return model.predict_proba(X_test)[:, -1] if is_binary else model.predict(X_test)


fit_and_predict(100)
timed(lambda: fit_and_predict(len(X)))
