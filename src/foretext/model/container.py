"""The model file: a preamble, named arrays, and a JSON header that lists them. See docs/formats.md."""

import json
import mmap
import os
import struct
from collections.abc import Iterable, Mapping
from typing import IO, Any

import numpy as np
from xxhash import xxh3_64, xxh3_64_intdigest

from foretext.arrays import Array
from foretext.errors import ForetextError

MAGIC = b"FORETEXT"
VERSION = 1
ALIGNMENT = 64
SMALL = 64_000_000  # a copy of up to this many bytes is in memory, and a larger one in a temporary file
# magic, version, file size, header offset, header checksum, checksum of all between the preamble and the header
_PREAMBLE = struct.Struct("<8sQQQQQ16x")
_TYPES = ("|u1", "|i1", "<u2", "<u4", "<u8", "<f4")
Pieces = Array | Iterable[Array]  # an array, or at least one consecutive part of it


def write(file: IO[bytes], header: Mapping[str, Any], arrays: Iterable[tuple[str, Pieces]]) -> None:
    file.write(bytes(_PREAMBLE.size))
    checksum, listing = xxh3_64(), {}
    for name, pieces in arrays:
        offset, rows = file.tell(), 0
        for piece in [pieces] if isinstance(pieces, np.ndarray) else pieces:
            data = np.ascontiguousarray(piece).reshape(-1).view(np.uint8).data
            file.write(data)
            checksum.update(data)
            rows += len(piece)
        listing[name] = [piece.dtype.str, offset, [rows, *piece.shape[1:]]]
        padding = bytes(-file.tell() % ALIGNMENT)
        file.write(padding)
        checksum.update(padding)
    text, offset = json.dumps({**header, "arrays": listing}, separators=(",", ":")).encode(), file.tell()
    file.write(text)
    file.seek(0)
    file.write(
        _PREAMBLE.pack(MAGIC, VERSION, offset + len(text), offset, xxh3_64_intdigest(text), checksum.intdigest())
    )
    file.flush()


def not_a_model(name: str) -> ForetextError:
    return ForetextError(f"{name} is not a foretext model or an ARPA file. Make one from text with `foretext train`.")


def damaged(name: str, what: str) -> ForetextError:
    return ForetextError(f"{name} is damaged ({what}). Copy or train the model again.")


def contents(file: IO[bytes], copy: bool | None = None) -> memoryview:
    """An open file's bytes, read-only: mapped in place, or else copied.

    A map costs nothing to make, and processes share it. But writing over a mapped file kills the process, and Windows
    will not replace one. So by default a file is copied if it is small, and on Windows always.
    """
    size = file.seek(0, os.SEEK_END)
    if copy is None:
        copy = size <= SMALL or os.name == "nt"
    if size and not copy:
        return _mapped(file)
    file.seek(0)
    if size <= SMALL:
        return memoryview(file.read())
    import shutil  # these two would slow the start of every command
    import tempfile

    with tempfile.TemporaryFile() as spare:
        shutil.copyfileobj(file, spare)
        return _mapped(spare)


def _mapped(file: IO[bytes]) -> memoryview:
    file.flush()
    position = os.lseek(file.fileno(), 0, os.SEEK_CUR)
    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    os.lseek(file.fileno(), position, os.SEEK_SET)  # on Windows mmap rewinds the file, unknown to its buffer
    return memoryview(data)


class Container:
    """A file's contents. Only the preamble and header are read; the arrays are views of the rest."""

    def __init__(self, data: memoryview, name: str) -> None:
        self.data, self.name, self.size = data, name, len(data)
        preamble = bytes(data[: _PREAMBLE.size])
        if not preamble.startswith(MAGIC):
            raise not_a_model(name)
        _, version, size, self._header_at, header_sum, self._body_sum = _PREAMBLE.unpack(preamble.ljust(_PREAMBLE.size))
        if len(preamble) == _PREAMBLE.size and version > VERSION:
            raise ForetextError(f"{name} has format {version}, newer than this foretext's {VERSION}. Upgrade foretext.")
        if self.size < size:
            raise ForetextError(f"{name} is truncated at {self.size:,} bytes. Copy or train the model again.")
        text = data[self._header_at :]
        if version < 1 or self.size > size or xxh3_64_intdigest(text) != header_sum:
            raise damaged(name, "its header fails the checksum")
        try:
            self.header: dict[str, Any] = json.loads(bytes(text))
            self.arrays = {key: self._array(*entry) for key, entry in self.header.pop("arrays").items()}
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
            raise damaged(name, "its header is malformed") from error

    def _array(self, kind: str, offset: int, shape: list[int]) -> Array:
        if kind not in _TYPES or offset < 0 or offset % ALIGNMENT or min(shape) < 0:
            raise ValueError(kind)
        return np.ndarray(shape, kind, self.data[: self._header_at], offset)

    def verify(self) -> None:
        if xxh3_64_intdigest(self.data[_PREAMBLE.size : self._header_at]) != self._body_sum:
            raise damaged(self.name, "it fails the checksum")
