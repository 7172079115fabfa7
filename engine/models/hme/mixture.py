"""A fitted hierarchical mixture of experts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...storable import storable
from ...types import Floats, Ints
from ..affine import weighted_sums
from ..design import Inputs
from ..standardised import respond


@storable("hme-topology")
@dataclass(frozen=True, eq=False)
class Topology:
    """Each node's parent, level by level from the root, whose parent is -1. Leaves are experts; the rest are gates."""

    parent: Ints

    def __post_init__(self) -> None:
        parent = self.parent
        ordered = len(parent) and (np.diff(parent) >= 0).all() and (parent < np.arange(len(parent))).all()
        if not ordered or parent[0] != -1 or (parent[1:] < 0).any():
            raise ValueError("The nodes do not form a tree.")

    @classmethod
    def balanced(cls, depth: int, branching: int) -> "Topology":
        nodes = sum(branching**level for level in range(depth + 1))
        return cls((np.arange(nodes) - 1) // branching)

    @classmethod
    def of(cls, children: Mapping[int, Sequence[int]]) -> tuple["Topology", Ints]:
        """The tree below node 0 of any numbering, and each node's old number."""
        order, parent = [0], [-1]
        for place, node in enumerate(order):
            order += children.get(node, ())
            parent += [place] * len(children.get(node, ()))
        return cls(np.array(parent)), np.array(order)

    @property
    def gates(self) -> Ints:
        return np.unique(self.parent[1:])

    @property
    def experts(self) -> Ints:
        return np.setdiff1d(np.arange(len(self.parent)), self.parent)

    @property
    def later_branches(self) -> Ints:
        """The nodes that are not their gate's first branch. Only these need weights: odds are against the first."""
        return np.flatnonzero(np.diff(self.parent) == 0) + 1

    def children(self, node: int) -> Ints:
        return np.flatnonzero(self.parent == node)


@storable("hme-mixture")
@dataclass(frozen=True, eq=False)
class Mixture:
    """Lines of weights on the inputs, each ending in its intercept.

    `branches` has a line per node, and a gate takes the softmax of its children's. `experts` has a line per
    expert, which gives log-odds or a standardised prediction. For the latter, `spreads` is each expert's noise.
    """

    topology: Topology
    branches: Floats
    experts: Floats
    spreads: Floats

    def reach(self, inputs: Inputs) -> Floats:
        """The share of each row that arrives at each node: nodes by rows."""
        reach = weighted_sums(inputs, self.branches).astype(float)
        reach[0] = 1
        for gate in self.topology.gates:
            children = self.topology.children(gate)
            odds = np.exp(reach[children] - reach[children].max(axis=0))
            # Python's sum adds line by line. numpy's changes its order when there is a single row.
            reach[children] = reach[gate] * odds / sum(odds)
        return reach

    def opinions(self, inputs: Inputs, classification: bool) -> Floats:
        """Each expert's probability or standardised prediction: experts by rows."""
        return respond(weighted_sums(inputs, self.experts), classification)

    def score(self, inputs: Inputs, classification: bool) -> Floats:
        """The mean of the experts' opinions, weighted by the gates."""
        blend = np.asarray(sum(self.reach(inputs)[self.topology.experts] * self.opinions(inputs, classification)))
        return np.minimum(blend, 1.0) if classification else blend


@storable("hme-search-log")
@dataclass(frozen=True, eq=False)
class SearchLog:
    """The penalised log-likelihood per row after each iteration.

    `starts` has a trace for each start. That of the `winner` runs on to the end, and its first `em_rounds` are EM's.
    `single` is the best that one expert reaches alone. On a large table all these are for a sample of the rows,
    and `finish` follows the winner on all of them.
    """

    starts: tuple[Floats, ...]
    winner: int
    em_rounds: int
    single: float
    finish: Floats = field(default_factory=lambda: np.zeros(0))
