"""Random forests, whose trees end where the evidence does. With Gini splits, the defaults are those of R's ranger."""

import math
import threading
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from joblib import effective_n_jobs

from ...storable import storable
from ...types import Floats, Ints
from ..base import Classifier, Model, Regressor
from ..parameters import Choice, Flag, Number, Parameter
from ..rows import TrainingRows
from ..schema import Schema
from .binning import Binning
from .draws import Draw
from .ensemble import Ensemble, TreeBatch, grow_batch
from .grower import BinnedRows, Workspace
from .nodes import set_words
from .out_of_bag import OutOfBag
from .settings import CRITERIA, CRITERION, DEPTH, LEAF, LEVEL_PENALTY, NO_LIMIT, SPLIT, amount, standard_target
from .splits import Limits
from .workers import in_order

# Past this many rows the default node grows with the table, so that the forest's memory does not.
_LARGE_TABLE = 100_000
_ROWS_PER_NODE_ROW = 20_000
_USUAL_EVIDENCE = 2.0
# A node with this many rare rows is split anyway: its columns may matter only together, or just not have been drawn.
_SURE_RARE = 25.0

_SHARED: tuple[Parameter, ...] = (
    Number("n_estimators", "Trees", "More trees give steadier scores and never overfit.", 1, 100_000, whole=True),
    Number(
        "max_features",
        "Columns tried per split",
        "Drawn afresh at each node (mtry). Fewer make the trees more unlike one another; all of them is bagging.",
        low=1,
        high=100_000,
        whole=True,
        or_share=True,
        named={"sqrt": "Square root of the columns", "log2": "Log2 of the columns", None: "All (bagging)"},
        typical=3,
        search=(1, 20),
        log=True,
    ),
    replace(
        SPLIT,
        help="A node with fewer rows becomes a leaf; this is ranger's min.node.size plus one. The usual value is 11 "
        "for averaged shares, 2 for votes and 6 for numbers, and more on tables of over 100,000 rows.",
        named={None: "The usual"},
        typical=11,
    ),
    LEAF,
    Flag("bootstrap", "Draw with replacement", "Whether a tree may draw the same row more than once."),
    Number(
        "max_samples",
        "Share of rows per tree",
        "The sample fraction. The usual is 1 with replacement and 0.632 without.",
        low=0.0001,
        high=1,
        or_count=True,
        named={None: "The usual"},
        typical=0.632,
    ),
    replace(DEPTH, advanced=True, typical=12),
    LEVEL_PENALTY,
)
_VOTING = Choice(
    "voting",
    "Score",
    "A probability forest averages its leaves' positive shares. A classification forest counts its trees' votes.",
    {"probability": "Average of leaf shares", "majority": "Share of votes"},
)
_BALANCED = Flag(
    "balanced",
    "Balanced draw",
    "Each tree draws as many rows from the common class as from the rare one.",
    search=(False, True),
)
_CRITERION = replace(
    CRITERION,
    help=f"{CRITERION.help} It also ends a branch where the evidence ends. Gini grows ranger's full trees.",
)
_EVIDENCE = Number(
    "min_evidence",
    "Evidence a split needs",
    "A node with under 25 rare rows becomes a leaf unless a split raises the log-likelihood by this much, so leaves "
    "stay large where the classes differ only by noise. The usual is 2 for averaged shares, and 0 for votes.",
    low=0,
    high=1000,
    named={None: "The usual"},
    typical=2,
    search=(0.5, 8),
    log=True,
    advanced=True,
    only_if=("criterion", ("entropy",)),
)


