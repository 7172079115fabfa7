"""A node's sums by bin: counted from its rows, or left over from its parent's once its sibling's are taken away."""

from typing import NamedTuple

import numpy as np

from ...compiled import kernel
from ...types import Floats, Ints
from .edges import BINS
from .lanes import COUNT, INNER, NOTHING, ROW, Lanes, add_to, lane_array, load, lowest_bit, plus, store, take_marks

# Columns counted in one pass over a node's rows. Their histograms fit the first-level cache together.
AT_ONCE = 4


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


@kernel(**INNER)
def count_columns(records: Floats, bins: Ints, columns: Ints, histograms: Floats, marks: Ints) -> None:
    """Add the rows to a histogram for each of up to AT_ONCE columns, and mark the bins that they occupy."""
    last = len(columns) - 1
    first, second = bins[columns[0]], bins[columns[min(1, last)]]
    third, fourth = bins[columns[min(2, last)]], bins[columns[last]]
    for index in range(len(records)):
        record, row = load(records, index), np.uint32(records[index, ROW])
        for slot, bin_ in enumerate((first[row], second[row], third[row], fourth[row])):
            if slot <= last:
                add_to(histograms, slot * BINS + bin_, record)
                marks[slot * BINS + bin_] = 1


@kernel(**INNER)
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


@kernel(**INNER)
def keep_all(records: Floats, bins: Ints, columns: Ints, scratch: Scratch, kept: Floats, parent: Floats) -> None:
    """Count every column into `kept`, and take the same sums off `parent` unless that is empty."""
    for first in range(0, len(columns), AT_ONCE):
        batch = columns[first : first + AT_ONCE]
        count_columns(records, bins, batch, scratch.histograms, scratch.marks)
        for place in range(len(batch) * BINS):
            sums, to = load(scratch.histograms, place), first * BINS + place
            store(scratch.histograms, place, NOTHING)
            scratch.marks[place] = 0
            store(kept, to, sums)
            if len(parent):
                add_to(parent, to, (-sums[0], -sums[1], -sums[2], -sums[3]))


@kernel(**INNER)
def recall(scratch: Scratch, kept: Floats, column: int) -> tuple[int, Lanes]:
    """As `drain`, from kept histograms. Counts are whole, so subtraction leaves an empty bin's at exactly 0."""
    count, total = 0, NOTHING
    for bin_ in range(BINS):
        sums = load(kept, column * BINS + bin_)
        if sums[COUNT] > 0:
            store(scratch.sums, count, sums)
            scratch.present[np.uint64(count)] = bin_
            total = plus(total, sums)
            count += 1
    return count, total
