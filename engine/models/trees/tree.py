"""CART: one tree, grown large and pruned back."""

import math
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...data.splitter import Fold
from ...storable import storable
from ...types import Floats, Ints
from ..base import Classifier, Features, Model, Regressor
from ..rows import Sample, TrainingRows
from ..rules import DecisionRule
from ..schema import Schema
from .binning import Binning
from .grower import BinnedRows, Workspace, grow
from .nodes import SPARE_WORDS
from .pruning import PrunableTree, best_first, error_gains
from .settings import CRITERIA, NO_LIMIT, amount, standard_target
from .sizing import PruningCurve, losses_along
from .splits import Limits
from .structure import Tree
from .tree_settings import FOR_CLASSES, FOR_NUMBERS
from .workers import in_order

_USUAL_SMOOTHING = 20.0


class _Job(NamedTuple):
    """What the trees of all folds share. `target` is the real one, centred and divided by `scale`."""

    rows: TrainingRows
    binning: Binning
    bins: Ints
    stop: Ints
    target: Floats
    scale: float


class _Tree(Model):
    attributes: ClassVar = {
        "tree_": "The pruned tree, which gives the scores. `rules()` reads it out.",
        "grown_": "The tree before pruning.",
        "curve_": "The loss of each size of tree, on training and on held-out rows.",
        "ccp_alpha_": "The price of a leaf at which it was pruned.",
    }
    tree_: Tree
    grown_: PrunableTree
    criterion: str
    prune_by: str
    smoothing: float | None

    def __init__(
        self,
        *,
        ccp_alpha: float | None = None,
        cv_rule: str = "minimum",
        max_depth: int | None = None,
        min_samples_leaf: float | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_split: float = 2,
        min_impurity_decrease: float = 0.0,
        cv: int | None = 10,
        level_penalty: float = 1.0,
        n_jobs: int | None = -1,
        random_state: Any = None,
    ) -> None:
        self.ccp_alpha = ccp_alpha
        self.cv_rule = cv_rule
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_leaf_nodes = max_leaf_nodes
        self.min_samples_split = min_samples_split
        self.min_impurity_decrease = min_impurity_decrease
        self.cv = cv
        self.level_penalty = level_penalty
        self.n_jobs = n_jobs
        self.random_state = random_state

    def memory_needed(self, rows: int, schema: Schema) -> float:
        return rows * (10.0 * len(schema.features) + 400)

    def _fit(self, rows: TrainingRows) -> None:
        binning, (target, _, scale) = Binning.learn(rows, self.n_jobs), standard_target(rows)
        job = _Job(rows, binning, binning.apply(rows.X), np.zeros(1, dtype=np.uint8), target, scale)
        folds = [None, *(rows.splitter.folds(self.cv) if self.cv else ())]
        trees = in_order(lambda fold: self._grow(job, fold), folds, self.n_jobs, rows.monitor, job.stop)
        self.grown_, judged, leaves = next(trees)
        alphas, sizes = self.grown_.sequence()
        training = losses_along(self.grown_, alphas, self.prune_by, judged, leaves).loss
        # However strong its first split, a fold's tree is cut to its root where the whole tree is.
        matching = np.append(np.inf, alphas[1:])
        held_out = [losses_along(tree, matching, self.prune_by, held, leaves) for tree, held, leaves in trees]
        self.curve_ = PruningCurve(self.prune_by, alphas, sizes, training).validated(held_out)
        chosen = self.curve_.choose(self.cv_rule, _rare_rows(rows))
        self.ccp_alpha_ = chosen if self.ccp_alpha is None else float(self.ccp_alpha)
        self.tree_ = self.grown_.pruned(self.ccp_alpha_)

    def _scale_predictions(self, unit: float) -> None:
        self.grown_ = replace(self.grown_, tree=replace(self.grown_.tree, values=self.grown_.tree.values * unit))
        self.tree_ = self.grown_.pruned(self.ccp_alpha_)

    def score_encoded(self, X: Floats) -> Floats:
        return self.tree_.values[self.tree_.apply(X)]

    def apply(self, X: Features) -> Ints:
        """The leaf of each row, as its position among the nodes of `tree_`."""
        encoded = self.encode(X)
        return self.tree_.apply(encoded)

    def get_n_leaves(self) -> int:
        return len(self.tree_.leaves)

    def rules(self) -> list[DecisionRule]:
        """One rule for each leaf, highest score first. Every row meets exactly one."""
        return [
            DecisionRule(self.tree_.conditions(leaf), float(self.tree_.values[leaf]))
            for leaf in self.tree_.ranked_leaves
        ]

    def _grow(self, job: _Job, fold: Fold | None) -> tuple[PrunableTree, Sample, Ints]:
        """A fold's tree, with the held-out rows and their leaves. Without a fold, all rows are grown on and given."""
        fit, held = (job.rows.resampled(), None) if fold is None else job.rows.divide(fold)
        table, places = BinnedRows.of(fit, job.binning, job.bins, job.target)
        weight = table.weight[places]
        criterion, unit = CRITERIA[self.criterion]
        unit *= job.scale**2 / weight.sum()
        limits = self._limits(job.rows, criterion, unit)
        work = Workspace.create(table, limits, job.stop)
        copies = np.bincount(places, minlength=len(table.target)).astype(np.int32)
        nodes, words = grow(table, copies, limits, work)
        tree = Tree(job.binning, work.nodes[:nodes].copy(), work.sets[: words + SPARE_WORDS].copy(), np.zeros(nodes))
        gains = work.gains[:nodes] * unit
        if self.max_leaf_nodes is not None:
            tree, gains = best_first(tree, gains, self.max_leaf_nodes)
        leaves = tree.apply_binned(table.bins)
        mass, total = tree.totals(leaves[places], weight, weight * fit.y)
        tree = replace(tree, values=total / mass)
        gains = error_gains(tree, mass) if self.prune_by == "misclassification" else gains
        grown = PrunableTree.of(tree.smoothed(mass / weight.mean(), self._smoothing), gains)
        return (grown, fit, leaves[places]) if held is None else (grown, held, leaves[held.index])

    @property
    def _smoothing(self) -> float:
        if self.smoothing is not None:
            return float(self.smoothing)
        is_textbook = self.ccp_alpha == 0 or self.cv is None or self.prune_by != "roc_auc"
        return 0.0 if is_textbook else _USUAL_SMOOTHING

    def _limits(self, rows: TrainingRows, criterion: int, unit: float) -> Limits:
        size = len(rows.y)
        leaf = _suitable_leaf(rows) if self.min_samples_leaf is None else amount(self.min_samples_leaf, size)
        return Limits(
            criterion,
            rows.X.shape[1],
            int(self.max_depth or NO_LIMIT),
            float(amount(self.min_samples_split, size)),
            float(leaf),
            float(self.min_impurity_decrease / unit),
            float(self.level_penalty),
        )


