"""The entries and blocked names that a server gives to all of its writers, who cannot change them."""

from collections.abc import Sequence
from typing import NamedTuple

from foretext.atomic import StrPath
from foretext.decode.block_list import BlockList, read_blocked
from foretext.errors import ForetextError
from foretext.profile.entries import MOST_ENTRIES, Entry, read_entries


class FixedLists(NamedTuple):
    entries: Sequence[Entry]
    blocked: BlockList | None


def read_lists(entries_path: StrPath | None, blocked_path: StrPath | None) -> FixedLists:
    entries = [] if entries_path is None else list(dict.fromkeys(read_entries(entries_path)))
    blocked = None if blocked_path is None else BlockList(read_blocked(blocked_path))
    if len(entries) > MOST_ENTRIES:
        raise ForetextError(f"{entries_path} has over {MOST_ENTRIES:,} entries. Remove some.")
    for text, _ in entries:
        if blocked and blocked.blocks(text):
            raise ForetextError(
                f"The entry {text[:40]!r} in {entries_path} could never be offered, as {blocked_path} blocks a word "
                "of it. Change one of the two files."
            )
    return FixedLists(entries, blocked)
