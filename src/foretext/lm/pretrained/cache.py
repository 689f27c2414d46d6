"""The attention cache of every writer at once: a trie of tokens in a fixed pool of memory.

A token's keys and values depend only on the tokens up to it, so texts share whatever start they have in common.
Typing extends a path; an edit or a look-ahead forks one; going back finds the old path still there.
"""

from collections import OrderedDict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

ROOT = -1
Edge = tuple[int, int]  # The parent's slot in the pool, and a token.


class AttentionCache:
    """Moves keys and values between the pool and the runtime's `memory`. Not thread-safe."""

    def __init__(self, memory: NDArray[np.float32], max_bytes: int) -> None:
        self._memory = np.moveaxis(memory, 2, 0)  # A view, indexed by position.
        one_token = self._memory[0]
        slots = max(max_bytes // one_token.nbytes, len(self._memory))
        self._pool = np.empty((slots, *one_token.shape), np.float32)
        # Least recently used first. A parent is always later than its children, so the first is always a leaf.
        self._slots: OrderedDict[Edge, int] = OrderedDict()
        self._in_memory: Sequence[int] = ()

    def restore(self, tokens: Sequence[int]) -> int:
        """Put the longest known start of `tokens` in memory, and return its length."""
        path = self._find(tokens)
        same = 0
        for ours, theirs in zip(self._in_memory, tokens[: len(path)], strict=False):
            if ours != theirs:
                break
            same += 1
        self._in_memory = tokens[:same]  # True even if the copy is interrupted.
        for position in range(same, len(path)):
            self._memory[position] = self._pool[self._slots[path[position]]]
        self._in_memory = tokens[: len(path)]
        return len(path)

    def keep(self, tokens: Sequence[int]) -> None:
        """Record that memory now holds `tokens`, and copy the new ones to the pool."""
        self._in_memory = tokens
        path = self._find(tokens)
        self._touch(path)
        try:
            for position in range(len(path), len(tokens)):
                full = len(self._slots) == len(self._pool)
                slot = self._slots.popitem(last=False)[1] if full else len(self._slots)
                self._pool[slot] = self._memory[position]
                path.append((self._slots[path[-1]] if path else ROOT, tokens[position]))
                self._slots[path[-1]] = slot
            self._touch(path)
        except BaseException:  # Ctrl-C here could leave one slot with two owners.
            self._slots.clear()
            raise

    def _find(self, tokens: Sequence[int]) -> list[Edge]:
        path, parent = [], ROOT
        for token in tokens:
            edge = parent, token
            if edge not in self._slots:
                break
            path.append(edge)
            parent = self._slots[edge]
        return path

    def _touch(self, path: list[Edge]) -> None:
        for edge in reversed(path):
            self._slots.move_to_end(edge)
