"""Generated tables of the shapes that users bring. The target is always the column `y`."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.datasets import make_friedman1

Maker = Callable[[int, int], pd.DataFrame]


def rare_events(
    rows: int, seed: int, *, numbers: int = 20, categories: int = 0, rate: float = 0.05, gaps: float = 0.0
) -> pd.DataFrame:
    """A 0/1 target driven by a few columns through a line, a hinge and an interaction; the rest are noise."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, max(numbers, 5)))
    signal = x[:, 0] + 1.2 * np.maximum(x[:, 1] - 0.3, 0) + 0.9 * x[:, 2] * x[:, 3] - 0.6 * np.abs(x[:, 4])
    x[:, 0] = np.exp(x[:, 0] / 2)
    columns: dict[str, Any] = {f"x{j}": x[:, j].round(4) for j in range(numbers)}
    for j in range(categories):
        levels = (3, 8, 20, 50)[j % 4]
        codes = (levels * rng.random(rows) ** 2).astype(int)
        signal += rng.normal(scale=0.6 if j < 4 else 0.0, size=levels)[codes]
        columns[f"c{j}"] = pd.Categorical.from_codes(codes, [f"level {code}" for code in range(levels)])
    shift = brentq(lambda shift: expit(signal + shift).mean() - rate, -40, 40, xtol=1e-3)
    frame = pd.DataFrame(columns)
    for name in frame.columns[::3] if gaps else ():
        frame[name] = frame[name].mask(rng.random(rows) < gaps)
    return frame.assign(y=(rng.random(rows) < expit(signal + shift)).astype(int))


def friedman(rows: int, seed: int, *, columns: int = 10) -> pd.DataFrame:
    """Friedman's first regression problem, with unit noise."""
    x, y = make_friedman1(rows, columns, noise=1.0, random_state=seed)
    return pd.DataFrame(x.round(6), columns=[f"x{j}" for j in range(columns)]).assign(y=y)


def weighted(make: Maker) -> Maker:
    """The same table with a column `weight` of real-valued row weights."""
    return lambda rows, seed: make(rows, seed).assign(weight=np.random.default_rng([seed, 1]).gamma(4, 0.25, rows))
