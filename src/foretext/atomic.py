"""Write a file so that readers see the old one or the whole new one, never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from foretext.errors import ForetextError

StrPath = str | os.PathLike[str]


@contextmanager
def replacing(path: StrPath, *, private: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` if the block ends well. Only its owner can read a `private` one."""
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        raise ForetextError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")
    mode = 0o600 if private else os.stat(target).st_mode & 0o777 if os.path.exists(target) else 0o666
    draft = f"{target}.{os.urandom(4).hex()}.part"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise ForetextError(
            f"Cannot write {path}: {error.strerror or error}. Choose a folder that exists, is writable and has room."
        ) from error
    finally:
        with suppress(OSError):
            os.unlink(draft)
