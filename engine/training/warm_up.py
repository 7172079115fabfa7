"""Loads and compiles models ahead of need, while the user is still choosing."""

import threading
from functools import cache

import numpy as np
import pandas as pd

from ..models.registry import model_spec


@cache
def warm_up_soon(*keys: str) -> None:
    """Start once per process for these models, and return at once."""
    threading.Thread(target=warm_up, args=keys, daemon=True).start()


def warm_up(*keys: str) -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"number": rng.normal(size=80), "category": rng.choice(["a", "b", "c"], size=80)})
    for spec in map(model_spec, keys):
        if spec.warm_up is not None:
            spec.warm_up()
        else:
            spec.classifier().fit(frame, frame["number"] > 0.5).score_rows(frame)
