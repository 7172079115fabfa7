"""Where a fit starts: each expert's share of each row, from random splits or from a CART tree."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...types import Bools, Floats, Ints
from ..rows import Sample, TrainingRows
from ..trees import TreeClassifier, TreeRegressor
from .mixture import Mixture, Topology
from .residuals import Residuals

CUTS = (0.1, 0.3, 0.5, 0.7, 0.9, 0.97)
MOST_TESTS = 160
# The share of each row that a starting gate spreads evenly. A hard split would make the gate too sharp to move.
SOFTNESS = 0.2
RECOMBINED_ROOTS = 3


class Splits(NamedTuple):
    """Tests such as input > cut. `sides` is tests by rows, and `columns` names each test's input.

    Starts drawn evenly mostly miss the good optimum, and almost always do among many idle columns. So a test is
    drawn by how much one linear model's slopes would like to differ across it, by a score test.
    """

    sides: Floats
    columns: Ints

    @classmethod
    def promising(cls, residuals: Residuals) -> "Splits":
        inputs = residuals.inputs
        ordered = np.sort(inputs, axis=0)
        cuts = ordered[(np.array(CUTS) * len(inputs)).astype(int)]
        # A column that is mostly at its top, such as a common level, is cut just above its least value instead.
        cuts = np.where(cuts < ordered[-1], cuts, ordered[0])
        columns, cuts = np.unique([np.indices(cuts.shape)[1].ravel(), cuts.ravel()], axis=1)
        columns, cuts = columns.astype(int), cuts.astype(np.float32)

        def tests(chosen: Ints) -> "Splits":
            return cls((inputs.T[columns[chosen]] > cuts[chosen, None]).astype(np.float32), columns[chosen])

        pulls = residuals.pulls(np.ones(len(inputs), dtype=bool))
        batches = np.array_split(np.arange(len(cuts)), len(cuts) // MOST_TESTS + 1)
        promise = np.concatenate([tests(batch).promise(pulls) for batch in batches])
        return tests(np.argsort(-promise, kind="stable")[:MOST_TESTS])

    def promise(self, pulls: Floats) -> Floats:
        """For each test, the squared z-scores of its differences in slope, less what luck gives."""
        count = pulls.shape[1] // 2
        passing, total = (self.sides @ pulls).astype(float), pulls.sum(axis=0, dtype=float)
        share = passing[:, -1:] / max(total[-1], 1)
        own = (1 - 2 * share) * passing[:, count:-1] + share**2 * total[count:-1]
        # Half the variance is pooled, since one rare row on a side that expects none would otherwise look decisive.
        variance = (np.maximum(own, 0) + share * (1 - share) * total[count:-1]) / 2
        scores = (passing[:, :count] - share * total[:count]) ** 2 / (variance + 1e-6)
        # Rounded, so that the last bits of the matrix product do not change a draw.
        return (np.maximum(scores - 2, 0).sum(axis=1).round() + 0.1) * ((share > 0) & (share < 1))[:, 0]

    def draws(
        self, residuals: Residuals, topology: Topology, rng: np.random.Generator, root: int | None = None
    ) -> Iterator[Floats]:
        """Start after start. The first takes the most promising tests, under any `root`, and later ones draw them.

        The right root may show its worth only below another gate, so later starts favour a column that has not
        been the root yet, and that looked promising anywhere.
        """
        everyone = np.ones(self.sides.shape[1], dtype=bool)
        at_root = self.promise(residuals.pulls(everyone))
        novelty = np.ones(len(at_root))
        for attempt in itertools.count():
            arrives = np.tile(everyone, (len(topology.parent), 1))
            passes = arrives.copy()
            for gate in topology.gates:
                *earlier, last = children = topology.children(gate)
                # Each branch but the last takes the smaller side of a test, of the rows that are still left.
                for child in earlier:
                    left = arrives[gate] & passes[last]
                    promise = at_root * novelty if child == 1 else self.promise(residuals.pulls(left))
                    at_root, chances = np.maximum(at_root, promise), promise**3 + 1e-12
                    test = rng.choice(len(chances), p=chances / chances.sum()) if attempt else chances.argmax()
                    side = self.sides[root if child == 1 and root is not None else test] > 0
                    passes[child] = passes[last] & (side if 2 * (side & left).sum() < left.sum() else ~side)
                    passes[last] &= ~passes[child]
                    if child == 1:
                        novelty[self.columns == self.columns[test]] *= 0.4
                arrives[children] = arrives[gate] & passes[children]
            yield _soften(topology, passes)


def recombined(
    residuals: Residuals, rng: np.random.Generator, mixtures: list[Mixture]
) -> Iterator[tuple[Topology, Floats]]:
    """Starts whose tests are the gates of these mixtures, with each top gate of the first in turn at the root.

    A poor optimum has usually found true boundaries, slanted ones too, but has them at the wrong places in the tree.
    """
    topology = mixtures[0].topology
    lines = np.vstack([mixture.branches[mixture.topology.later_branches] for mixture in mixtures])[:MOST_TESTS]
    # Not a matrix product, whose rounding depends on its number of threads.
    sums = np.einsum("kj,ij->ki", lines[:, :-1].astype(np.float32), residuals.inputs) + lines[:, -1:]
    gates = Splits((sums > 0).astype(np.float32), np.arange(len(lines)))
    for root in (None, *range(1, min(len(topology.later_branches), RECOMBINED_ROOTS))):
        yield topology, next(gates.draws(residuals, topology, rng, root))


def cart_start(rows: TrainingRows, sample: Sample, leaves: int) -> tuple[Topology, Floats]:
    """The shape of the best tree of up to that many leaves, and its own division of the sample."""
    estimator = TreeClassifier if rows.is_classification else TreeRegressor
    cart = estimator(max_leaf_nodes=leaves, max_depth=8, min_samples_leaf=0.02, ccp_alpha=0.0, cv=None, n_jobs=1)
    cart._fit(rows)
    tree = cart.tree_
    topology, old = Topology.of({node: (left, left + 1) for node, left in enumerate(tree.child.tolist()) if left})
    passes = [tree.branch(node).holds(sample.X) if node else np.ones(len(sample.y), dtype=bool) for node in old]
    return topology, _soften(topology, np.array(passes))


def _soften(topology: Topology, passes: Bools) -> Floats:
    """Each expert's share of each row, given which rows each node takes from its parent."""
    reach = np.ones(passes.shape, dtype=np.float32)
    for gate in topology.gates:
        children = topology.children(gate)
        reach[children] = reach[gate] * ((1 - SOFTNESS) * passes[children] + SOFTNESS / len(children))
    return reach[topology.experts]
