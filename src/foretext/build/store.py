"""Arrays between stages: in memory while there is room, and otherwise in a scratch folder that workers share."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import prod
from typing import Any, NamedTuple

import numpy as np
import psutil

from foretext.arrays import Array
from foretext.atomic import StrPath
from foretext.errors import ForetextError


class Stored(NamedTuple):
    """Named arrays. Once on disk, it is small enough to send to a worker."""

    arrays: dict[str, Array]
    path: str = ""
    places: Mapping[str, tuple[int, Any, tuple[int, ...]]] = {}  # on disk: offset, type and shape

    @property
    def names(self) -> list[str]:
        return list(self.places or self.arrays)

    def rows(self, name: str) -> int:
        return self.places[name][2][0] if self.path else len(self.arrays[name])

    def read(self, name: str, first: int = 0, end: int | None = None) -> Array:
        if not self.path:
            return self.arrays[name][first:end]
        offset, kind, shape = self.places[name]
        rows = np.empty(((shape[0] if end is None else end) - first, *shape[1:]), kind)
        if rows.size:
            with open(self.path, "rb") as file:
                file.seek(offset + first * prod(shape[1:]) * rows.itemsize)
                if file.readinto(rows.data) != rows.nbytes:
                    raise OSError(0, "a scratch file was cut short")
        return rows

    def discard(self) -> None:
        self.arrays.clear()
        if self.path:
            os.unlink(self.path)


class Store(NamedTuple):
    folder: str
    resident_limit: int  # arrays stay in memory while the process is smaller than this

    def put(self, arrays: Mapping[str, Array]) -> Stored:
        """Each call makes its own file, so a task that is run twice does no harm."""
        if resident() + sum(array.nbytes for array in arrays.values()) < self.resident_limit:
            return Stored(dict(arrays))
        path, places = os.path.join(self.folder, os.urandom(8).hex()), {}
        with open(path, "xb") as file:
            for name, array in arrays.items():
                places[name] = (file.tell(), array.dtype.str, array.shape)
                file.write(np.ascontiguousarray(array).reshape(-1).data)
        return Stored({}, path, places)


def resident() -> int:
    size: int = psutil.Process().memory_info().rss
    return size


@contextmanager
def scratch_store(parent: StrPath | None, room: int) -> Iterator[Store]:
    """A store that may grow this process by `room` bytes. Its folder is private, and is removed whatever happens."""
    try:
        with tempfile.TemporaryDirectory(prefix=".foretext-", dir=parent, ignore_cleanup_errors=True) as folder:
            yield Store(os.path.abspath(folder), resident() + room if room else 0)
    except OSError as error:
        raise ForetextError(
            f"Cannot use the scratch folder {parent or tempfile.gettempdir()}: {error.strerror or error}. "
            "Free some space, or give --scratch a writable folder with room, which any workers can also reach."
        ) from error
