"""The one grower behind the tree and the forest."""

from typing import NamedTuple

import numpy as np
from numba import int64

from ...compiled import kernel
from ...types import Floats, Ints
from ..rows import Sample
from .binning import Binning
from .edges import BINS
from .histograms import AT_ONCE, Scratch, count_columns, drain, keep_all, recall
from .lanes import COUNT, INNER, ROW, TOTAL, WEIGHT, add_up, lane_array, load, store
from .nodes import (
    IS_SET,
    MOST_NODES,
    SPARE_WORDS,
    STACK,
    goes_left,
    pack_leaf,
    pack_split,
    push_children,
    set_words,
)
from .splits import FREE_LEVELS, Limits, split_category, split_number

# When all columns are tried, a node with this many rows keeps its histograms, and only its smaller child is counted.
_LARGE_NODE = 1000
_MOST_COLUMNS_KEPT = 1000


class BinnedRows(NamedTuple):
    """The binned real rows, then any synthetic ones. `weight` is that of one copy of a row, at most 1."""

    bins: Ints
    levels: Ints
    target: Floats
    weight: Floats

    @classmethod
    def of(cls, sample: Sample, binning: Binning, bins: Ints, target: Floats) -> tuple["BinnedRows", Ints]:
        """The table, and the place in it of each row of the sample. `bins` and `target` cover the real rows."""
        places = sample.index
        if sample.synthetic is not None:
            places = np.concatenate([places, len(target) + np.arange(len(sample.synthetic))])
            bins = np.concatenate([bins, binning.apply(sample.synthetic)], axis=1)
            target = np.concatenate([target, sample.y[len(sample.index) :]])
        weight = np.zeros(len(target))
        weight[places] = sample.weight / sample.weight.max()
        return cls(bins, binning.levels, target, weight), places


