"""The best split of one column, from the sums of its occupied bins."""

import math
from typing import NamedTuple

from ...compiled import kernel
from ...types import Floats, Ints
from .gains import ENTROPY, ERROR, SQUARES, entropy_gain, error_gain, squares_gain
from .histograms import Scratch
from .lanes import COUNT, INNER, NOTHING, TOTAL, WEIGHT, Lanes, load, plus, store
from .nodes import MISSING_RIGHT

# Up to this many levels, the best set gains no more by luck than the best cut of a number does.
FREE_LEVELS = 6
# In pure noise the best set gains 2/pi of a random split's gain per level. Twice that also covers the spread.
_LUCK = 4 / math.pi
_SHRINKAGE = 2.0  # In rows of an average level.


class Limits(NamedTuple):
    """What the grower may do. Gains are falls in weight times impurity: squared error, nats or errors.

    A node whose rarer class weighs `sure_rare` is split however little that gains.
    """

    criterion: int
    columns_tried: int
    most_depth: int
    least_split: float
    least_leaf: float
    least_gain: float
    level_penalty: float
    sure_rare: float = math.inf


@kernel(**INNER)
def split_number(sums: Floats, present: Ints, total: Lanes, limits: Limits, to_beat: float) -> tuple[float, int]:
    """The gain and test of the best cut, with missing cells tried on either side, if it beats `to_beat`."""
    test, has_missing = 0, present[0] == 0
    for skipped in range(1 + has_missing):
        gain, last, left = _scan(sums[skipped:], total, limits, to_beat)
        if last >= 0:
            # Midway through the bins that this node lacks, as an exact tree cuts midway between two values.
            below, above = present[last + skipped], present[last + skipped + 1]
            cut = (below + above - 1) // 2 if below else 0
            missing_right = skipped == 1 if has_missing else 2 * left[WEIGHT] < total[WEIGHT]
            to_beat, test = gain, cut + MISSING_RIGHT * missing_right
    return to_beat, test


@kernel(**INNER)
def split_category(
    scratch: Scratch, count: int, total: Lanes, limits: Limits, noise: float, to_beat: float, words: Ints
) -> float:
    """The gain of the best set of levels, which is written to `words` if it beats `to_beat`.

    The best set is a cut through the levels sorted by their mean (Fisher, 1958). Among many levels that
    finds a gain in pure noise, about `noise` for each level, so that much is taken off again, and the means
    are shrunk towards the node's so that a level with a few lucky rows does not lead the order.
    """
    excess = limits.level_penalty * max(count - FREE_LEVELS, 0)
    mean = total[TOTAL] / total[WEIGHT]
    prior = total[WEIGHT] / count * excess / count * _SHRINKAGE
    for index in range(count):
        sums = load(scratch.sums, index)
        scratch.keys[index] = (sums[TOTAL] - mean * sums[WEIGHT]) / (sums[WEIGHT] + prior)
    _sort_levels(scratch.keys, scratch.present, scratch.sums, count)
    gain, last, left = _scan(scratch.sums[:count], total, limits, to_beat)
    if last >= 0 and excess > 0 and gain > 0:
        gain *= max(1 - _LUCK * excess * noise / squares_gain(left, total), 0.001)
    if last < 0 or gain <= to_beat:
        return to_beat
    # Levels that this node has not seen follow the greater weight.
    others_left = 2 * left[WEIGHT] >= total[WEIGHT]
    for word in range(len(words)):
        words[word] = 0xFFFFFFFF * others_left
    for index in range(last + 1, count) if others_left else range(last + 1):
        words[scratch.present[index] >> 5] ^= 1 << (scratch.present[index] & 31)
    return gain


@kernel(**INNER)
def _sort_levels(keys: Floats, present: Ints, sums: Floats, count: int) -> None:
    """Shell's sort: as quick as any on a few levels, and quick enough on 250."""
    for gap in (57, 13, 4, 1):
        for index in range(gap, count):
            key, bin_, moved, place = keys[index], present[index], load(sums, index), index
            while place >= gap and keys[place - gap] > key:
                keys[place], present[place] = keys[place - gap], present[place - gap]
                store(sums, place, load(sums, place - gap))
                place -= gap
            keys[place], present[place] = key, bin_
            store(sums, place, moved)


@kernel(**INNER)
def _scan(sums: Floats, total: Lanes, limits: Limits, to_beat: float) -> tuple[float, int, Lanes]:
    """Move bins left one by one. Gives the best gain, its last left bin (-1 if none wins) and its left sums."""
    left, best_left, best_last = NOTHING, NOTHING, -1
    mean = total[TOTAL] / total[WEIGHT]
    # Most cuts fail a test that needs no division. Entropy gains at most Gini's gain over the node's variance.
    scale = total[WEIGHT] / (mean * (1 - mean) if limits.criterion == ENTROPY else 1.0)
    bar = -1.0 if limits.criterion == ERROR else to_beat / scale
    for index in range(len(sums) - 1):
        left = plus(left, load(sums, index))
        excess, spread = left[TOTAL] - left[WEIGHT] * mean, left[WEIGHT] * (total[WEIGHT] - left[WEIGHT])
        if excess * excess <= bar * spread:
            continue
        if spread <= 0 or min(left[COUNT], total[COUNT] - left[COUNT]) < limits.least_leaf:
            continue
        if limits.criterion == SQUARES:
            gain = squares_gain(left, total)
        else:
            gain = entropy_gain(left, total, to_beat) if limits.criterion == ENTROPY else error_gain(left, total)
        if to_beat < gain < math.inf:
            to_beat, best_left, best_last = gain, left, index
            bar = -1.0 if limits.criterion == ERROR else to_beat / scale
    return to_beat, best_last, best_left