def _suitable_leaf(rows: TrainingRows) -> int:
    """Ten rows, and more on a table so large that ten would only cost time, but never too many for the rare class."""
    size = len(rows.y)
    return max(min(max(10, math.isqrt(size) // 20), size // 15, _rare_rows(rows) // 2), 1)


def _rare_rows(rows: TrainingRows) -> int:
    return int(min(rows.y.sum(), len(rows.y) - rows.y.sum())) if rows.is_classification else len(rows.y)


@storable("tree-classifier")
class TreeClassifier(_Tree, Classifier):
    """A classification tree whose score is the positive share of a leaf, pulled a little towards those above it."""

    parameters = FOR_CLASSES

    def __init__(
        self,
        *,
        criterion: str = "entropy",
        ccp_alpha: float | None = None,
        cv_rule: str = "precision",
        prune_by: str = "roc_auc",
        smoothing: float | None = None,
        max_depth: int | None = None,
        min_samples_leaf: float | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_split: float = 2,
        min_impurity_decrease: float = 0.0,
        cv: int | None = 10,
        level_penalty: float = 1.0,
        n_jobs: int | None = -1,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            ccp_alpha=ccp_alpha,
            cv_rule=cv_rule,
            max_depth=max_depth,
            min_samples_leaf=min_samples_leaf,
            max_leaf_nodes=max_leaf_nodes,
            min_samples_split=min_samples_split,
            min_impurity_decrease=min_impurity_decrease,
            cv=cv,
            level_penalty=level_penalty,
            n_jobs=n_jobs,
            random_state=random_state,
        )
        self.criterion = criterion
        self.prune_by = prune_by
        self.smoothing = smoothing


@storable("tree-regressor")
class TreeRegressor(_Tree, Regressor):
    """A regression tree whose prediction is the mean of a leaf."""

    parameters = FOR_NUMBERS
    criterion, prune_by, smoothing = "squared_error", "squared_error", 0.0
