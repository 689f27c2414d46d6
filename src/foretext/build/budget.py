"""How a memory cap is shared out. The per-item costs are measured peaks, rounded up."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from foretext.errors import ForetextError
from foretext.parallel import cores
from foretext.sizes import parse_size, show_size

PROGRAM = 230_000_000  # Python, NumPy and Numba, while it compiles
LEAST = 300_000_000
_PER_CHUNK = 215  # a distinct chunk, while the vocabulary is made; 54 of their bytes cost as much as one more
_PER_BLOCK_BYTE = 30  # a byte of a block of text, in the queue and in one thread
_PER_RECORD = 180  # a record of a partition, while it is counted
_PER_NGRAM = 110  # an n-gram, while a model is shrunk


class Budget(NamedTuple):
    cap: int
    threads: int

    @classmethod
    def of(cls, memory: int | str | None) -> "Budget":
        cap = max(int(0.8 * _available()), LEAST) if memory is None else parse_size(memory)
        if cap < LEAST:
            raise ForetextError(f"--memory must be at least {show_size(LEAST)}: the compiler alone takes most of that.")
        return cls(cap, max(1, min(cores(), (cap - PROGRAM) // 100_000_000)))

    @property
    def free(self) -> int:
        return self.cap - PROGRAM

    @property
    def held(self) -> int:
        """How far the process may grow before intermediate arrays go to disk."""
        return self.free // 5

    @property
    def chunks(self) -> int:
        return int(0.8 * self.free / _PER_CHUNK)

    @property
    def remembered(self) -> int:
        """Bytes of distinct chunks whose clues to secrets are kept. The tables take some fifteen times as much."""
        return min(32 << 20, self.free // 200)

    @property
    def block_bytes(self) -> int:
        return min(8 << 20, self.free // 5 // self.threads // _PER_BLOCK_BYTE)

    @property
    def longest_line(self) -> int:
        return min(200_000_000, self.free // _PER_BLOCK_BYTE)

    @property
    def records(self) -> int:
        return min(1 << 28, int(0.6 * self.free / self.threads / _PER_RECORD))

    @property
    def ngrams(self) -> int:
        return self.free // _PER_NGRAM


def _available() -> int:
    available: int = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # a container's limit, if there is one
        available = min(available, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return available
