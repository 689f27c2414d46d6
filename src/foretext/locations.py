"""Where the writer's profile is, and how to know one without opening it."""

import os
from contextlib import suppress
from typing import BinaryIO

from foretext.atomic import StrPath
from foretext.errors import ForetextError

PROFILE_ID = b"FTXT"  # SQLite's application id, which is at byte 68 of a database
PROFILE_SUFFIXES = ("", "-wal", "-shm", "-journal")  # the database, and the files that SQLite keeps beside it
open_profiles: dict[int, str] = {}  # the real path of each that this process has open, by the id of its Database


def default_profile() -> str:
    """The profile that the app, the command line and the editor server share."""
    from platformdirs import user_data_dir

    return os.environ.get("FORETEXT_PROFILE") or os.path.join(user_data_dir("foretext", False), "profile.db")


def is_open_profile(path: StrPath) -> bool:
    """Whether a path leads to a file of a profile that this process has open. Only SQLite may open such a file.

    POSIX drops all of a process's locks on a file when it closes any descriptor of that file. Another process would
    then take itself for the profile's last user, and delete the log that this one is still writing.
    """
    for profile in open_profiles.copy().values():  # Another thread may open one meanwhile.
        for suffix in PROFILE_SUFFIXES:
            with suppress(OSError):
                if os.path.samefile(path, profile + suffix):
                    return True
    return False


def open_input(path: StrPath) -> BinaryIO:
    """Open a file that a user named."""
    if is_open_profile(path):
        raise ForetextError(f"{path} belongs to a writer's profile, and is not read as a file. Name another file.")
    return open(path, "rb")


def is_profile(path: StrPath) -> bool:
    """Whether a path is the default profile's, whatever it holds, or that of a database with the profile's id."""
    if os.path.normcase(os.path.realpath(path)) == os.path.normcase(os.path.realpath(default_profile())):
        return True
    if is_open_profile(path):
        return True
    try:
        with open(path, "rb") as file:
            header = file.read(72)
    except OSError:
        return False
    return header[68:] == PROFILE_ID and b"\0" in header


def existing_profile(named: str | None = None) -> str | None:
    """A profile that was named, or else the writer's own, which does not exist until they switch it on."""
    if named and not os.path.exists(named):
        raise ForetextError(f"There is no profile {named}. Make it with: foretext profile --profile {named} on")
    return named or (default_profile() if os.path.exists(default_profile()) else None)
