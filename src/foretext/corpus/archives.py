"""The members of a zip, each read in little memory however far it unpacks."""

import bz2
import copy
import io
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any

from foretext.errors import ForetextError

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # flags
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


class Archive:
    """The list of members is read once, but the file is open only while a member is."""

    def __init__(self, opener: Callable[[], IO[bytes]]) -> None:
        self._opener = opener
        with opener() as file:
            self._zip = zipfile.ZipFile(file)
        self.members = {name: each for each in self._zip.infolist() if not (name := _name(each)).endswith("/")}

    @contextmanager
    def open(self, member: str, name: str) -> Iterator[IO[bytes]]:
        info = self.members[member]
        if info.flag_bits & _ENCRYPTED or info.compress_type not in _METHODS:
            raise ForetextError(f"{name} is encrypted or oddly compressed. Unpack it first.")
        with self._opener() as self._zip.fp:
            # zipfile bounds the output of deflate alone. Of the others, it unpacks whatever a read brings in.
            if info.compress_type == zipfile.ZIP_BZIP2:
                with self._zip.open(_as_stored(info)) as packed, bz2.open(packed) as file:
                    yield file
            else:
                with self._zip.open(info) as file:
                    yield io.BufferedReader(_SmallReads(file)) if info.compress_type == zipfile.ZIP_LZMA else file


class _SmallReads(io.RawIOBase):
    """4 kB of LZMA unpack to 30 MB at most."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read(min(len(buffer), 4096))
        buffer[: len(data)] = data
        return len(data)


def _as_stored(info: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """The entry of a member's packed bytes. They have no checksum, but bzip2 has its own."""
    stored = copy.copy(info)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, info.compress_size
    del stored.CRC
    return stored


def _name(info: zipfile.ZipInfo) -> str:
    """As a user would type it. Windows may write backslashes; macOS writes decomposed UTF-8, and does not flag it."""
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return plain_name(name)


def plain_name(name: str) -> str:
    return unicodedata.normalize("NFC", name.replace("\\", "/"))
