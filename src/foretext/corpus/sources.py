"""Paths in, readable files out: folders, standard input, compressed files and members of a zip."""

import bz2
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from fnmatch import fnmatch
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from isal import igzip, isal_zlib

from foretext.atomic import StrPath
from foretext.errors import ForetextError

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": igzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_READ_ERRORS: tuple[type[Exception], ...] = (
    OSError,
    EOFError,
    zlib.error,
    isal_zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)
Paths = StrPath | Iterable[StrPath]


class Source(NamedTuple):
    path: str  # "-" is standard input
    member: str = ""  # within a zip
    named: bool = True  # the user named this very file, not its folder

    @property
    def name(self) -> str:
        name = "standard input" if self.path == "-" else f"{self.path}:{self.member}" if self.member else self.path
        return name.encode(errors="replace").decode()

    @property
    def suffix(self) -> str:
        """The suffix under any compression: '.csv' for 'a.CSV.gz'."""
        path = PurePath((self.member or self.path).lower())
        return PurePath(path.stem).suffix if path.suffix in _DECOMPRESSORS else path.suffix

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The decompressed bytes."""
        with _tokenizer(self.name), ExitStack() as stack:
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(self.path))
                try:
                    file = stack.enter_context(archive.open(self.member))
                except RuntimeError as error:
                    raise ForetextError(f"{self.name} is encrypted or oddly compressed. Unpack it first.") from error
            else:
                file = sys.stdin.buffer if self.path == "-" else stack.enter_context(open(self.path, "rb"))
            decompress = _DECOMPRESSORS.get(PurePath(self.member or self.path).suffix.lower())
            yield stack.enter_context(decompress(file, "rb")) if decompress else file


@contextmanager
def _tokenizer(name: str) -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        if isinstance(error, OSError) and error.strerror:
            raise ForetextError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
        raise ForetextError(f"Cannot unpack {name}: {error}. It is cut short, damaged or misnamed.") from error


def find_sources(paths: Paths, members: Sequence[str] = ()) -> list[Source]:
    """Every file behind `paths`, in a fixed order. `members` are glob patterns that choose within a zip."""
    sources: list[Source] = []
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    for path in [os.fspath(each) for each in given]:
        if os.path.isdir(path):
            inside = sorted(each for each in Path(path).rglob("*") if each.is_file())
            files = [Source(str(each), named=False) for each in inside if not _hidden(each.relative_to(path))]
            if not files:
                raise ForetextError(f"The folder {path} holds no files. Name a folder of text files.")
        elif path == "-" or os.path.exists(path):
            files = [Source(path)]
        else:
            raise ForetextError(f"{path[:200]} does not exist. Give the path of a text file or a folder.")
        for file in files:
            sources += _members(file.path, members) if file.path.lower().endswith(".zip") else [file]
    if not sources:
        raise ForetextError("No input was given. Name a text file, a folder, or - for standard input.")
    return sources


def _hidden(path: PurePath) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in path.parts)


def _members(path: str, patterns: Sequence[str]) -> list[Source]:
    with _tokenizer(path), zipfile.ZipFile(path) as archive:
        names = sorted(each.filename for each in archive.infolist() if not each.is_dir())
    names = [name for name in names if not _hidden(PurePath(name))]
    listing = ", ".join(names[:12]) + (", ..." if len(names) > 12 else "")
    if not patterns and len(names) != 1:
        raise ForetextError(f"{path} holds {len(names)} files ({listing}). Choose with --member PATTERN, or '*'.")
    chosen: set[str] = set()
    for pattern in patterns or ["*"]:
        matches = {name for name in names if fnmatch(name, pattern) or fnmatch(PurePath(name).name, pattern)}
        if not matches:
            raise ForetextError(f"No file in {path} matches --member {pattern}. It holds {listing}.")
        chosen |= matches
    return [Source(path, name) for name in sorted(chosen)]
