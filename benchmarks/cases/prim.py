"""One PRIM box without cross-validation, against ema_workbench and the prim package. Neither takes weights."""

from functools import partial

from engine import PRIMClassifier, PRIMRegressor

from ..harness import Case, Peer
from ..tables import Maker, friedman, rare_events

EMA = Peer("ema_workbench", "run_prim.py", {"module": "ema_workbench.analysis.prim"})
PRIM = Peer("prim", "run_prim.py", {"module": "prim"})

# Name, table and rows.
SHAPES: tuple[tuple[str, Maker, int], ...] = (
    ("100,000 x 10", partial(rare_events, numbers=10), 100_000),
    ("regression, 50,000 x 10", friedman, 50_000),
    ("wide, 5,000 x 100", partial(rare_events, numbers=100, rate=0.1), 5_000),
    ("mostly categorical, 10,000 x 11", partial(rare_events, numbers=5, categories=6), 10_000),
    ("0.1% positives, 100,000 x 10", partial(rare_events, numbers=10, rate=0.001), 100_000),
)


def _case(name: str, table: Maker, rows: int) -> Case:
    estimator = PRIMRegressor if table is friedman else PRIMClassifier

    def ours(seed: int) -> PRIMClassifier | PRIMRegressor:
        return estimator(max_boxes=1, min_support=0.05, cv=None, random_state=seed)

    peers = (EMA, PRIM) if name == SHAPES[0][0] else (EMA,)
    return Case(f"PRIM, {name}", table, rows, ours, peers, target=5, against=EMA.name)


CASES = [_case(*shape) for shape in SHAPES]
