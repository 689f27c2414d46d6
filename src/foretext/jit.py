"""Numba set-up shared by every kernel. Importing this costs a third of a second, so only what runs a kernel may."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.extending import NativeValue, intrinsic, models, overload, register_jitable, register_model, unbox

F = TypeVar("F", bound=Callable[..., Any])
LANES = 16  # items that one vector instruction compares
TILE = 64  # outputs that `multiply_tile` keeps in registers
_OPTIONS = {"nogil": True, "error_model": "numpy"}
_ANY_ORDER = ("reassoc", "contract", "nsz")


def kernel(function: F, **options: object) -> F:
    """Compile a function that Python calls. It releases the GIL, so threads run it side by side."""
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS | options)(function))
    except RuntimeError:  # Numba found no writable folder for its cache
        return cast(F, numba.njit(**_OPTIONS | options)(function))


def bare_kernel(function: F) -> F:
    """A kernel that makes and returns no arrays. It needs no reference counts, which can double a loop's time."""
    return kernel(function, _nrt=False)


def brief_kernel(function: F) -> F:
    """A kernel that runs for microseconds. It keeps the GIL, which a busy thread would take milliseconds to return."""
    return kernel(function, nogil=False)


def arithmetic_kernel(function: F) -> F:
    """A brief, bare kernel for queries. It may add up floats in any order, which lets it use vector instructions."""
    compiled: Any = kernel(function, nogil=False, _nrt=False, fastmath=set(_ANY_ORDER), no_cfunc_wrapper=True)
    if isinstance(compiled._cache, FunctionCache):
        compiled._cache = _SelfContainedCache(function)
    return cast(F, compiled)


class _SelfContainedCache(FunctionCache):  # type: ignore[misc]
    """Numba imports its whole compiler before it loads a cached kernel, which doubles the time of `foretext predict`.

    A kernel that allocates nothing needs none of it.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def step(function: F) -> F:
    """Let kernels call a plain function that allocates nothing. It is inlined, with no reference counting."""
    return cast(F, register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(function))


class _PinnedType(types.CPointer):  # type: ignore[misc]
    pass


class Pinned(int):
    """Tuples of one type, laid out as compiled code holds them. A kernel indexes it as it would a list of them.

    Passing a tuple to a kernel converts each of its arrays, which takes longer than scoring a sentence. This is
    converted once, and `bound` passes its address.
    """

    kind: _PinnedType
    _alive: object

    def __new__(cls, items: Sequence[tuple[Any, ...]]) -> "Pinned":
        [kind] = set(map(numba.typeof, items))
        context = cpu_target.target_context
        memory = np.zeros(len(items) * context.get_abi_sizeof(context.get_value_type(kind)), np.uint8)
        pinned = super().__new__(cls, memory.ctypes.data)
        pinned.kind, pinned._alive = _PinnedType(kind), (memory, list(items))
        pin = bound(_pin, [pinned], 0, items[0])
        for place, item in enumerate(items):
            pin(place, item)
        return pinned


def bound(function: Any, first: Sequence[Any], *examples: object) -> Callable[..., Any]:
    """A kernel with its first arguments given. The others must be of the examples' types, as no call checks them."""
    kinds = tuple(each.kind if isinstance(each, Pinned) else numba.typeof(each) for each in (*first, *examples))
    return partial(function.compile(kinds), *first)


@bare_kernel
def _pin(pinned: Any, place: int, item: Any) -> None:
    pinned[place] = item


def _unbox_pinned(kind: Any, value: Any, unboxing: Any) -> Any:
    address = unboxing.pyapi.long_as_voidptr(value)
    return NativeValue(unboxing.builder.bitcast(address, unboxing.context.get_value_type(kind)))


register_model(_PinnedType)(models.PointerModel)
unbox(_PinnedType)(_unbox_pinned)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [context.cast(builder, arguments[1], signature.args[1], types.intp)])


def _load8(typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return types.uint64(array, index), generate


def _store8(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return types.none(array, index, types.uint64), generate


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, arguments), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t] + [cgutils.int32_t] * 3)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, cgutils.int32_t(0), cgutils.int32_t(3), cgutils.int32_t(1)])

    return types.none(array, index), generate


