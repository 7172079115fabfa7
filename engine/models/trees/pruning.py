"""Weakest-link cost-complexity pruning."""

import heapq
from dataclasses import dataclass

import numpy as np

from ...compiled import kernel
from ...storable import storable
from ...types import Bools, Floats, Ints
from ...wording import short_decimal_between
from .structure import Tree

_EVERY_SIZE_UP_TO = 40
_LARGER_SIZES = 40


@storable("prunable-tree")
@dataclass(frozen=True, eq=False)
class PrunableTree:
    """A grown tree. A split stays while the price of a leaf is below its `strength`, which is 0 in leaves."""

    tree: Tree
    strength: Floats

    def __post_init__(self) -> None:
        if self.strength.shape != self.tree.nodes.shape:
            raise ValueError("A tree needs one strength for each node.")

    @classmethod
    def of(cls, tree: Tree, gains: Floats) -> "PrunableTree":
        strength = np.zeros(len(gains))
        _weakest_links(tree.child, gains, strength, np.empty(len(gains), dtype=np.int64))
        # Links that differ by rounding alone are cut together.
        fraction, exponent = np.frexp(strength)
        return cls(tree, np.ldexp(fraction.round(9), exponent))

    def pruned(self, alpha: float) -> Tree:
        """The smallest subtree with the least impurity plus `alpha` for each leaf. At 0, the whole tree."""
        return self.tree.keeping(self.strength > alpha) if alpha > 0 else self.tree

    def sequence(self) -> tuple[Floats, Ints]:
        """An alpha in the middle of each subtree's range, and its leaves, from the root up. Large sizes are thinned."""
        links, splits = np.unique(self.strength[self.strength > 0], return_counts=True)
        if len(links) == 0:
            return np.ones(1), np.ones(1, dtype=int)
        bounds = np.concatenate([4 * links[-1:], links[::-1], links[:1] / 4])
        leaves = np.cumsum(np.append(1, splits[::-1]))
        wanted = np.append(np.arange(_EVERY_SIZE_UP_TO), np.geomspace(_EVERY_SIZE_UP_TO, leaves[-1], _LARGER_SIZES))
        kept = np.unique(np.searchsorted(leaves, wanted).clip(max=len(links)))
        # Near the geometric mean, and short, since the user sees it as a setting after picking a size.
        low, ratio = bounds[kept + 1], bounds[kept] / bounds[kept + 1]
        return np.array(list(map(short_decimal_between, low * ratio**0.45, low * ratio**0.55))), leaves[kept]

    def along(self, alphas: Floats, amount: Floats) -> Floats:
        """`amount`, given for each node, summed over the leaves of the subtree at each of the falling `alphas`."""
        child = self.tree.child
        splits = np.flatnonzero(child)
        change = amount[child[splits]] + amount[child[splits] + 1] - amount[splits]
        appears = np.searchsorted(-alphas, -self.strength[splits], side="right")
        return amount[0] + np.cumsum(np.bincount(appears, change, len(alphas) + 1))[:-1]

    def leaves_along(self, alphas: Floats, nodes: Ints) -> Bools:
        """Whether each of `nodes` is a leaf of the subtree, with a row for each alpha."""
        exists = (self.strength[self.tree.parent[nodes]] > alphas[:, None]) | (nodes == 0)
        return exists & (self.strength[nodes] <= alphas[:, None])


def error_gains(tree: Tree, weight: Floats) -> Floats:
    """The fall in the share of rows misclassified at each split, given each node's weight."""
    errors = np.minimum(tree.values, 1 - tree.values) * weight / weight[0]
    gains = errors - np.bincount(tree.parent[1:], errors[1:], len(errors))
    return np.where((tree.child > 0) & (gains > 1e-12), gains, 0.0)


def best_first(tree: Tree, gains: Floats, leaves: int) -> tuple[Tree, Floats]:
    """The subtree that a grower would reach by always taking the best split on offer, and its gains."""
    splits, offers = np.zeros(len(gains), dtype=bool), [(0.0, 0)] if tree.child[0] else []
    while offers and leaves > 1:
        node = heapq.heappop(offers)[1]
        splits[node], leaves = True, leaves - 1
        for child in (tree.child[node], tree.child[node] + 1):
            if tree.child[child]:
                heapq.heappush(offers, (-gains[child], child))
    return tree.keeping(splits), (gains * splits)[tree.reached(splits)]


@kernel(_nrt=False)
def _weakest_links(child: Ints, gains: Floats, strength: Floats, stack: Ints) -> None:
    """A split's strength is the best mean gain of any subtree that starts with it, capped by its parent's.

    That subtree holds just the descendants that are stronger than its mean, so the mean is raised until it
    settles (Dinkelbach's method). This gives the alphas of Breiman's sequence without building the sequence.
    """
    for node in range(len(child) - 1, -1, -1):
        mean, before = gains[node], -1.0
        while child[node] and mean > before:
            total, splits, waiting, stack[0] = 0.0, 0, 1, node
            while waiting:
                waiting -= 1
                split = stack[waiting]
                total, splits = total + gains[split], splits + 1
                for below in range(child[split], child[split] + 2):
                    stack[waiting] = below
                    waiting += strength[below] > mean
            strength[node] = before = mean
            mean = total / splits
    for node in range(len(child)):
        if child[node]:
            for below in range(child[node], child[node] + 2):
                strength[below] = min(strength[below], strength[node])
