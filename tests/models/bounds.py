"""A program that fits every model on extreme values with each array index checked. It needs NUMBA_BOUNDSCHECK=1.

Compiling every kernel a second time would take a minute. Only the trees' kernels, which hold machine instructions, are
compiled. The others run as plain Python on a small table, where NumPy checks the indices.
"""

import numba
import numpy as np
import pytest

from engine.models.registry import MODEL_KEYS, model_spec
from engine.models.trees.nodes import sum_upwards
from tests.models.extremes import SIZES, TASKS, THREADS, wild_table

ROWS = 50
BRIEF = {
    "forest": {"n_estimators": 10},
    "prim": {"max_boxes": 2, "cv": 2},
    "hme": {"n_init": 1, "max_iter": 2, "depth": 1, "prune": False},
    "mlp": {"max_epochs": 1, "hidden_layer_sizes": (2,)},
    "boosting": {"rounds": 3, "min_samples_leaf": 3},
}


def main():
    numba.config.DISABLE_JIT = True  # A kernel is compiled or not by what this is when its module is imported.
    specs = {key: model_spec(key) for key in MODEL_KEYS}
    numba.config.DISABLE_JIT = False
    from engine.models.evidence import insert_in_order

    with pytest.raises(IndexError):
        sum_upwards(np.array([1]), np.zeros((3, 1))[:1])
    with pytest.raises(IndexError):
        insert_in_order(np.zeros(2, dtype=int)[:1], np.zeros(2)[:1], 1, 0, 1.0)
    for key, spec in specs.items():
        for task in TASKS:
            for seed in range(2 * len(SIZES) if key in ("tree", "forest") else 4):
                X, y, weight = wild_table(task, seed, ROWS)
                unit = SIZES[seed // 2] if task == "regression" and np.abs(y).max() < 10 else 1
                model = spec.estimator(task)(**BRIEF.get(key, {}), random_state=0)
                assert np.isfinite(model.fit(X, y * unit, weight).score_rows(X)).all()


if __name__ == "__main__":
    with THREADS.limit(limits=1), np.errstate(all="ignore"):
        main()
