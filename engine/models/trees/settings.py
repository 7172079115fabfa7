"""The settings that the tree and the forest share."""

from dataclasses import replace

import numpy as np

from ...types import Floats
from ..parameters import Choice, Number
from ..rows import TrainingRows
from .gains import ENTROPY, ERROR, SQUARES

# The grower's code for each criterion, and the textbook impurity per unit of the grower's gain.
CRITERIA = {
    "squared_error": (SQUARES, 1.0),
    "gini": (SQUARES, 2.0),
    "entropy": (ENTROPY, 1 / np.log(2)),
    "misclassification": (ERROR, 1.0),
}
NO_LIMIT = 2**31

CRITERION = Choice(
    "criterion",
    "Split rule",
    "How the mix of classes in a node is measured. Cross-entropy pays the most heed to a rare class.",
    {"gini": "Gini", "entropy": "Cross-entropy", "misclassification": "Misclassification error"},
    search=("gini", "entropy"),
)
DEPTH = Number(
    "max_depth",
    "Most questions in a row",
    "The greatest depth: how many splits may lie between the top of a tree and a leaf.",
    low=1,
    high=1000,
    whole=True,
    named={None: "No limit"},
    typical=4,
)
LEAF = Number(
    "min_samples_leaf",
    "Least rows in a leaf",
    "No split may leave fewer rows than this on either side. Larger leaves give steadier scores.",
    low=1,
    high=1_000_000,
    whole=True,
    or_share=True,
    search=(1, 100),
    log=True,
)
SPLIT = replace(
    LEAF,
    name="min_samples_split",
    label="Least rows to split",
    help="A node with fewer rows than this becomes a leaf.",
    low=2,
    search=None,
)
LEVEL_PENALTY = Number(
    "level_penalty",
    "Caution with many categories",
    "Among many categories, some set always looks good by luck. At 1, a split is charged what luck would gain; "
    "0 gives the textbook split.",
    low=0,
    high=10,
    advanced=True,
)


def amount(setting: float, whole: int) -> int:
    """A setting that is a count as it is, and one that is a share as that much of `whole`."""
    return int(setting) if isinstance(setting, int | np.integer) else max(int(np.ceil(setting * whole)), 1)


def standard_target(rows: TrainingRows) -> tuple[Floats, float, float]:
    """The target as the grower takes it, with its centre and scale. Sums of squares about 0 keep their digits."""
    if rows.is_classification:
        return np.array(rows.y, dtype=float), 0.0, 1.0
    centre = float(np.median(rows.y))
    scale = float(np.abs(rows.y - centre).max()) or 1.0
    return (rows.y - centre) / scale, centre, scale
