"""One model's counts at every threshold, as the bytes that `static/scores.js` reads."""

import json
import math
import struct

from ...evaluation.intervals import measure_grouping, typical_weights
from ...evaluation.scored import Scored
from ...types import Floats


def pack_scores(scored: Scored, amounts: Floats | None = None) -> bytes:
    """A JSON header after its length, the distinct scores, and the tp and fp by cut.

    Two more such pairs may follow: the sums of the amounts, and of the squared weights.
    Nothing in it tells which row had which score.
    """
    counts, grouping = scored.counts(), measure_grouping(scored)
    header = {
        "size": len(counts.levels),
        "lowest": counts.threshold(0),
        "highest": counts.threshold(len(counts.levels)),
        "rocAuc": or_null(counts.roc_auc),
        "averagePrecision": or_null(counts.average_precision),
        "isGrouped": scored.groups is not None,
        "isWeighted": scored.weights is not None,
        "typicalWeights": typical_weights(scored),
        "effectCuts": grouping.cuts.tolist(),
        "effects": {rate: effects.tolist() for rate, effects in grouping.effects.items()},
        "hasAmounts": amounts is not None,
    }
    text = json.dumps(header).encode()
    # A Float64Array must start at a multiple of 8 bytes.
    text += b" " * (-(len(text) + 4) % 8)
    arrays = [counts.levels.astype("<f8")]
    arrays += [side.astype("<u4" if scored.weights is None else "<f8") for side in (counts.tp, counts.fp)]
    for sums in (scored.sums(column) for column in (amounts, scored.weights) if column is not None):
        arrays += [sums.tp.astype("<f8"), sums.fp.astype("<f8")]
    return b"".join([struct.pack("<I", len(text)), text, *(array.tobytes() for array in arrays)])


def or_null(value: float) -> float | None:
    """JSON has no NaN."""
    return float(value) if math.isfinite(value) else None
