"""What the browser needs to draw a tree as cards that fold and zoom."""

from pathlib import Path
from typing import Any

import numpy as np

from ..wording import count
from .theme import NEGATIVE, POSITIVE
from .tree_census import Census

_ASSETS = Path(__file__).parent / "tree_assets"
SCRIPT = (_ASSETS / "tree.js").read_text(encoding="utf-8")
MARKUP = (_ASSETS / "tree.html").read_text(encoding="utf-8")
STYLE = f".tree {{ --hot: {POSITIVE}; --cold: {NEGATIVE}; }}\n" + (_ASSETS / "tree.css").read_text(encoding="utf-8")

MOST_SPLITS = 150
_OPEN_SPLITS = 11


def tree_cards(census: Census, root: int = 0) -> dict[str, Any]:
    """The main splits under `root`. `opening` orders those shown at first; the browser keeps what fits its width."""
    splits = set(census.main_splits(root, MOST_SPLITS))
    nodes = [root, *(child for split in sorted(splits) for child in census.children(split))]
    means = np.nan_to_num(census.training.mean[nodes], nan=census.training.mean[0])
    low = 0.0 if census.is_classification else means.min()
    heats = (means - low) / (means.max() - low or 1.0)
    cards = [_card(census, node, node in splits, heat) for node, heat in zip(nodes, heats, strict=True)]
    dataset = census.result.dataset
    return {
        "cards": cards,
        "opening": census.main_splits(root, _OPEN_SPLITS),
        "hasThreshold": census.threshold is not None,
        "measure": f"Share with {dataset.positive_name}"
        if census.is_classification
        else f"Mean {dataset.question.target}",
    }


def _card(census: Census, node: int, has_children: bool, heat: float) -> dict[str, Any]:
    leaves, flagged = census.below[:, node].tolist()
    rows = int(census.training.rows[node])
    return {
        "id": node,
        "children": census.children(node) if has_children else [],
        "label": census.branch(node),
        "rule": "\nand ".join(census.rule(node, 12)),
        "rows": count(rows, "row"),
        "figure": census.figure(census.training.mean[node]),
        "heat": round(float(heat), 3),
        "leaves": leaves,
        "flagged": flagged,
    }
