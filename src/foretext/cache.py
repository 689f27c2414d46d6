"""The memory cap that every query cache shares."""

from typing import Any, ClassVar, TypeVar
from weakref import WeakValueDictionary

K = TypeVar("K")
V = TypeVar("V")

_RECENT = 64
CAP = 64_000_000  # bytes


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
    """For what only the next few key presses will ask for again. Being small, it stays out of the shared cap."""

    def note(self, key: K, value: V) -> V:
        if len(self) >= _RECENT:
            self.clear()
        self[key] = value
        return value