def _trailing_zeros(typing: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.false_bit)

    return types.int64(types.uint64), generate


def _place_of(typing: Any, array: Any, index: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments)
        vector = ir.VectorType(context.get_value_type(array.dtype), LANES)
        items = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        wanted = context.cast(builder, arguments[2], value, array.dtype)
        equal = builder.bitcast(builder.icmp_unsigned("==", items, _splat(builder, wanted, LANES)), ir.IntType(LANES))
        return builder.zext(builder.cttz(equal, cgutils.false_bit), ir.IntType(64))

    return types.int64(array, index, value), generate


def _choose(typing: Any, condition: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(arguments[0], arguments[1], arguments[1].type(0))
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return types.int64(types.boolean, types.int64), generate


def _multiply_tile(tokens: int) -> Any:
    def typed(typing: Any, x: Any, token: Any, tiles: Any, tile: Any, out: Any) -> Any:
        return types.none(x, types.intp, tiles, types.intp, out), generate

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        x, tiles, out = (context.make_array(signature.args[n])(context, builder, arguments[n]) for n in (0, 2, 4))
        tile, index = arguments[3], cgutils.intp_t
        floats, weights = ir.VectorType(ir.FloatType(), TILE), ir.VectorType(ir.IntType(8), TILE)

        def address(array: Any, kind: int, indexes: list[Any], item: Any) -> Any:
            pointer = cgutils.get_item_pointer(context, builder, signature.args[kind], array, indexes)
            return builder.bitcast(pointer, item.as_pointer())

        sums = [
            (builder.add(arguments[1], index(n)), cgutils.alloca_once_value(builder, floats(None)))
            for n in range(tokens)
        ]
        with cgutils.for_range(builder, builder.extract_value(x.shape, 1)) as loop:
            row = builder.sitofp(
                builder.load(address(tiles, 2, [tile, loop.index, index(0)], weights), align=1), floats
            )
            for token, total in sums:
                value = _splat(builder, builder.load(address(x, 0, [token, loop.index], floats.element)), TILE)
                product = builder.fmul(row, value, flags=_ANY_ORDER)
                builder.store(builder.fadd(builder.load(total), product, flags=_ANY_ORDER), total)
        for token, total in sums:
            builder.store(
                builder.load(total), address(out, 4, [token, builder.mul(tile, index(TILE))], floats), align=4
            )

    return intrinsic(typed)


def _splat(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, lanes)(None))


# Machine operations that Numba does not offer. None checks bounds: callers pad their arrays.
load8: Any = intrinsic(_load8)  # load8(bytes, i): bytes i to i + 7 as one little-endian word
store8: Any = intrinsic(_store8)  # store8(bytes, i, word)
prefetch: Any = intrinsic(_prefetch)  # prefetch(array, i): start loading the item, which need not exist
trailing_zeros: Any = intrinsic(_trailing_zeros)
place_of: Any = intrinsic(_place_of)  # place_of(array, i, x): where x first is among LANES items from i, or LANES
only_if: Any = intrinsic(_choose)  # only_if(condition, n): n or 0, never by a jump that could be mispredicted
# multiply_tile_n(x, token, tiles, tile, out): for n tokens from `token`, x[token] @ tiles[tile] gives that tile's part
# of out[token]. The tiles are int8, [tiles, inputs, TILE], and the others float32.
multiply_tile_1, multiply_tile_2, multiply_tile_4 = map(_multiply_tile, (1, 2, 4))
unsigned: Any = numba.uint64  # as an index, it spares the test for a negative one


def _bisect_left(a: Any, x: Any, lo: Any, hi: Any) -> Any:
    def search(a: Any, x: Any, lo: Any, hi: Any) -> Any:
        first, size = numba.int64(lo), numba.int64(hi) - numba.int64(lo)
        while size > 1:
            half = size >> 1
            first += only_if(a[unsigned(first + half - 1)] < x, half)
            size -= half
        return first + (size == 1 and a[unsigned(first)] < x)

    return search


# The trie's look-ups call the standard library's bisect_left; this lets kernels compile the same functions.
overload(bisect_left, jit_options={"forceinline": True, "_nrt": False})(_bisect_left)