class _Forest(Model):
    attributes: ClassVar = {
        "trees_": "All the trees. `trees_.tree(position)` gives one.",
        "feature_importances_": "Each column's share of the gain from all splits. It favours columns with many "
        "different values.",
        "out_of_bag_": "ROC AUC or R² by number of trees, on rows that they did not draw. It is marked "
        "`optimistic` where rows are grouped, ordered in time or synthesised.",
    }
    trees_: Ensemble
    criterion: str
    voting: str
    balanced: bool
    min_evidence: float | None

    def __init__(
        self,
        n_estimators: int = 500,
        *,
        max_features: float | str | None = "sqrt",
        min_samples_split: float | None = None,
        min_samples_leaf: float = 1,
        bootstrap: bool = True,
        max_samples: float | None = None,
        max_depth: int | None = None,
        level_penalty: float = 1.0,
        n_jobs: int | None = -1,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.max_depth = max_depth
        self.level_penalty = level_penalty
        self.n_jobs = n_jobs
        self.random_state = random_state

    @property
    def shifts_base_rate(self) -> bool:
        return bool(self.balanced) or self.voting == "majority"

    def memory_needed(self, rows: int, schema: Schema) -> float:
        drawn = self._drawn(rows)
        leaf = max(self._least_split(rows) / 2, 1.5 * amount(self.min_samples_leaf, rows), 1.6)
        leaves = min(drawn / leaf, rows, 2.0 ** min(self.max_depth or 40, 40))
        words = np.mean([set_words(len(feature.levels)) if feature.levels else 0 for feature in schema.features])
        # The trees exist twice while they are joined. A rare class leaves most nodes pure long before the limit.
        trees = 2 * self.n_estimators * leaves * (16 + 4 * words) * (0.5 if isinstance(self, Classifier) else 1)
        return float(trees + rows * (10 * len(schema.features) + 150 * effective_n_jobs(self.n_jobs)))

    def _fit(self, rows: TrainingRows) -> None:
        binning, sample = Binning.learn(rows, self.n_jobs), rows.resampled()
        target, centre, scale = standard_target(rows)
        table, places = BinnedRows.of(sample, binning, binning.apply(rows.X), target)
        draw = self._draw(places, sample.y, table.weight)
        if self.bootstrap:
            # As in ranger and scikit-learn, weights act through the draw, and must not count a second time.
            table = table._replace(weight=np.ones(len(table.target)))
        limits = self._limits(len(places), rows.X.shape[1], float(table.weight[places].mean()))
        out_of_bag, stop, mine = OutOfBag(rows, target), np.zeros(1, dtype=np.uint8), threading.local()

        def run(seeds: Ints) -> TreeBatch:
            if not hasattr(mine, "work"):
                mine.work = Workspace.create(table, limits, stop)
            return grow_batch(table, draw, limits, mine.work, seeds, self.voting == "majority", out_of_bag.watched)

        seeds = np.random.default_rng(rows.seed).integers(2**64, size=self.n_estimators, dtype=np.uint64)
        batches, trees = [], 0
        for batch in in_order(run, _batched(seeds, len(table.target)), self.n_jobs, rows.monitor, stop):
            trees += len(batch.sizes)
            out_of_bag.add(batch.out_of_bag, trees, trees == len(seeds))
            batches.append(batch[:4])
        nodes, sets, sizes, gains = zip(*batches, strict=True)
        starts = np.cumsum(np.concatenate([[(0, 0)], *sizes]), axis=0)
        self.trees_ = Ensemble(binning, np.concatenate(nodes), np.concatenate(sets), starts, centre, scale)
        self.feature_importances_ = np.sum(gains, axis=0) / (np.sum(gains) or 1.0)
        dependent = rows.splitter.groups is not None or rows.splitter.times is not None
        self.out_of_bag_ = out_of_bag.curve(optimistic=dependent or sample.synthetic is not None)

    def _scale_predictions(self, unit: float) -> None:
        self.trees_ = replace(self.trees_, centre=self.trees_.centre * unit, scale=self.trees_.scale * unit)

    def score_encoded(self, X: Floats) -> Floats:
        return self.trees_.score(X, effective_n_jobs(self.n_jobs))

    def _draw(self, places: Ints, y: Floats, weight: Floats) -> Draw:
        strata = [places[y == 0], places[y == 1]] if self.balanced else [places]
        size = max(self._drawn(len(strata) * min(map(len, strata))) // len(strata), 1)
        return Draw.of(strata, size, bool(self.bootstrap), weight)

    def _drawn(self, rows: int) -> int:
        usual = 1.0 if self.bootstrap else 0.632
        return min(amount(usual if self.max_samples is None else self.max_samples, rows), rows)

    def _least_split(self, rows: int) -> int:
        if self.min_samples_split is not None:
            return amount(self.min_samples_split, rows)
        node = {"probability": 10, "majority": 1, "mean": 5}[self.voting]
        return 1 + (max(node, rows // _ROWS_PER_NODE_ROW) if rows > _LARGE_TABLE and not self.balanced else node)

    def _least_evidence(self) -> float:
        if self.criterion != "entropy":
            return 0.0
        # A leaf that stopped while the rare class was still its minority would vote against it.
        usual = _USUAL_EVIDENCE if self.voting == "probability" else 0.0
        return usual if self.min_evidence is None else float(self.min_evidence)

    def _limits(self, rows: int, columns: int, row_weight: float) -> Limits:
        if isinstance(self.max_features, str | None):
            tried = {"sqrt": math.isqrt(columns), "log2": int(math.log2(columns)), None: columns}[self.max_features]
        else:
            tried = amount(self.max_features, columns)
        return Limits(
            CRITERIA[self.criterion][0],
            min(max(tried, 1), columns),
            int(self.max_depth or NO_LIMIT),
            float(self._least_split(rows)),
            float(amount(self.min_samples_leaf, rows)),
            self._least_evidence() * row_weight,
            float(self.level_penalty),
            _SURE_RARE * row_weight,
        )


def _batched(seeds: Ints, rows: int) -> list[Ints]:
    """Single trees at first, for the out-of-bag curve, then as many as a small table makes worthwhile."""
    most, ends = min(max(500_000 // rows, 1), 25), [1]
    while ends[-1] < len(seeds):
        ends.append(ends[-1] + min(max(ends[-1] // 3, 1), most))
    return np.split(seeds, ends[:-1])


@storable("forest-classifier")
class ForestClassifier(_Forest, Classifier):
    """A probability forest, or a classification forest whose score is its share of votes."""

    parameters = (*_SHARED[:2], _CRITERION, *_SHARED[2:4], _VOTING, _BALANCED, *_SHARED[4:], _EVIDENCE)

    def __init__(
        self,
        n_estimators: int = 500,
        *,
        criterion: str = "entropy",
        min_evidence: float | None = None,
        voting: str = "probability",
        balanced: bool = False,
        max_features: float | str | None = "sqrt",
        min_samples_split: float | None = None,
        min_samples_leaf: float = 1,
        bootstrap: bool = True,
        max_samples: float | None = None,
        max_depth: int | None = None,
        level_penalty: float = 1.0,
        n_jobs: int | None = -1,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_estimators=n_estimators,
            max_features=max_features,
            min_samples_split=min_samples_split,
            min_samples_leaf=min_samples_leaf,
            bootstrap=bootstrap,
            max_samples=max_samples,
            max_depth=max_depth,
            level_penalty=level_penalty,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.criterion = criterion
        self.min_evidence = min_evidence
        self.voting = voting
        self.balanced = balanced


@storable("forest-regressor")
class ForestRegressor(_Forest, Regressor):
    """A regression forest: the mean of its trees' leaf means."""

    parameters = _SHARED
    criterion, voting, balanced, min_evidence = "squared_error", "mean", False, None
