"""The single tree's settings as the user meets them."""

from dataclasses import replace

from ..parameters import Choice, Number, Parameter
from .settings import CRITERION, DEPTH, LEAF, LEVEL_PENALTY, SPLIT

_SIZE_RULE = Choice(
    "cv_rule",
    "Size to keep",
    "The size with the least cross-validated loss, or the smallest within one standard error of it.",
    {"minimum": "The best", "one_se": "The smallest that is about as good"},
    only_if=("ccp_alpha", (None,)),
)
FOR_NUMBERS: tuple[Parameter, ...] = (
    Number(
        "ccp_alpha",
        "Price of a leaf",
        "Cost-complexity alpha: a branch is cut unless it lowers the impurity by this much for each leaf. "
        "0 keeps the whole tree. The easy way to set it is to pick a size on the Explain page.",
        low=0,
        high=1e300,
        named={None: "Chosen by cross-validation"},
        typical=0.001,
    ),
    _SIZE_RULE,
    DEPTH,
    replace(
        LEAF,
        help=f"{LEAF.help} The usual is 10: fewer where rows or positives are few, and 50 on a million rows.",
        named={None: "The usual"},
        typical=10,
    ),
    Number(
        "max_leaf_nodes",
        "Most leaves",
        "The splits that gain the most are made first, until the tree has this many leaves.",
        low=2,
        high=1_000_000,
        whole=True,
        named={None: "No limit"},
        typical=12,
    ),
    replace(SPLIT, advanced=True),
    Number(
        "min_impurity_decrease",
        "Least gain",
        "A split must lower the whole tree's impurity by at least this much.",
        low=0,
        high=1e300,
        advanced=True,
    ),
    Number(
        "cv",
        "Folds for pruning",
        "The number of cross-validation folds behind the pruning curve.",
        low=2,
        high=50,
        whole=True,
        named={None: "No cross-validation"},
        typical=10,
        advanced=True,
    ),
    LEVEL_PENALTY,
)
_PRUNE_BY = Choice(
    "prune_by",
    "Judge sizes by",
    "What cross-validation measures. Misclassification error, which then also decides the order of the cuts, is "
    "the textbook's way, but with a rare class it often leaves a single leaf.",
    {
        "roc_auc": "Ranking (ROC AUC)",
        "squared_error": "Error of the probabilities (Brier score)",
        "misclassification": "Misclassification error",
    },
    advanced=True,
)
_SIZE_RULE_FOR_CLASSES = replace(
    _SIZE_RULE,
    help=f"{_SIZE_RULE.help} ROC AUC alone sees little use in dividing the top leaves, so the default adds average "
    "precision to it, and charges a little for each leaf.",
    options={"precision": "The best, counting precision too", **_SIZE_RULE.options},
)
_SMOOTHING = Number(
    "smoothing",
    "Smoothing",
    "A split of this many rows moves the score only half way to its branches' shares, which steadies small leaves. "
    "0 scores each leaf by its own share. The usual is 20 where sizes are cross-validated by ROC AUC, and else 0.",
    low=0,
    high=100_000,
    named={None: "The usual"},
    typical=20,
    advanced=True,
)
FOR_CLASSES = (FOR_NUMBERS[0], _SIZE_RULE_FOR_CLASSES, CRITERION, *FOR_NUMBERS[2:], _PRUNE_BY, _SMOOTHING)
