"""MARS of degree 2 against earth."""

from functools import partial

import pandas as pd

from engine import MARSClassifier, MARSRegressor

from ..harness import HERE, Case, Peer
from ..tables import Maker, friedman, rare_events, weighted

EARTH, EARTH_21 = Peer("earth", "run_earth.R"), Peer("earth", "run_earth.R", {"terms": 21})


def spam(rows: int, seed: int) -> pd.DataFrame:
    table = pd.read_csv(HERE.parent / "sample_data" / "spam.csv").sample(rows, random_state=seed)
    return table.assign(y=(table["type"] == "spam").astype(int)).drop(columns="type")


def _regressor(seed: int) -> MARSRegressor:
    return MARSRegressor(max_terms=21, random_state=seed)


def _classifier(seed: int) -> MARSClassifier:
    return MARSClassifier(random_state=seed)


# Name, table and rows. With weights earth refits for every knot, so that table is small.
SHAPES: tuple[tuple[str, Maker, int], ...] = (
    ("5% positives, 30,000 x 20", rare_events, 30_000),
    ("wide, 3,000 x 200", partial(rare_events, numbers=200, rate=0.1), 3_000),
    ("mostly categorical, 5,000 x 11", partial(rare_events, numbers=5, categories=6), 5_000),
    ("0.1% positives, 50,000 x 10", partial(rare_events, numbers=10, rate=0.001), 50_000),
)

CASES = [
    Case("MARS, 21 terms, Friedman-1, 100,000 x 10", friedman, 100_000, _regressor, (EARTH_21,), target=10),
    Case("MARS, spam, 3,065 x 57", spam, 3_065, _classifier, (EARTH,), fixed_test_rows=1_536),
    Case("MARS, 21 terms, weighted, 600 x 10", weighted(friedman), 600, _regressor, (EARTH_21,)),
    *(Case(f"MARS, {name}", table, rows, _classifier, (EARTH,)) for name, table, rows in SHAPES),
]
