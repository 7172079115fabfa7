"""One box by ema_workbench or by the prim package, peeled down to 5% of the rows and then pasted."""

import warnings
from importlib import import_module
from typing import Any

import numpy as np
from common import load, options, timed

warnings.simplefilter("ignore")
prim = import_module(options["module"])
X, target, _, test = load()
# ema_workbench takes only a target between 0 and 1.
y = (target - target.min()) / np.ptp(target)
is_binary = set(np.unique(y)) <= {0, 1}


def fit_and_predict() -> Any:
    # Either package discards a box whose mean is under its threshold.
    settings = {"threshold": y.mean(), "peel_alpha": 0.05, "mass_min": 0.05}
    if options["module"] == "prim":
        box = prim.Prim(X, y, threshold_type=">", **{**settings, "threshold": 0.5}).find_box()
        limits = box._box_lims[-1]
    else:
        box = prim.Prim(X, y, mode=prim.sdutil.RuleInductionType("binary" if is_binary else "regression"), **settings)
        box = box.find_box()
        limits = box.box_lims[-1]
    inside = np.ones(len(test), dtype=bool)
    for name, column in test.items():
        low, high = limits[name][0], limits[name][1]
        inside &= (column.isin(low) if column.dtype == "category" else column.between(low, high)).to_numpy()
    return np.where(inside, target[box.yi].mean(), np.delete(target, box.yi).mean())


timed(fit_and_predict)