class Workspace(NamedTuple):
    """One thread's memory. `nodes`, `gains` and `sets` hold the last tree; setting `stop` cuts a tree short.

    `kept` has the histograms of the large node at each place in `stack`, and is empty where none are kept.
    """

    records: Floats
    stack: Ints
    columns: Ints
    scratch: Scratch
    kept: Floats
    random: Ints
    stop: Ints
    nodes: Ints
    gains: Floats
    sets: Ints

    @classmethod
    def create(cls, table: BinnedRows, limits: Limits, stop: Ints) -> "Workspace":
        columns, rows = table.bins.shape
        nodes = min(2 * rows, MOST_NODES)
        words = min(rows * set_words(int(table.levels.max())), IS_SET - 2 * SPARE_WORDS) + 2 * SPARE_WORDS
        keeps = limits.columns_tried == columns <= _MOST_COLUMNS_KEPT and rows >= _LARGE_NODE
        return cls(
            lane_array(2, rows),
            np.empty((STACK, 4), dtype=np.int64),
            np.empty(columns, dtype=np.uint32),
            Scratch.create(),
            lane_array((rows // _LARGE_NODE).bit_length() + 1, columns * BINS if keeps else 0),
            np.zeros(1, dtype=np.uint64),
            stop,
            np.empty(nodes, dtype=np.int64),
            np.empty(nodes),
            np.zeros(words, dtype=np.uint32),
        )


# Untyped, a counter that starts at a constant would have numba compile everything it is passed to twice.
@kernel(_nrt=False, locals={"nodes": int64, "words": int64})
def grow(table: BinnedRows, copies: Ints, limits: Limits, work: Workspace) -> tuple[int, int]:
    """Grow a tree on `copies` of each row, and give the numbers of nodes and of set words that it has.

    A node's rows are a range of records, which move to the other half of `work.records` at each depth.
    """
    rows = _fill_records(table, copies, work.records[0])
    for column in range(len(work.columns)):
        work.columns[column] = column
    keeps = work.kept.size > 0
    if keeps:
        keep_all(work.records[0, :rows], table.bins, work.columns, work.scratch, work.kept[0], work.kept[0, :0])
    nodes, words, stack = 1, 0, work.stack
    waiting = push_children(stack, 0, 0, 0, rows, rows, 0)
    while waiting:
        waiting -= 1
        node, start, stop, depth = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3]
        records = work.records[depth & 1, start:stop]
        has_room = nodes + 2 <= len(work.nodes) and words + SPARE_WORDS <= len(work.sets) and not work.stop[0]
        gain, column, test = -1.0, 0, 0
        if has_room and depth < limits.most_depth and _can_split(records, table.target, limits):
            kept = work.kept[waiting] if len(records) >= _LARGE_NODE else work.kept[0, :0]
            gain, column, test = _best_split(records, kept, table, limits, work, words)
        if not gain >= limits.least_gain:  # Spelled so that a gain or a limit that is no number makes a leaf.
            total = add_up(records)
            if not (gain >= 0 and min(total[TOTAL], total[WEIGHT] - total[TOTAL]) >= limits.sure_rare):
                work.nodes[node], work.gains[node] = pack_leaf(total[TOTAL] / total[WEIGHT]), 0.0
                continue
        work.nodes[node], work.gains[node] = pack_split(nodes, column, test), gain
        left = _partition(records, work.records[~depth & 1, start:stop], table.bins[column], test, work.sets)
        waiting = push_children(stack, waiting, nodes, start, start + left, stop, depth + 1)
        if keeps and max(left, len(records) - left) >= _LARGE_NODE:
            smaller = work.records[~depth & 1, stack[waiting - 1, 1] : stack[waiting - 1, 2]]
            keep_all(smaller, table.bins, work.columns, work.scratch, work.kept[waiting - 1], work.kept[waiting - 2])
        nodes += 2
        words += set_words(table.levels[column]) if test & IS_SET else 0
    return nodes, words


@kernel(**INNER)
def random_below(state: Ints, limit: int) -> int:
    """SplitMix64, on a state that belongs to one tree, so that threads cannot change a forest."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (state[0] ^ state[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(bits >> np.uint64(32)) * limit >> 32)


@kernel(**INNER)
def _fill_records(table: BinnedRows, copies: Ints, records: Floats) -> int:
    count = 0
    for row in range(len(copies)):
        weight = copies[row] * table.weight[row]
        store(records, count, (weight, weight * table.target[row], float(copies[row]), float(row)))
        count += weight > 0
    return count


@kernel(**INNER)
def _can_split(records: Floats, target: Floats, limits: Limits) -> bool:
    least = max(limits.least_split, 2 * limits.least_leaf)
    if len(records) < least and add_up(records)[COUNT] < least:
        return False
    first = target[np.uint32(records[0, ROW])]
    index = 1
    while index < len(records) and target[np.uint32(records[index, ROW])] == first:
        index += 1
    return index < len(records)


@kernel(**INNER)
def _best_split(
    records: Floats, kept: Floats, table: BinnedRows, limits: Limits, work: Workspace, words: int
) -> tuple[float, int, int]:
    """The gain, column and test. A column that is constant in this node does not count as tried."""
    best, best_column, best_test, noise = -1.0, 0, 0, -1.0
    scratch, columns, tried = work.scratch, work.columns, 0
    wanted = limits.columns_tried
    while tried < len(columns) and (tried < wanted or best < 0):
        batch = min(max(wanted - tried, 1), AT_ONCE, len(columns) - tried)
        if limits.columns_tried < len(columns):
            for place in range(tried, tried + batch):
                other = place + random_below(work.random, len(columns) - place)
                columns[place], columns[other] = columns[other], columns[place]
        if len(kept) == 0:
            count_columns(records, table.bins, columns[tried : tried + batch], scratch.histograms, scratch.marks)
        for slot in range(batch):
            column = int(np.int64(columns[tried + slot]))
            count, total = recall(scratch, kept, column) if len(kept) else drain(scratch, slot)
            if count < 2:
                wanted += 1
                continue
            if table.levels[column] == 0:
                gain, test = split_number(scratch.sums[:count], scratch.present, total, limits, best)
            else:
                if noise < 0 and count > FREE_LEVELS:
                    noise = _noise(records, total[TOTAL] / total[WEIGHT]) / total[WEIGHT]
                found = work.sets[words : words + set_words(table.levels[column])]
                gain, test = split_category(scratch, count, total, limits, noise, best, found), IS_SET + words
            if gain > best:
                best, best_column, best_test = gain, column, test
        tried += batch
    return best, best_column, best_test


@kernel(**INNER)
def _noise(records: Floats, mean: float) -> float:
    """The sum of squared weighted residuals. Divided by the weight, it is what a random split gains."""
    total = 0.0
    for index in range(len(records)):
        total += (records[index, TOTAL] - mean * records[index, WEIGHT]) ** 2
    return total


@kernel(**INNER)
def _partition(source: Floats, target: Floats, cells: Ints, test: int, sets: Ints) -> int:
    """Left rows fill `target` from its start and right rows from its end, without a branch to mispredict."""
    left = 0
    for index in range(len(source)):
        is_left = goes_left(np.int64(cells[np.uint32(source[index, ROW])]), test, sets)
        store(target, left + (len(source) - 1 - index) * (1 - is_left), load(source, index))
        left += is_left
    return left
