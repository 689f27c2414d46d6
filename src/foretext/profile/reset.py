"""The two ways out of a damaged profile, which SQLite cannot switch off or empty."""

import os
from glob import escape, glob

from foretext.errors import ForetextError
from foretext.locations import PROFILE_SUFFIXES


def set_aside(path: str) -> str:
    """Rename a profile's files, which must be closed, so that it is off and nothing is lost. Returns the new name."""
    path = os.path.realpath(path)
    target = f"{path}.damaged-{os.urandom(4).hex()}"
    try:
        for suffix in PROFILE_SUFFIXES:
            if os.path.exists(path + suffix):
                os.rename(path + suffix, target + suffix)
    except OSError as error:
        raise _stuck(error) from error
    return target


def delete_set_aside(path: str) -> None:
    """Overwrite and delete all that `set_aside` has kept of a profile."""
    try:
        for name in glob(f"{escape(os.path.realpath(path))}.damaged-{'[0-9a-f]' * 8}*"):
            with open(name, "r+b") as file:
                file.write(bytes(os.path.getsize(name)))
                file.flush()
                os.fsync(file.fileno())
            os.unlink(name)
    except OSError as error:
        raise _stuck(error) from error


def _stuck(error: OSError) -> ForetextError:
    return ForetextError(f"Cannot remove {error.filename}: {error.strerror}. Close the programs that use the profile.")
