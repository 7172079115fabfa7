"""Four numbers that the processor loads, adds and stores as one, which numba would do one at a time.

A row, a histogram bin and a node all carry the same sums: weight, weight times target, and rows. Adding
them in one instruction makes real weights and numeric targets as cheap as counting classes.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

from ...compiled import NO_ENTRY, kernel
from ...types import Floats

Lanes = tuple[float, float, float, float]
WEIGHT, TOTAL, COUNT, ROW = range(4)
NOTHING = (0.0, 0.0, 0.0, 0.0)

# Options for a kernel that only other kernels call: no reference counts, and no entry for Python to compile.
INNER = {"_nrt": False, **NO_ENTRY}

# A caller leaves out the first argument, numba's typing context, which type checkers cannot know.
intrinsic: Any = extending.intrinsic

_TUPLE = types.UniTuple(types.float64, 4)
_VECTOR = ir.VectorType(ir.DoubleType(), 4)
_BYTES = ir.VectorType(ir.IntType(8), 64)


def lane_array(*shape: int) -> Floats:
    """Zeroed groups of four, placed so that none straddles two cache lines."""
    memory = np.zeros(4 * int(np.prod(shape)) + 4)
    start = -memory.ctypes.data % 32 // 8
    return memory[start : start + len(memory) - 4].reshape(*shape, 4)


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Group `index` of a contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_tuple(builder, builder.load(_address(context, builder, signature, args, _VECTOR), align=8))

    return _TUPLE(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(_as_vector(builder, args[2]), _address(context, builder, signature, args, _VECTOR), align=8)

    return types.void(array, types.intp, _TUPLE), generate


@intrinsic
def add_to(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args, _VECTOR)
        builder.store(builder.fadd(builder.load(address, align=8), _as_vector(builder, args[2])), address, align=8)

    return types.void(array, types.intp, _TUPLE), generate


@intrinsic
def take_marks(_: Any, marks: Any, index: Any) -> Any:
    """One bit for each non-zero byte in block `index` of 64 bytes, which is then cleared."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address, zeros = _address(context, builder, signature, args, _BYTES), ir.Constant(_BYTES, None)
        marked = builder.icmp_unsigned("!=", builder.load(address, align=1), zeros)
        builder.store(zeros, address, align=1)
        return builder.bitcast(marked, ir.IntType(64))

    return types.int64(marks, types.intp), generate


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.Constant(ir.IntType(1), 1))

    return types.int64(types.int64), generate


@kernel(**INNER)
def plus(first: Lanes, second: Lanes) -> Lanes:
    """For running sums, which stay in registers and are quicker one lane at a time."""
    return first[WEIGHT] + second[WEIGHT], first[TOTAL] + second[TOTAL], first[COUNT] + second[COUNT], 0.0


@kernel(**INNER)
def add_up(groups: Floats) -> Lanes:
    total = NOTHING
    for index in range(len(groups)):
        total = plus(total, load(groups, index))
    return total


def _address(context: Any, builder: Any, signature: Any, args: Any, kind: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    if context.enable_boundscheck:
        groups = builder.sdiv(array.nitems, array.nitems.type(kind.count))
        with builder.if_then(builder.icmp_unsigned(">=", args[1], groups), likely=False):
            context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
    return builder.gep(builder.bitcast(array.data, kind.as_pointer()), [args[1]])


def _as_vector(builder: Any, lanes: Any) -> Any:
    vector = ir.Constant(_VECTOR, None)
    for lane in range(4):
        vector = builder.insert_element(vector, builder.extract_value(lanes, lane), ir.IntType(32)(lane))
    return vector


def _as_tuple(builder: Any, vector: Any) -> Any:
    lanes = ir.Constant(ir.ArrayType(ir.DoubleType(), 4), None)
    for lane in range(4):
        lanes = builder.insert_value(lanes, builder.extract_element(vector, ir.IntType(32)(lane)), lane)
    return lanes
