"""One model's counts at every threshold, as the bytes that `static/scores.js` reads."""

import json
import math
import struct

from ...evaluation.business import missed_amounts
from ...evaluation.counts import Ranking
from ...evaluation.intervals import measure_grouping
from ...evaluation.scored import Scored
from ...types import Floats


def pack_scores(scored: Scored, amounts: Floats | None = None) -> bytes:
    """A JSON header after its length, then the distinct scores, and by cut the tp, fp and any missed amounts.

    Nothing in it tells which row had which score.
    """
    ranking = Ranking(scored.actual, scored.scores)
    counts, grouping = ranking.counts(), measure_grouping(ranking, scored.groups)
    header = {
        "size": len(counts.levels),
        "lowest": counts.threshold(0),
        "highest": counts.threshold(len(counts.levels)),
        "rocAuc": or_null(counts.roc_auc),
        "averagePrecision": or_null(counts.average_precision),
        "isGrouped": scored.groups is not None,
        "effectCuts": grouping.cuts.tolist(),
        "effects": {rate: effects.tolist() for rate, effects in grouping.effects.items()},
        "hasAmounts": amounts is not None,
    }
    text = json.dumps(header).encode()
    # A Float64Array must start at a multiple of 8 bytes.
    text += b" " * (-(len(text) + 4) % 8)
    arrays = [counts.levels.astype("<f8"), counts.tp.astype("<u4"), counts.fp.astype("<u4")]
    if amounts is not None:
        arrays.append(missed_amounts(ranking, amounts).astype("<f8"))
    return b"".join([struct.pack("<I", len(text)), text, *(array.tobytes() for array in arrays)])


def or_null(value: float) -> float | None:
    """JSON has no NaN."""
    return float(value) if math.isfinite(value) else None
