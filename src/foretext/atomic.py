"""Write a file so that readers see the old one or the whole new one, never a part."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from foretext.errors import ForetextError

StrPath = str | os.PathLike[str]
DRAFT = re.compile(r".+\.[0-9a-f]{8}\.part")  # the name of a file that is still being written


@contextmanager
def replacing(path: StrPath, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` if the block ends well. Only its owner can read a `private` one.

    A path that a user chose goes through `outputs.Outputs` first.
    """
    check_target(path)
    target = os.path.realpath(path)
    mode = 0o600 if private else os.stat(target).st_mode & 0o777 if os.path.exists(target) else 0o666
    draft = f"{target}.{os.urandom(4).hex()}.part"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise _cannot_write(path, error.strerror or str(error)) from error
    finally:
        with suppress(OSError):
            os.unlink(draft)


def check_target(path: StrPath) -> None:
    if not os.fspath(path):
        raise ForetextError("The name of an output is empty. Give the name of a file.")
    if os.path.exists(path) and not os.path.isfile(path):
        raise ForetextError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")
    folder = os.path.dirname(os.path.realpath(path))
    if not os.access(folder, os.W_OK):
        raise _cannot_write(path, "its folder is read-only" if os.path.isdir(folder) else "there is no such folder")


def _cannot_write(path: StrPath, cause: str) -> ForetextError:
    return ForetextError(f"Cannot write {path}: {cause}. Choose a folder that exists, is writable and has room.")
