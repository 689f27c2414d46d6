"""Paths in, files out: what a pattern matches, what a folder holds, and what is left out of either."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from glob import glob
from pathlib import Path, PurePath, PurePosixPath

from foretext.atomic import DRAFT
from foretext.corpus.archives import plain_name
from foretext.errors import ForetextError
from foretext.outputs import kind_of

_SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")


def expand(path: object) -> list[str]:
    """A path that exists, or the paths that it matches: the shells of Windows leave `*.txt` to the program."""
    given = os.fsdecode(path) if isinstance(path, str | bytes | os.PathLike) else ""
    if given == "-" or os.path.exists(given):
        return [given]
    if "\0" in given or not (found := sorted(glob(given))):
        shown = " ".join(str(given or path).split())
        raise ForetextError(
            f"{shown[:200] or 'A file with no name'} does not exist. "
            "Give the path of a file or a folder. In Python, text itself goes in texts=[...]."
        )
    return found


def files_in(folder: str, exclude: Sequence[str]) -> list[str]:
    """In a fixed order, through linked folders too, less what is hidden or excluded and what foretext wrote."""
    return [str(path) for path in _walk(Path(folder), PurePath(), exclude, set())]


def _walk(folder: Path, relative: PurePath, exclude: Sequence[str], seen: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    try:
        inside = sorted(folder.iterdir())
    except OSError as error:
        problem = f"Cannot read the folder {folder}: {error.strerror}. Check its permissions."
        raise ForetextError(f"{problem} {without(relative.as_posix())}" if relative.name else problem) from error
    for path in inside:
        if is_hidden(path.name) or matches((relative / path.name).as_posix(), exclude):
            continue
        if os.path.isdir(path):
            yield from _walk(path, relative / path.name, exclude, seen)
        elif _is_input(path):
            yield path


def _is_input(path: Path) -> bool:
    if not os.path.isfile(path):
        return not os.path.exists(path)  # A broken link is reported when it is read. A pipe or a socket is no text.
    return not DRAFT.fullmatch(path.name) and kind_of(path) is None


def is_hidden(name: str) -> bool:
    """`~$` starts the name of the lock that Word puts beside an open document."""
    return any(part.startswith((".", "~$")) or part in _SYSTEM_FILES for part in PurePosixPath(name).parts)


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern fits a path with forward slashes, or its last part. A name fits itself, brackets and all."""
    if not patterns:
        return False
    forms = (plain_name(name), plain_name(name).rpartition("/")[2])
    return any(form == pattern or fnmatch(form, pattern) for pattern in map(plain_name, patterns) for form in forms)


def without(name: str) -> str:
    return f'To go on without it, add --exclude "{name}".'
