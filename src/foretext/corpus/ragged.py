"""Many short sequences in one array."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.jit import kernel


class Ragged(NamedTuple):
    """Row i is values[offsets[i]:offsets[i + 1]]. Rows of text are UTF-8 and end in a newline."""

    values: Array
    offsets: Array

    @classmethod
    def of_text(cls, rows: Iterable[str]) -> "Ragged":
        values = np.frombuffer(bytearray("\n".join([*rows, ""]).encode()), np.uint8)
        return cls(values, np.append(0, np.flatnonzero(values == ord("\n")) + 1))

    @classmethod
    def of_stream(cls, stream: Array) -> "Ragged":
        """From ids in which a negative one ends each row."""
        ends = np.flatnonzero(stream < 0)
        return cls(stream[stream >= 0], np.append(0, ends - np.arange(len(ends))))

    @classmethod
    def join(cls, parts: "list[Ragged]") -> "Ragged":
        lengths = np.concatenate([[0], *(np.diff(part.offsets) for part in parts)])
        return cls(np.concatenate([part.values for part in parts]), lengths.cumsum())

    @property
    def rows(self) -> int:
        return len(self.offsets) - 1

    def take(self, rows: Array) -> "Ragged":
        return Ragged(*_take(self.values, self.offsets, rows.astype(np.int64)))

    def part(self, first: int, end: int) -> "Ragged":
        offsets = self.offsets[first : end + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    def text(self) -> str:
        return str(self.values.data, "utf-8", "replace")

    def strings(self) -> list[str]:
        return self.text().split("\n")[:-1]


@kernel
def _take(values: Array, offsets: Array, rows: Array) -> tuple[Array, Array]:
    starts = np.zeros(len(rows) + 1, np.int64)
    for i, row in enumerate(rows):
        starts[i + 1] = starts[i] + offsets[row + 1] - offsets[row]
    taken = np.empty(starts[-1], values.dtype)
    for i, row in enumerate(rows):
        for j in range(starts[i + 1] - starts[i]):
            taken[starts[i] + j] = values[offsets[row] + j]
    return taken, starts
