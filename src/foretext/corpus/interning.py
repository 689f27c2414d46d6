"""Split bytes at ASCII white space and give each distinct chunk a number."""

from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.corpus.ragged import Ragged
from foretext.jit import bare_kernel, load8, prefetch, step, store8, trailing_zeros

LINE_END = -1
ABSENT = -2
_SPACES = np.uint64(sum(1 << byte for byte in b"\0\t\n\v\f\r "))
_ONES = np.uint64(0x0101010101010101)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_PADDING = b"\n" + bytes(15)  # ends the last chunk, and lets kernels read eight bytes at a time
BATCH = 64


class Table(NamedTuple):
    slots: Array  # open addressing; slot s holds a chunk's first 8 bytes at 2s and (length << 32 | id + 1) at 2s + 1
    text: Array  # the chunks in order of id, a newline after each
    offsets: Array
    size: Array  # one item: the number of chunks


class Interner:
    """Numbers chunks from 0 in order of first appearance."""

    def __init__(self, expected: int = 1024) -> None:
        self.table = _empty_table(1 << (2 * expected).bit_length(), 16 * expected)

    def __len__(self) -> int:
        return int(self.table.size[0])

    @property
    def chunks(self) -> Ragged:
        offsets = self.table.offsets[: len(self) + 1]
        return Ragged(self.table.text[: offsets[-1]], offsets)

    def add(self, lines: bytes | Array) -> Array:
        """The id of each chunk, with LINE_END for each newline."""
        return self._stream(lines, True)

    def find(self, lines: bytes | Array) -> Array:
        """Like `add`, but a new chunk is ABSENT. Threads may call it at once."""
        return self._stream(lines, False)

    def _stream(self, lines: bytes | Array, insert: bool) -> Array:
        data = padded(lines)
        stream = np.empty(len(lines), np.int32)  # the most there can be; pages never written cost nothing
        position, count, batch = 0, 0, np.empty((BATCH, 4), np.int64)  # each chunk's start, length, slot and place
        while True:
            position, count, wanted = intern_chunks(
                self.table, data, position, len(lines), stream, count, insert, batch
            )
            if not wanted:
                stream.resize(count, refcheck=False)
                return stream
            self._grow(wanted)

    def _grow(self, wanted: int) -> None:
        chunks, old = self.chunks, self.table
        crowded = len(self) + BATCH >= len(old.offsets)
        self.table = _empty_table(len(old.slots) // 2 << crowded, 2 * (len(chunks.values) + wanted))
        del old
        self.add(chunks.values)


def padded(data: bytes | Array) -> Array:
    return np.frombuffer(b"".join([memoryview(data), _PADDING]), np.uint8)  # type: ignore[arg-type]


def _empty_table(slots: int, text_bytes: int) -> Table:
    return Table(
        np.zeros(2 * slots, np.uint64),
        np.empty(text_bytes + 16, np.uint8),
        np.zeros(slots // 2, np.int64),
        np.zeros(1, np.int64),
    )


@step
def is_space(byte: Any) -> Any:
    return (byte <= 32) & ((_SPACES >> np.uint64(byte & 63)) & np.uint64(1) != 0)


@step
def chunk_end(data: Array, position: int) -> int:
    """The first white space at or after `position`."""
    while True:
        eight = load8(data, position)
        low = (eight - _ONES * np.uint64(33)) & ~eight & (_ONES << np.uint64(7))  # marks the first byte under 33
        position += int(trailing_zeros(low) >> 3)
        if low:
            if is_space(data[position]):
                return position
            position += 1


@step
def first_bytes(data: Array, start: int, length: int) -> Any:
    """Up to eight bytes as one word. `length` is at least 1."""
    return load8(data, start) & (~np.uint64(0) >> np.uint64(64 - 8 * min(length, 8)))


@step
def home_slot(table: Table, data: Array, start: int, length: int) -> int:
    """Where in `slots` the search for a chunk begins."""
    mixed = first_bytes(data, start, length) * _GOLDEN
    for done in range(8, length, 8):
        mixed = (mixed ^ (mixed >> np.uint64(29)) ^ first_bytes(data, start + done, length - done)) * _GOLDEN
    mixed = (mixed ^ (mixed >> np.uint64(32))) * _GOLDEN
    return np.int64(mixed >> np.uint64(31)) & (len(table.slots) - 2)  # type: ignore[return-value]


@step
def look_up(table: Table, data: Array, start: int, length: int, slot: int) -> tuple[int, int]:
    """A chunk's id or ABSENT, and the slot where the search ended."""
    head = first_bytes(data, start, length)
    while table.slots[slot + 1]:
        entry = np.int64(table.slots[slot + 1])
        if table.slots[slot] == head and entry >> 32 == length:
            found, done = (entry & 0xFFFFFFFF) - 1, 8
            while done < length and first_bytes(data, start + done, length - done) == first_bytes(
                table.text, table.offsets[found] + done, length - done
            ):
                done += 8
            if done >= length:
                return found, slot  # type: ignore[return-value]
        slot = (slot + 2) & (len(table.slots) - 2)
    return ABSENT, slot


@step
def _insert(table: Table, data: Array, start: int, length: int, slot: int) -> int:
    new: int = table.size[0]
    at = table.offsets[new]
    for done in range(0, length, 8):
        store8(table.text, at + done, load8(data, start + done))
    table.text[at + length] = 10
    table.offsets[new + 1] = at + length + 1
    table.slots[slot] = first_bytes(data, start, length)
    table.slots[slot + 1] = length << 32 | (new + 1)
    table.size[0] += 1
    return new


@bare_kernel
def intern_chunks(
    table: Table, data: Array, position: int, end: int, stream: Array, count: int, insert: bool, batch: Array
) -> tuple[int, int, int]:
    """Append to stream[:count]. Returns the new position and count, and the bytes of room wanted if it stopped early.

    A batch of chunks is hashed before any is looked up, so that their slots load from memory side by side.
    """
    while position < end:
        began, written, size = position, count, 0
        while size < BATCH and position < end:
            stop = chunk_end(data, position)
            if stop > position:
                slot = home_slot(table, data, position, stop - position)
                prefetch(table.slots, slot)
                batch[size, 0], batch[size, 1], batch[size, 2], batch[size, 3] = position, stop - position, slot, count
                size += 1
                count += 1
            if data[stop] == 10 and stop < end:
                stream[count] = LINE_END
                count += 1
            position = stop + 1
        known, wanted = table.size[0], position - began + 16
        if insert and (known + size >= len(table.offsets) or table.offsets[known] + wanted > len(table.text)):
            return began, written, wanted
        for i in range(size):
            found, slot = look_up(table, data, batch[i, 0], batch[i, 1], batch[i, 2])
            if found == ABSENT and insert:
                found = _insert(table, data, batch[i, 0], batch[i, 1], slot)
            stream[batch[i, 3]] = found
    return position, count, 0
