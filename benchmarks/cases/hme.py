"""Four experts: ours with its five starts, against one start of flexmix, which alone takes over a minute."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from engine import HMEClassifier, HMERegressor

from ..harness import Case, Peer
from ..tables import Maker, friedman, rare_events

FLEXMIX = Peer("flexmix", "run_flexmix.R", {"experts": 4, "starts": 1})


def regimes(rows: int, seed: int) -> pd.DataFrame:
    """Ten columns, and a logistic model of its own in each quadrant of the first two."""
    rng = np.random.default_rng(seed)
    slopes, x = rng.normal(scale=0.7, size=(4, 10)), rng.normal(size=(rows, 10)).round(4)
    regime = (x[:, :2] + rng.logistic(scale=0.2, size=(rows, 2)) > 0) @ [1, 2]
    chance = expit((x * slopes[regime]).sum(axis=1) - 3)
    return pd.DataFrame(x).add_prefix("x").assign(y=(rng.random(rows) < chance).astype(int))


# Name, table and rows. flexmix's time sets the sizes.
SHAPES: tuple[tuple[str, Maker, int], ...] = (
    ("10,000 x 10", regimes, 10_000),
    ("regression, 1,000 x 10", friedman, 1_000),
    ("wide, 1,000 x 40", partial(rare_events, numbers=40, rate=0.1), 1_000),
    ("categories, 1,500 x 8", partial(rare_events, numbers=5, categories=3, rate=0.1), 1_500),
    ("1% positives, 3,000 x 10", partial(rare_events, numbers=10, rate=0.01), 3_000),
)


def _case(name: str, table: Maker, rows: int) -> Case:
    mixture = HMERegressor if table is friedman else HMEClassifier
    return Case(f"HME, {name}", table, rows, lambda seed: mixture(random_state=seed), (FLEXMIX,), target=30)


def _flat(seed: int) -> HMERegressor:
    """flexmix's own model: one gate over four experts."""
    return HMERegressor(depth=1, branching=4, random_state=seed)


CASES = [
    *(_case(*shape) for shape in SHAPES),
    Case("HME, regression, one gate, 1,000 x 10", friedman, 1_000, _flat, (FLEXMIX,), target=30),
]
