"""numba intrinsics: the compiled forms of `kernel/vectors.py`, and the arithmetic of `simd_network.py`.

They are written in LLVM's portable vector types, which become the widest instructions that the processor has.
A vector is WIDTH floats, and a table is an array of vectors end to end. Importing this module needs numba.
"""

import operator
from collections.abc import Callable
from importlib import import_module
from typing import Any

from .kernel.state import BLOCK, BOARD_SPAN, WIDTH

# These are typed as Any, since neither llvmlite nor numba annotates its interface for extensions.
ir: Any = import_module("llvmlite.ir")
types: Any = import_module("numba.core.types")
cgutils: Any = import_module("numba.core.cgutils")
extending: Any = import_module("numba.extending")

FLOAT, BYTE, INTEGER, LANE = ir.FloatType(), ir.IntType(8), ir.IntType(64), ir.IntType(32)
FLOATS = ir.VectorType(FLOAT, WIDTH)
FAST = ("fast",)


class VectorType(types.Type):  # type: ignore[misc]
    pass


class VectorModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: VectorType) -> None:
        super().__init__(manager, numba_type, FLOATS)


extending.register_model(VectorType)(VectorModel)
VECTOR = VectorType("Vector")


def intrinsic(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Return a decorator that lets compiled code call an IR-emitting function, and get the type `result`.

    The function gets an IR builder and then each argument: an array as a pointer, an integer in 64 bits, and
    a float in 32 bits.
    """

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        extending.type_callable(emit)(lambda _context: _typer(result))
        extending.lower_builtin(emit, types.VarArg(types.Any))(_lowering(emit))
        return emit

    return register


def _typer(result: Any) -> Callable[..., Any]:
    return lambda first=None, second=None, third=None: result


def _lowering(emit: Callable[..., Any]) -> Callable[..., Any]:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        arguments = []
        for kind, value in zip(signature.args, values, strict=True):
            if isinstance(kind, types.Array):
                arguments.append(context.make_array(kind)(context, builder, value).data)
            elif isinstance(kind, types.Integer):
                arguments.append(context.cast(builder, value, kind, types.int64))
            elif isinstance(kind, types.Float):
                arguments.append(context.cast(builder, value, kind, types.float32))
            else:
                arguments.append(value)
        return emit(builder, *arguments) or context.get_dummy_value()

    return lower


@intrinsic(VECTOR)
def zeros(_builder: Any) -> Any:
    return FLOATS(None)


@intrinsic(VECTOR)
def load(builder: Any, table: Any, row: Any) -> Any:
    return builder.load(_row(builder, table, row), align=4)


@intrinsic(types.none)
def store(builder: Any, table: Any, row: Any, vector: Any) -> Any:
    builder.store(vector, _row(builder, table, row), align=4)


@intrinsic(VECTOR)
def relu(builder: Any, vector: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", vector, FLOATS(None)), vector, FLOATS(None))


@intrinsic(types.float32)
def dot(builder: Any, vector: Any, other: Any) -> Any:
    products = builder.fmul(vector, other, flags=FAST)
    return _call(builder, f"llvm.vector.reduce.fadd.v{WIDTH}f32", FLOAT, FLOAT(0), products, fastmath=FAST)


@intrinsic(VECTOR)
def matmul(builder: Any, vector: Any, table: Any, row: Any) -> Any:
    """Multiply a vector by the square matrix that begins at this row of the table."""
    # There are four partial sums, so that each addition need not wait for the last.
    sums = [FLOATS(None)] * 4
    for lane in range(WIDTH):
        factor = _broadcast(builder, builder.extract_element(vector, LANE(lane)), WIDTH)
        product = builder.fmul(factor, load(builder, table, builder.add(row, INTEGER(lane))), flags=FAST)
        sums[lane % 4] = builder.fadd(sums[lane % 4], product, flags=("contract",))
    return builder.fadd(builder.fadd(*sums[:2]), builder.fadd(*sums[2:]))


@intrinsic(types.int64)
def union(builder: Any, flags: Any, start: Any) -> Any:
    found = ir.VectorType(BYTE, BLOCK)(None)
    for offset in range(0, BOARD_SPAN, BLOCK):
        found = builder.or_(found, _block(builder, flags, builder.add(start, INTEGER(offset))))
    return builder.zext(_call(builder, f"llvm.vector.reduce.or.v{BLOCK}i8", BYTE, found), INTEGER)


@intrinsic(types.int64)
def mask_at_least(builder: Any, values: Any, start: Any, least: Any) -> Any:
    bounds = _broadcast(builder, builder.trunc(least, BYTE), BLOCK)
    return builder.bitcast(builder.icmp_unsigned(">=", _block(builder, values, start), bounds), INTEGER)


@intrinsic(types.int64)
def lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, ir.IntType(1)(1))


def _add(builder: Any, vector: Any, other: Any) -> Any:
    return builder.fadd(vector, other, flags=FAST)


def _multiply(builder: Any, vector: Any, factor: Any) -> Any:
    factors = factor if factor.type == FLOATS else _broadcast(builder, factor, WIDTH)
    return builder.fmul(vector, factors, flags=FAST)


def _overload(operation: Callable[..., Any], emit: Callable[..., Any]) -> None:
    extending.type_callable(operation)(
        lambda _context: lambda left, _right: VECTOR if left == VECTOR else None
    )
    extending.lower_builtin(operation, VectorType, types.Any)(_lowering(emit))


_overload(operator.add, _add)
_overload(operator.mul, _multiply)


def _row(builder: Any, table: Any, row: Any) -> Any:
    return builder.bitcast(builder.gep(table, [builder.mul(row, INTEGER(WIDTH))]), FLOATS.as_pointer())


def _block(builder: Any, values: Any, start: Any) -> Any:
    pointer = builder.bitcast(builder.gep(values, [start]), ir.VectorType(BYTE, BLOCK).as_pointer())
    return builder.load(pointer, align=1)


def _broadcast(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(LANE, count)(None))


def _call(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [it.type for it in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments, **options)
