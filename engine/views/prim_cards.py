"""What the browser needs to draw PRIM's boxes as a list that follows the threshold."""

from typing import Any

import numpy as np

from ..models.schema import MOST_LEVELS
from ..training.result import Result
from ..wording import count
from .prim_counts import BoxCounts


def box_cards(result: Result) -> dict[str, Any]:
    """The last card is for the rows that fit no box."""
    counts = BoxCounts(result, None)
    heats = counts.heats(np.array([tally.mean for tally in counts.parts.values()]))
    boxes = [
        {
            "name": name,
            "rule": counts.rule(box),
            "wholeRule": counts.rule(box, MOST_LEVELS),
            "score": float(counts.scores[box]),
            "scoreText": counts.score_text(counts.scores[box]),
            "outcomes": [
                {
                    "figure": counts.figure(tally.mean[box]),
                    "rows": count(int(tally.rows[box]), f"{part} row"),
                    "heat": h,
                }
                for (part, tally), h in zip(counts.parts.items(), heats[:, box].tolist(), strict=True)
            ],
        }
        for box, name in enumerate(counts.names)
    ]
    found = count(len(boxes) - 1, "box", "boxes")
    return {
        "kind": "boxes",
        "boxes": boxes,
        "introduction": f"PRIM found {found}. The first box that a row fits gives it its score.",
        "note": f"Bars: {counts.measure[0].lower()}{counts.measure[1:]}. {counts.caveats}".strip(),
    }
