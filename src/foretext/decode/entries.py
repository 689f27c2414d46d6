"""Find the writer's own entries from their first letters, or from those of their shortcuts."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from foretext.text.tokens import straighten

_REACH = 80  # characters; an entry is not recognised from further back than this
_MOST = 8
_STARTS = re.compile(r"(?<!\S)\S|(?<=[(\[\"'])\S")
# No model knows how often an entry is wanted. This is its probability after 1, 2, and more letters.
_BY_LETTERS = (0.02, 0.15, 0.4)


class Match(NamedTuple):
    typed: int  # how many characters it replaces
    text: str
    probability: float  # given those characters


def _plain(text: str) -> str:
    return straighten(text).casefold()


class Entries:
    def __init__(self, entries: Sequence[tuple[str, str | None]], fixed: Sequence[tuple[str, str | None]] = ()) -> None:
        """`entries` are the profile's, and `fixed` are the server's."""
        both = (*entries, *fixed)
        triggers = {(_plain(each), text) for text, shortcut in both for each in (text[:_REACH], shortcut) if each}
        self.source, self._triggers = entries, sorted(triggers)

    def matching(self, before: str) -> list[Match]:
        """Best first."""
        tail, found = before[-_REACH:], dict[str, Match]()
        for start in _STARTS.finditer(tail if self._triggers else ""):
            written = tail[start.start() :]
            typed, first = _plain(written), bisect_left(self._triggers, (_plain(written), ""))
            hits = [each for each in self._triggers[first : first + _MOST] if each[0].startswith(typed)]
            for trigger, text in hits:
                whole_shortcut = trigger == typed != _plain(text[:_REACH])
                probability = 1.0 if whole_shortcut else _BY_LETTERS[min(len(typed), 3) - 1] / len(hits)
                if written != text and probability > (found[text].probability if text in found else 0):
                    found[text] = Match(len(written), text, probability)
        return sorted(found.values(), key=lambda each: -each.probability)[:_MOST]
