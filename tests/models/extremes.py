"""Fits on targets, columns and weights of every size."""

import warnings

import numpy as np
from sklearn.metrics import r2_score, roc_auc_score
from threadpoolctl import ThreadpoolController

from engine.models.registry import model_spec
from tests.tables import QUICK

ROWS = 300
LARGEST = np.finfo(float).max
SIZES = (1e-310, 1e-170, 1e-40, 1e-14, 1e-6, 1e14, 1e40, 1e200, 1e299)
TASKS = ("classification", "regression")
THREADS = ThreadpoolController()


def table(task, rng, rows=ROWS):
    """The target follows the first two columns. The last has gaps."""
    X = rng.normal(size=(rows, 3))
    X[::7, 2] = np.nan
    signal = 2 * X[:, 0] + np.abs(X[:, 1]) + rng.normal(scale=0.2, size=rows)
    return X, signal if task == "regression" else (signal > np.quantile(signal, 0.8)).astype(float)


def fitted_scores(key, task, X, y, weight=None):
    model = model_spec(key).estimator(task)(**QUICK.get(key, {}), random_state=0)
    with THREADS.limit(limits=1), warnings.catch_warnings(action="error", category=RuntimeWarning):
        return model.fit(X, y, weight).score_rows(X)


def check_units_do_not_matter(key, task):
    """Each size once for the target, for each column and for the weights, in seeded combinations."""
    rng = np.random.default_rng(0)
    (X, y), weight = table(task, rng), rng.uniform(0.5, 1.5, ROWS)
    merit = r2_score if task == "regression" else roc_auc_score
    usual = merit(y, fitted_scores(key, task, X, y, weight))
    assert usual > 0.75
    for target, weights, *columns in zip(*(rng.permutation(SIZES) for _ in range(5)), strict=True):
        unit = target if task == "regression" else 1.0
        found = merit(y, fitted_scores(key, task, X * columns, y * unit, weight * weights) / unit)
        assert abs(found - usual) < 0.04, (found, usual, target, weights, columns)


def wild_table(task, seed, rows=ROWS):
    """A few cells, targets and weights are out of all proportion to the rest."""
    rng = np.random.default_rng(seed)
    (X, y), weight = table(task, rng, rows), np.ones(rows)
    X.flat[rng.choice(X.size, 4)] = rng.choice([LARGEST, -LARGEST, *SIZES], 4)
    if seed % 2:
        weight[rng.choice(rows, 4)] = rng.choice([LARGEST, *SIZES], 4)
    if task == "regression" and seed % 4 > 1:
        y[rng.choice(rows, 2)] = rng.choice(SIZES[-4:], 2) * rng.choice([-1, 1], 2)
    return X, y, weight
