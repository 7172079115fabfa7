"""The tree and the forest, on one grower."""

from ..base import ModelSpec
from .forest import ForestClassifier, ForestRegressor
from .tree import TreeClassifier, TreeRegressor

__all__ = ["FOREST", "TREE", "ForestClassifier", "ForestRegressor", "TreeClassifier", "TreeRegressor"]

TREE = ModelSpec(
    "tree",
    "Tree",
    "A few yes-or-no questions that anyone can follow (CART), pruned by cross-validation.",
    TreeClassifier,
    TreeRegressor,
    stepped=True,
)
FOREST = ModelSpec(
    "forest",
    "Forest",
    "The average of hundreds of varied trees: accurate with little tuning, but not readable as a whole.",
    ForestClassifier,
    ForestRegressor,
)
