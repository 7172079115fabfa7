"""Where a fit starts: each expert's share of each row, from random splits or from a CART tree."""

from typing import NamedTuple

import numpy as np

from ...types import Bools, Floats, Ints
from ..rows import Sample, TrainingRows
from ..trees import TreeClassifier, TreeRegressor
from .mixture import Topology

CUTS = (0.1, 0.3, 0.5, 0.7, 0.9, 0.97)
MOST_PARTNERS = 64
# The share of each row that a starting gate spreads evenly. A hard split would make the gate too sharp to move.
SOFTNESS = 0.2


class Splits(NamedTuple):
    """Tests of the form inputs[:, column] > cut, and the chance of drawing each."""

    inputs: Floats
    columns: Ints
    cuts: Floats
    chances: Floats

    @classmethod
    def promising(cls, inputs: Floats, residuals: Floats, importance: Floats) -> "Splits":
        """Favour the splits across which one linear model's slopes would like to differ, by a score test.

        Starts drawn evenly mostly miss the good optimum, and almost always do among many idle columns.
        """
        partners = inputs[:, np.argsort(-importance, kind="stable")[:MOST_PARTNERS]]
        pulls = np.column_stack([partners, np.ones(len(inputs))]) * residuals[:, None]
        pulls = (pulls / (np.abs(pulls).max(axis=0) + 1e-30)).astype(np.float32)
        squares = pulls**2
        ordered = np.sort(inputs, axis=0)
        cuts = np.vstack([ordered[:1], ordered[(np.array(CUTS) * len(inputs)).astype(int)]])
        scores = np.zeros(cuts.shape)
        for line, cut in enumerate(cuts):
            useful = (cut < ordered[-1]) & (cut > cuts[line - 1] if line else cut == cuts[1])
            sides = (inputs[:, useful] > cut[useful]).astype(np.float32)
            sides -= sides.mean(axis=0)
            spread = sides**2
            # Half the variance is pooled, since a side with no rare rows would otherwise look certain.
            variance = (spread.T @ squares + np.outer(spread.mean(axis=0), squares.sum(axis=0))) / 2
            scores[line, useful] = np.maximum((sides.T @ pulls) ** 2 / (variance + 1e-12) - 2, 0).sum(axis=1) + 1e-3
        # Rounded, so that the last bits of a matrix product cannot change a draw.
        chances = scores.ravel().astype(np.float32).round(3).astype(float) ** 2 + 1e-12
        return cls(inputs, np.tile(np.arange(inputs.shape[1]), len(cuts)), cuts.ravel(), chances / chances.sum())

    def draw(self, topology: Topology, rng: np.random.Generator) -> Floats:
        """Each later branch takes the rows that pass a test of its own, and the first keeps the rest."""
        later, chances, tests = topology.later_branches, self.chances.copy(), []
        for _ in later:
            tests.append(rng.choice(len(chances), p=chances / chances.sum()))
            # Other columns deserve a turn before the same one is cut again.
            chances[self.columns == self.columns[tests[-1]]] *= 0.1
            chances[tests[-1]] *= 1e-3
            chances += 1e-300
        passes = np.zeros((len(topology.parent), len(self.inputs)), dtype=bool)
        passes[later] = (self.inputs[:, self.columns[tests]] > self.cuts[tests]).T
        for gate in topology.gates:
            first, *others = topology.children(gate)
            # Narrow tests go first, or a wider one on the same column would leave them nothing.
            left = np.ones(len(self.inputs), dtype=bool)
            for child in sorted(others, key=lambda child: passes[child].sum()):
                passes[child] &= left
                left &= ~passes[child]
            passes[first] = left
        return _soften(topology, passes)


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
