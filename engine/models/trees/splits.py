"""The best split of one node, from a histogram of each column tried."""

import math
from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...types import Floats, Ints
from .binning import BINS
from .lanes import (
    COUNT,
    NOTHING,
    ROW,
    TOTAL,
    WEIGHT,
    Lanes,
    lane_array,
    load,
    lowest_bit,
    plus,
    store,
    take_marks,
)
from .nodes import MISSING_RIGHT

SQUARES, ENTROPY, ERROR = range(3)
# Columns counted in one pass over a node's rows. Their histograms fit the first-level cache together.
AT_ONCE = 4
# Up to this many levels, the best set gains no more by luck than the best cut of a number does.
FREE_LEVELS = 6
# In pure noise the best set gains 2/pi of a random split's gain per level. Twice that also covers the spread.
_LUCK = 4 / math.pi
_SHRINKAGE = 2.0  # In rows of an average level.


class Limits(NamedTuple):
    """What the grower may do. Gains are falls in weight times impurity: squared error, nats or errors."""

    criterion: int
    columns_tried: int
    most_depth: int
    least_split: float
    least_leaf: float
    least_gain: float
    level_penalty: float


class Scratch(NamedTuple):
    """`histograms` and `marks` are zero between uses. One column's occupied bins are `present`, with `sums`."""

    histograms: Floats
    marks: Ints
    present: Ints
    sums: Floats
    keys: Floats

    @classmethod
    def create(cls) -> "Scratch":
        marks, present = np.zeros(AT_ONCE * BINS, dtype=np.uint8), np.zeros(BINS, dtype=np.int64)
        return cls(lane_array(AT_ONCE * BINS), marks, present, lane_array(BINS), np.zeros(BINS))


@kernel(_nrt=False)
def count_columns(records: Floats, bins: Ints, columns: Ints, histograms: Floats, marks: Ints) -> None:
    """Add the rows to a histogram for each of up to AT_ONCE columns, and mark the bins that they occupy."""
    last = len(columns) - 1
    chosen = (columns[0], columns[min(1, last)], columns[min(2, last)], columns[last])
    for index in range(len(records)):
        record = load(records, index)
        cells = bins[np.uint32(records[index, ROW])]
        for slot in range(AT_ONCE):
            if slot <= last:
                place = slot * BINS + np.int64(cells[chosen[slot]])
                store(histograms, place, plus(load(histograms, place), record))
                marks[place] = 1


@kernel(_nrt=False)
def drain(scratch: Scratch, slot: int) -> tuple[int, Lanes]:
    """Move one histogram's occupied bins to `present` and `sums`; give their number and their total.

    Most nodes are small, and so never look at most of the 256 bins.
    """
    count, total = 0, NOTHING
    for block in range(BINS // 64):
        bits = take_marks(scratch.marks, slot * (BINS // 64) + block)
        while bits:
            bin_ = 64 * block + lowest_bit(bits)
            sums = load(scratch.histograms, slot * BINS + bin_)
            store(scratch.histograms, slot * BINS + bin_, NOTHING)
            store(scratch.sums, count, sums)
            scratch.present[np.uint64(count)] = bin_
            total = plus(total, sums)
            count += 1
            bits &= bits - 1
    return count, total


@kernel(_nrt=False)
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


@kernel(_nrt=False)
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
        gain *= max(1 - _LUCK * excess * noise / _squares_gain(left, total), 0.001)
    if last < 0 or gain <= to_beat:
        return to_beat
    # Levels that this node has not seen follow the greater weight.
    others_left = 2 * left[WEIGHT] >= total[WEIGHT]
    for word in range(len(words)):
        words[word] = 0xFFFFFFFF * others_left
    for index in range(last + 1, count) if others_left else range(last + 1):
        words[scratch.present[index] >> 5] ^= 1 << (scratch.present[index] & 31)
    return gain


@kernel(_nrt=False)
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


@kernel(_nrt=False)
def _scan(sums: Floats, total: Lanes, limits: Limits, to_beat: float) -> tuple[float, int, Lanes]:
    """Move bins left one by one. Gives the best gain, its last left bin (-1 if none wins) and its left sums."""
    left, best_last = NOTHING, -1
    mean, most_left = total[TOTAL] / total[WEIGHT], total[COUNT] - limits.least_leaf
    # Entropy's gain is at most the chi-squared statistic, so most cuts are ruled out without a logarithm.
    bound = 1.0 if limits.criterion == SQUARES else 1 / (mean * (1 - mean)) if limits.criterion == ENTROPY else 0.0
    for index in range(len(sums) - 1):
        left = plus(left, load(sums, index))
        gain = _squares_gain(left, total)
        allowed = (left[COUNT] >= limits.least_leaf) & (left[COUNT] <= most_left) & (gain < math.inf)
        if limits.criterion != SQUARES:
            if not allowed or (limits.criterion == ENTROPY and gain * bound <= to_beat):
                continue
            gain = _class_gain(left, total, limits.criterion)
        better = allowed & (gain > to_beat)
        to_beat, best_last = (gain if better else to_beat), (index if better else best_last)
    left = NOTHING
    for index in range(best_last + 1):
        left = plus(left, load(sums, index))
    return to_beat, best_last, left


@kernel(_nrt=False)
def _squares_gain(left: Lanes, total: Lanes) -> float:
    """The fall in squared error, which for a target of 0 and 1 is half the fall in Gini impurity."""
    excess = left[TOTAL] - left[WEIGHT] * (total[TOTAL] / total[WEIGHT])
    return excess * excess * total[WEIGHT] / (left[WEIGHT] * (total[WEIGHT] - left[WEIGHT]))


@kernel(_nrt=False)
def _class_gain(left: Lanes, total: Lanes, criterion: int) -> float:
    gain = _impurity(total[WEIGHT], total[TOTAL], criterion) - _impurity(left[WEIGHT], left[TOTAL], criterion)
    gain -= _impurity(total[WEIGHT] - left[WEIGHT], total[TOTAL] - left[TOTAL], criterion)
    # With a rare class nearly every split leaves the errors as they were: Gini breaks those ties.
    return max(gain, 0.0) + (1e-6 * _squares_gain(left, total) if criterion == ERROR else 0.0)


@kernel(_nrt=False)
def _impurity(weight: float, positive: float, criterion: int) -> float:
    fewer = min(positive, weight - positive)
    if fewer <= 0 or criterion == ERROR:
        return max(fewer, 0.0)
    return -fewer * math.log(fewer / weight) - (weight - fewer) * math.log(1 - fewer / weight)
