"""The forest against oneDAL, scikit-learn and ranger, and the pruned tree against rpart."""

from functools import partial

from engine import ForestClassifier, ForestRegressor, TreeClassifier, TreeRegressor

from ..harness import Case, Peer
from ..tables import Maker, friedman, rare_events, weighted

TREES = 100
ONEDAL = Peer("oneDAL", "run_sklearn_forest.py", {"package": "sklearnex", "trees": TREES})
SKLEARN = Peer("scikit-learn", "run_sklearn_forest.py", {"package": "sklearn", "trees": TREES}, shares_python=True)
RANGER = Peer("ranger", "run_ranger.R", {"trees": TREES})
RPART = Peer("rpart", "run_rpart.R")

# Name, table and rows.
SHAPES: tuple[tuple[str, Maker, int], ...] = (
    ("100,000 x 20", rare_events, 100_000),
    ("weighted, 30,000 x 20", weighted(rare_events), 30_000),
    ("regression, 50,000 x 10", friedman, 50_000),
    ("wide, 5,000 x 500", partial(rare_events, numbers=500, rate=0.1), 5_000),
    ("mostly categorical, 50,000 x 20", partial(rare_events, numbers=5, categories=15), 50_000),
    ("0.1% positives, 100,000 x 20", partial(rare_events, rate=0.001), 100_000),
)


def _cases(name: str, table: Maker, rows: int) -> tuple[Case, Case]:
    forest, tree = (ForestRegressor, TreeRegressor) if table is friedman else (ForestClassifier, TreeClassifier)
    peers = (ONEDAL, SKLEARN, RANGER) if table is rare_events else (ONEDAL,)
    return (
        Case(f"Forest, {name}", table, rows, lambda seed: forest(TREES, random_state=seed), peers),
        Case(f"Tree, {name}", table, rows, lambda seed: tree(random_state=seed), (RPART,), target=10),
    )


CASES = sorted((case for shape in SHAPES for case in _cases(*shape)), key=lambda case: case.name.split(",")[0])
