"""Paths in, readable files out: folders, standard input, compressed files and members of a zip."""

import bz2
import lzma
import os
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from foretext import fast_gzip
from foretext.atomic import StrPath
from foretext.corpus.archives import Archive
from foretext.corpus.finding import expand, files_in, is_hidden, matches, without
from foretext.errors import ChoiceNeeded, ForetextError
from foretext.locations import open_input

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": fast_gzip.gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_READ_ERRORS: tuple[type[Exception], ...] = (
    OSError,
    EOFError,
    NotImplementedError,  # a zip that needs a later version
    UnicodeDecodeError,  # a name in a zip
    zlib.error,
    fast_gzip.zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
)
Paths = StrPath | Iterable[StrPath]


class Source(NamedTuple):
    path: str  # "-" is standard input
    member: str = ""  # within a zip
    archive: Archive | None = None
    found_as: str = ""  # its path in the folder or zip that the user named; empty if they named this very file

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
        with _reporting(self.name), ExitStack() as stack:
            if self.archive:
                file = stack.enter_context(self.archive.open(self.member, self.name))
            else:
                file = sys.stdin.buffer if self.path == "-" else stack.enter_context(open_input(self.path))
            decompress = _DECOMPRESSORS.get(PurePath(self.member or self.path).suffix.lower())
            yield stack.enter_context(decompress(file, "rb")) if decompress else file


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except _READ_ERRORS as error:
        if isinstance(error, OSError) and error.strerror:
            raise ForetextError(f"Cannot read {name}: {error.strerror}. Check the path.") from error
        raise ForetextError(f"Cannot unpack {name}: {error}. It is cut short, damaged or misnamed.") from error


def find_sources(paths: Paths, members: Sequence[str] = (), exclude: Sequence[str] = ()) -> list[Source]:
    """Every file behind `paths`, in a fixed order. Glob patterns choose `members` of a zip, and `exclude` files."""
    given = paths if isinstance(paths, Iterable) and not isinstance(paths, str | bytes) else [paths]
    sources: list[Source] = []
    for path in (path for each in given for path in expand(each)):
        if os.path.isdir(path):
            files = [Source(each, found_as=_relative(each, path)) for each in files_in(path, exclude)]
            if not files:
                raise ForetextError(f"The folder {path} holds no files to read. Name a folder of text or documents.")
        else:
            files = [] if matches(path, exclude) else [Source(path)]
        for file in files:
            with skippable(file):
                sources += _members(file, members, exclude) if file.path.lower().endswith(".zip") else [file]
    if not sources:
        raise ForetextError("No input is left to read. Name a file, a folder, or - for standard input.")
    return sources


@contextmanager
def skippable(source: Source) -> Iterator[None]:
    """If one file of many cannot be read, say how to go on without it."""
    try:
        yield
    except ForetextError as error:
        if source.found_as:
            error.args = (f"{error} {without(source.found_as)}",)
        raise


def _relative(path: str, folder: str) -> str:
    return PurePath(path).relative_to(folder).as_posix()


def _members(file: Source, patterns: Sequence[str], exclude: Sequence[str]) -> list[Source]:
    with _reporting(file.path):
        archive = Archive(lambda: open_input(file.path))
    names = sorted(name for name in archive.members if not is_hidden(name) and not matches(name, exclude))
    if not names:
        raise ForetextError(f"{file.path} holds no files to read. Name a zip of text or documents.")
    if not patterns and len(names) > 1:
        fix = "Take all with --member '*', or choose with --member PATTERN from: {choices}."
        raise ChoiceNeeded(f"{file.path} holds {len(names)} files.", "member", names, fix)
    for pattern in patterns:
        if not any(matches(name, [pattern]) for name in names):
            raise ChoiceNeeded(f"No file in {file.path} matches {pattern}.", "member", names)
    chosen = [name for name in names if not patterns or matches(name, patterns)]
    return [Source(file.path, name, archive, name if len(chosen) > 1 else file.found_as) for name in chosen]
