"""What the browser needs to draw a tree as cards that fold, zoom and follow the threshold."""

from typing import Any

import numpy as np

from ..training.result import Result
from ..wording import count
from .tree import tree_model
from .tree_counts import TreeCounts

MOST_SPLITS = 150
_OPEN_SPLITS = 11


def own_cards(result: Result) -> dict[str, Any]:
    return tree_cards(TreeCounts(result, tree_model(result).tree_, None))


def tree_cards(counts: TreeCounts, root: int = 0) -> dict[str, Any]:
    """The main splits under `root`. `opening` orders those shown at first; the browser keeps what fits."""
    splits = set(counts.main_splits(root, MOST_SPLITS))
    nodes = [root, *(child for split in sorted(splits) for child in counts.children(split))]
    heats = counts.heats(counts.training.mean[nodes]).tolist()
    # Scores say something only where they decide: not in one tree of a forest, or at a size that is not in use.
    is_in_use = counts.tree is getattr(counts.result.model, "tree_", None)
    cards = [_card(counts, node, node in splits, is_in_use) | {"heat": h} for node, h in zip(nodes, heats, strict=True)]
    return {
        "kind": "tree",
        "cards": cards,
        "opening": counts.main_splits(root, _OPEN_SPLITS),
        "above": {condition.feature: counts.phrase(condition) for condition in counts.tree.conditions(root)},
        "measure": counts.measure,
        "note": counts.caveats if is_in_use else "",
    }


def _card(counts: TreeCounts, node: int, has_children: bool, is_in_use: bool) -> dict[str, Any]:
    """`limit` is all that the path says of the last split's `column`, so a card's rule is its path's latest limits."""
    leaves, last = int(counts.below[0, node]), counts.last_limit(node)
    return {
        "id": node,
        "children": counts.children(node) if has_children else [],
        "label": counts.branch(node),
        "column": last and int(last.feature),
        "limit": last and counts.phrase(last),
        "rows": count(int(counts.training.rows[node]), "row"),
        "figure": counts.figure(counts.training.mean[node]),
        "leaves": leaves,
        "scores": [] if has_children or not is_in_use else np.sort(counts.scores[counts.leaves_under(node)]).tolist(),
        "scoreText": counts.score_text(counts.scores[node]) if is_in_use and leaves == 1 else "",
    }
