"""A node as one 64-bit number, and how rows find their leaves.

Bits 0 to 23 hold the left child's position, 0 in a leaf; the right child follows the left. A leaf keeps a
float32 in its top half. A split keeps its column in bits 24 to 39 and its test above them:

- a number: the last bin that goes left, plus MISSING_RIGHT if bin 0 does not;
- a category: IS_SET plus the position in `sets` of 32-bit words with a bit for each bin that goes left.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from ...compiled import kernel
from ...types import Floats, Ints

MOST_NODES = 1 << 24
MOST_COLUMNS = 1 << 16
MISSING_RIGHT = 1 << 8
IS_SET = 1 << 22
SPARE_WORDS = 8
# The smaller child is always visited first, so the nodes that wait number at most log2 of the rows.
STACK = 64


@register_jitable(_nrt=False)
def unpack(node: Any) -> tuple[Any, Any, Any]:
    """The left child, column and test of a node, or of an array of nodes."""
    return node & (MOST_NODES - 1), (node >> 24) & (MOST_COLUMNS - 1), (node >> 40) & (2 * IS_SET - 1)


@kernel(_nrt=False)
def pack_split(child: int, column: int, test: int) -> int:
    return child | column << 24 | test << 40


@kernel(_nrt=False)
def pack_leaf(value: float) -> int:
    return int(np.float32(value).view(np.int32)) << 32


@kernel(_nrt=False)
def leaf_value(node: int) -> Any:
    return np.int32(node >> 32).view(np.float32)


@register_jitable(_nrt=False)
def set_words(levels: int) -> int:
    """How many words hold a bit for each level and one for 'missing'."""
    return levels // 32 + 1


@kernel(_nrt=False)
def goes_left(bin_: Any, test: int, sets: Ints) -> int:
    if test & IS_SET:
        return (sets[np.uint64(test - IS_SET + (bin_ >> 5))] >> (bin_ & 31)) & 1
    first = test >> 8
    return int(np.uint64(bin_ - first) < np.uint64((test & 255) + 1 - first))


@kernel(_nrt=False)
def push_children(stack: Ints, waiting: int, child: int, start: int, middle: int, stop: int, depth: int) -> int:
    """Stack (node, start, stop, depth) for each child that has rows, the smaller on top."""
    larger = int(stop - middle > middle - start)
    for side in (larger, 1 - larger):
        first, last = (middle, stop) if side else (start, middle)
        stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3] = child + side, first, last, depth
        waiting += last > first
    return waiting


@kernel(_nrt=False)
def find_leaves(nodes: Ints, sets: Ints, bins: Ints, rows: Ints, count: int, stack: Ints, leaves: Ints) -> None:
    """Write the leaf of each of `rows[0, :count]` to `leaves`. The rest of `rows` is working space.

    Rows are partitioned node by node, to and fro between the two halves of `rows`. Unlike a walk from the root
    for each row, that has no branch to mispredict.
    """
    waiting = push_children(stack, 0, 0, 0, count, count, 0)
    while waiting:
        waiting -= 1
        node, start, stop, depth = stack[waiting, 0], stack[waiting, 1], stack[waiting, 2], stack[waiting, 3]
        source, target = rows[depth & 1, start:stop], rows[~depth & 1, start:stop]
        child, column, test = unpack(nodes[node])
        if child == 0:
            for index in range(len(source)):
                leaves[source[index]] = node
            continue
        left, cells = 0, bins[column]
        for index in range(len(source)):
            row = source[index]
            target[np.uint64(left)] = target[np.uint64(len(source) - 1 - index + left)] = row
            left += goes_left(np.int64(cells[row]), test, sets)
        waiting = push_children(stack, waiting, child, start, start + left, stop, depth + 1)


def check_nodes(nodes: Ints, sets: Ints, levels: Ints) -> None:
    """Refuse arrays that are not one tree, or through which a kernel would read out of bounds."""
    if nodes.dtype != np.int64 or sets.dtype != np.uint32 or nodes.ndim != 1 or sets.ndim != 1:
        raise ValueError("A tree's arrays have the wrong type.")
    if not _is_sound(np.require(nodes, None, ["C", "W"]), len(sets), np.require(levels, np.int64, ["C", "W"])):
        raise ValueError("A tree's nodes do not form a tree.")


@kernel()
def _is_sound(nodes: Ints, words: int, levels: Ints) -> bool:
    claimed, splits = np.zeros(len(nodes), dtype=np.bool_), 0
    for node in range(len(nodes)):
        child, column, test = unpack(nodes[node])
        if child == 0:
            continue
        if child <= node or child + 1 >= len(nodes) or child % 2 == 0 or claimed[child] or column >= len(levels):
            return False
        # Room for any byte, whatever the column's levels: stored sets end in spare words.
        if test - IS_SET + SPARE_WORDS > words if test & IS_SET else test >= 2 * MISSING_RIGHT:
            return False
        if (test >= IS_SET) != (levels[column] > 0):
            return False
        claimed[child] = True
        splits += 1
    return len(nodes) == 2 * splits + 1


@kernel(_nrt=False)
def sum_upwards(child: Ints, sums: Floats) -> None:
    """Give every split the sums of its two children, a row of `sums` for each node."""
    for node in range(len(child) - 1, -1, -1):
        if child[node]:
            for lane in range(sums.shape[1]):
                sums[node, lane] = sums[child[node], lane] + sums[child[node] + 1, lane]
