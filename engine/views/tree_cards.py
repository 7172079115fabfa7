"""What the browser needs to draw a tree as cards that fold and zoom."""

from pathlib import Path
from typing import Any

import numpy as np

from ..wording import count
from .theme import NEGATIVE, POSITIVE
from .tree_counts import TreeCounts

_ASSETS = Path(__file__).parent / "tree_assets"
SCRIPT = (_ASSETS / "tree.js").read_text(encoding="utf-8")
MARKUP = (_ASSETS / "tree.html").read_text(encoding="utf-8")
STYLE = f".tree {{ --hot: {POSITIVE}; --cold: {NEGATIVE}; }}\n" + (_ASSETS / "tree.css").read_text(encoding="utf-8")

MOST_SPLITS = 150
_OPEN_SPLITS = 11


def tree_cards(counts: TreeCounts, root: int = 0) -> dict[str, Any]:
    """The main splits under `root`. `opening` orders those shown at first; the browser keeps what fits its width."""
    splits = set(counts.main_splits(root, MOST_SPLITS))
    nodes = [root, *(child for split in sorted(splits) for child in counts.children(split))]
    means = np.nan_to_num(counts.training.mean[nodes], nan=counts.training.mean[0])
    low = 0.0 if counts.is_classification else means.min()
    heats = (means - low) / (means.max() - low or 1.0)
    cards = [_card(counts, node, node in splits, heat) for node, heat in zip(nodes, heats, strict=True)]
    dataset = counts.result.dataset
    return {
        "cards": cards,
        "opening": counts.main_splits(root, _OPEN_SPLITS),
        "hasThreshold": counts.threshold is not None,
        "measure": f"Share with {dataset.positive_name}"
        if counts.is_classification
        else f"Mean {dataset.question.target}",
    }


def _card(counts: TreeCounts, node: int, has_children: bool, heat: float) -> dict[str, Any]:
    leaves, flagged = counts.below[:, node].tolist()
    rows = int(counts.training.rows[node])
    return {
        "id": node,
        "children": counts.children(node) if has_children else [],
        "label": counts.branch(node),
        "rule": "\nand ".join(counts.rule(node, 12)),
        "rows": count(rows, "row"),
        "figure": counts.figure(counts.training.mean[node]),
        "heat": round(float(heat), 3),
        "leaves": leaves,
        "flagged": flagged,
    }
