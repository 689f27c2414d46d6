"""Stage 5. In: pieces of columns, in trie order. Out: the model file. Only one piece is in memory at a time."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import IO, Any

import numpy as np

from foretext.arrays import Array, index_type
from foretext.build.store import Stored
from foretext.jit import kernel
from foretext.model import container
from foretext.model.trie import EXACT_BOOK


def pack(file: IO[bytes], header: Mapping[str, Any], whole: Mapping[str, Array], pieces: Sequence[Stored]) -> None:
    """Write the arrays that are `whole`, then each column of the pieces."""
    holders: dict[str, list[Stored]] = {}
    for piece in pieces:
        for name in piece.names:
            holders.setdefault(name, []).append(piece)
    index = index_type(max(header["tokens"], *(sum(each.rows(name) for each in holders[name]) for name in holders)))
    shifts = [link_shift(max(map(_peak, _read(holders, f"{n}.fan")))) for n in range(header["order"])]

    def arrays() -> Iterator[tuple[str, container.Pieces]]:
        yield from whole.items()
        for name in sorted(holders):
            stem, _, field = name.rpartition(".")
            if field == "fan":
                bases: list[Array] = []
                start = 1 if stem == "0" else 0  # <s> follows nothing, so the empty context's run starts after it
                yield f"{stem}.offset", _links(_read(holders, name), start, shifts[int(stem)], index, bases)
                yield f"{stem}.base", bases
            elif field == "wide_at":
                starts = np.cumsum([0, *(piece.rows(f"{stem}.codes") for piece in holders[name][:-1])])
                yield name, ((at + start).astype(index) for at, start in zip(_read(holders, name), starts, strict=True))
            elif field == "wide":
                yield name, (wide.astype(index) for wide in _read(holders, name))
                if f"{stem}.book" not in holders:
                    yield f"{stem}.book", EXACT_BOOK
            else:
                yield name, _read(holders, name)

    container.write(file, {**header, "index": index.str, "shifts": [*shifts, 0]}, arrays())


def link_shift(widest_fan: int) -> int:
    """The most nodes, as a power of two up to 64, whose continuations a 16-bit offset is sure to span."""
    return min(6, (0xFFFF // max(widest_fan, 1) + 1).bit_length() - 1)


def _peak(fan: Array) -> int:
    return int(fan.max(initial=0))


def _read(holders: Mapping[str, list[Stored]], name: str) -> Iterator[Array]:
    return (piece.read(name) for piece in holders[name])


def _links(fans: Iterator[Array], start: int, shift: int, index: Any, bases: list[Array]) -> Iterator[Array]:
    """Yield the pieces of the offsets, and gather those of the bases."""
    state = np.array([0, start, 0], np.int64)
    for fan in chain(fans, [np.zeros(1, np.uint8)]):
        base, offset = _link(fan.astype(np.uint32), shift, state)
        bases.append(base.astype(index))
        yield offset


@kernel
def _link(fan: Array, shift: int, state: Array) -> tuple[Array, Array]:
    node, start, base = state
    bases, offsets = np.empty((len(fan) >> shift) + 2, np.int64), np.empty(len(fan), np.uint16)
    count = 0
    for i in range(len(fan)):
        if (node + i) & ((1 << shift) - 1) == 0:
            bases[count] = base = start
            count += 1
        offsets[i] = start - base
        start += fan[i]
    state[0], state[1], state[2] = node + len(fan), start, base
    return bases[:count], offsets
