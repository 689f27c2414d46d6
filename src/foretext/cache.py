"""The memory cap that every query cache shares."""

from collections.abc import Callable
from threading import Lock
from typing import Any, ClassVar, TypeVar
from weakref import WeakValueDictionary

K = TypeVar("K")
V = TypeVar("V")

CAP = 64_000_000  # bytes
WRITERS = 128  # this many can type at once and each keep their state


class Cache(dict[K, V]):
    """A dict of values that can be computed again. When all caches together pass CAP, all are emptied.

    A read is a plain dict look-up, which is atomic, so threads need no lock.
    """

    _all: ClassVar["WeakValueDictionary[int, Cache[Any, Any]]"] = WeakValueDictionary()
    _used = 0

    def __init__(self) -> None:
        Cache._all[id(self)] = self

    def keep(self, key: K, value: V, size: int) -> V:
        """Store a value of about `size` bytes, and return it."""
        Cache._used += size
        if Cache._used > CAP:
            clear_caches()
        self[key] = value
        return value


def clear_caches() -> None:
    Cache._used = 0
    for reference in Cache._all.valuerefs():
        if (cache := reference()) is not None:
            cache.clear()


class Recent(Cache[K, V]):
    """The last `size` values used, outside the shared cap: what the next few key presses will ask for again."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self._size, self._lock = size, Lock()

    def recall(self, key: K) -> V | None:
        with self._lock:
            value = self.pop(key, None)
            if value is not None:
                self[key] = value
        return value

    def note(self, key: K, value: V) -> V:
        with self._lock:
            self[key] = value
            if len(self) > self._size:
                del self[next(iter(self))]
        return value

    def recall_or_make(self, key: K, make: Callable[[], V]) -> V:
        found = self.recall(key)
        return self.note(key, make()) if found is None else found

    def clear(self) -> None:
        with self._lock:
            super().clear()
