"""The network against Keras' own `fit` at its quickest and scikit-learn's: 64 and 32 units, ten epochs of 128 rows.

Both Keras contenders first train a network of another shape, so each pays for its compilation inside the race.
"""

from functools import partial

import numpy as np

from engine import MLPClassifier, MLPRegressor

from ..harness import Case, Peer
from ..tables import Maker, friedman, rare_events, weighted

EPOCHS, BATCH = 10, 128
PEERS = tuple(
    Peer(name, "run_networks.py", {"library": library, "epochs": EPOCHS, "batch": BATCH}, shares_python=True)
    for name, library in (("Keras fit", "keras"), ("scikit-learn", "sklearn"))
)

# Name, table and rows.
SHAPES: tuple[tuple[str, Maker, int], ...] = (
    ("50,000 x 20", rare_events, 50_000),
    ("weighted, 50,000 x 20", weighted(rare_events), 50_000),
    ("regression, 50,000 x 10", friedman, 50_000),
    ("wide, 10,000 x 500", partial(rare_events, numbers=500, rate=0.1), 10_000),
    ("mostly categorical, 50,000 x 20", partial(rare_events, numbers=5, categories=15, gaps=0.05), 50_000),
    ("0.1% positives, 100,000 x 20", partial(rare_events, rate=0.001), 100_000),
)


def _warm_up() -> None:
    X = np.random.default_rng(0).normal(size=(200, 3))
    MLPClassifier((3,), max_epochs=1).fit(X, X[:, 0] > 0).predict(X)


def _case(name: str, table: Maker, rows: int) -> Case:
    network = MLPRegressor if table is friedman else MLPClassifier
    ours = partial(network, (64, 32), max_epochs=EPOCHS, batch_size=BATCH, early_stopping=False)
    return Case(f"MLP, {name}", table, rows, lambda seed: ours(random_state=seed), PEERS, warm_up=_warm_up)


CASES = [_case(*shape) for shape in SHAPES]
