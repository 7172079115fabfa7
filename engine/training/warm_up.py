"""Loads and compiles models ahead of need, so that the wait is short and never counts as fitting time."""

import threading
from collections import defaultdict
from functools import cache

import numpy as np
import pandas as pd

from ..models.registry import model_spec
from .background import Activity
from .sampling import Sampling

_turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def warm_up(*keys: str) -> None:
    """Return once these models are ready. Each is prepared once in a process, whoever asks first."""
    for key in keys:
        with _turns[key]:
            _prepare(key)


@cache
def warm_up_soon(*keys: str) -> None:
    Activity(lambda _: warm_up(*keys))


def warm_up_samplers() -> None:
    model_spec("logistic").classifier().fit(*_tiny_table(), sampler=Sampling("smoteenn"))


@cache
def _prepare(key: str) -> None:
    spec = model_spec(key)
    if spec.warm_up is not None:
        spec.warm_up()
        return
    X, y = _tiny_table()
    spec.classifier(random_state=0).fit(X, y).score_rows(X)


def _tiny_table() -> tuple[pd.DataFrame, pd.Series]:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"number": rng.normal(size=80), "category": rng.choice(["a", "b", "c"], size=80)})
    return frame, frame["number"] > 0.5
