"""What an output may replace, and who may read it.

outputs = Outputs(inputs, force)
output = outputs.claim(path, MODEL)  # before the work starts
...
with output.open() as file:
"""

import gzip
import os
import re
import stat
import sys
import zlib
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from foretext.atomic import StrPath, check_target, replacing
from foretext.errors import ForetextError
from foretext.locations import PROFILE_ID, PROFILE_SUFFIXES, is_open_profile, is_profile


class Kind(NamedTuple):
    name: str
    start: bytes  # a pattern for the first bytes of such a file
    forceable: bool = True


MODEL = Kind("a foretext model", rb"FORETEXT.\0\0\0")
ARPA_COMMENT = b"# foretext "
ARPA = Kind("an ARPA model", ARPA_COMMENT + rb"\{|\s*\\data\\\s+ngram ")
LOG = Kind("an evaluation log", rb'\{"model": "[^\n]*", "method": "[^\n]*", "file": "[^\n]*", "line": \d')
REPORT = Kind("a corpus report", rb'<!doctype html>.{,400}<title>Corpus report<|\{"files": \[\{"name": ".*?", "bytes"')
EXPORT = Kind("a profile export", rb'\{"foretext_profile": \d')
# Training resumes from a checkpoint, so it has no use for any other file there.
CHECKPOINT = Kind("a checkpoint", rb'.{8}\{"__metadata__":\{[^}]*"windows_seen"', forceable=False)
PROFILE = Kind("a writer's profile", rb"SQLite format 3\0.{52}" + PROFILE_ID, forceable=False)
_PACKAGE = Path(__file__).resolve().parent
_KINDS = (MODEL, ARPA, LOG, REPORT, EXPORT, CHECKPOINT, PROFILE)


class Output(NamedTuple):
    path: StrPath
    private: bool = False  # only its owner may read it

    def open(self) -> AbstractContextManager[BinaryIO]:
        return replacing(self.path, private=self.private)


class Outputs:
    """The outputs of one run. `inputs` are all the files that it reads: "-" is standard input, and None is skipped."""

    def __init__(self, inputs: Iterable[StrPath | None] = (), force: bool = False) -> None:
        self.force = force
        self._inputs = {os.fspath(path): status for path in inputs if path and (status := _status(path))}
        self._claimed: set[str] = set()

    def claim(self, path: StrPath, kind: Kind) -> Output:
        """Refuse a path that holds anything but an earlier output of this kind, unless forced."""
        output = self.reserve(path)
        if holds_something(path) and kind_of(path) != kind and not (self.force and kind.forceable):
            raise occupied(path, kind.name, kind.forceable)
        return output

    def reserve(self, path: StrPath) -> Output:
        """Refuse an input, another output and a profile, even if forced."""
        check_target(path)
        if os.path.exists(path) and any(os.path.samestat(os.stat(path), each) for each in self._inputs.values()):
            raise ForetextError(f"{path} is also an input. Write to another name.")
        real = os.path.realpath(path)
        if any(is_profile(real.removesuffix(suffix)) for suffix in PROFILE_SUFFIXES if real.endswith(suffix)):
            raise ForetextError(f"{path} belongs to a writer's profile. Write to another name.")
        if real.casefold() in self._claimed:  # Windows and macOS ignore case
            raise ForetextError(f"{path} is named for two outputs. Give each its own name.")
        self._claimed.add(real.casefold())
        return Output(path, self.private(path))

    def private(self, path: StrPath | None = None) -> bool:
        """Whether some input is closed to other users. A closed folder does not count if it also holds `path`."""
        # An included model is public, wherever the package is installed.
        inputs = {each: status for each, status in self._inputs.items() if _PACKAGE not in Path(each).resolve().parents}
        if any(not status.st_mode & stat.S_IROTH for status in inputs.values()):
            return True
        shared = set(Path(path or ".").resolve().parents) | ({Path.cwd()} if path is None else set())
        folders = {folder for each in inputs if each != "-" for folder in Path(each).resolve().parents}
        return any(not folder.stat().st_mode & stat.S_IXOTH for folder in folders - shared)


def model_kind(path: StrPath) -> Kind:
    """The format in which a model is written under this name."""
    return ARPA if os.fspath(path).lower().endswith((".arpa", ".arpa.gz")) else MODEL


def holds_something(path: StrPath) -> bool:
    return os.path.exists(path) and os.path.getsize(path) > 0


def occupied(path: StrPath, expected: str, forceable: bool = True) -> ForetextError:
    fix = "Write to another name, or add --force to replace it." if forceable else "Write to another name."
    return ForetextError(f"{path} already exists, and is not {expected}. {fix}")


def kind_of(path: StrPath) -> Kind | None:
    """The kind of output that a file is, if any."""
    if is_open_profile(path):
        return PROFILE
    try:
        with (gzip.open if os.fspath(path).lower().endswith(".arpa.gz") else open)(path, "rb") as file:
            head = file.read(4096)
    except (OSError, EOFError, zlib.error):
        return None
    return next((kind for kind in _KINDS if re.match(kind.start, head, re.DOTALL)), None)


def _status(path: StrPath) -> os.stat_result | None:
    """None if there is no such file, which its reader will report."""
    try:
        return os.fstat(sys.stdin.fileno()) if path == "-" else os.stat(path)
    except (OSError, ValueError):
        return None
