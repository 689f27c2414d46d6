"""The slips of the fingers, which need no knowledge of a language but its keyboards."""

from collections.abc import Sequence
from math import log

from foretext.cache import Cache
from foretext.decode.spelling.letters import plain

# Costs: -log P(the slip), relative to typing the letter right.
_BESIDE, _ALIKE, _SWAPPED, _DOUBLED, _SINGLED, _BRUSHED, MISSED, OTHER = (
    -log(probability) for probability in (3e-3, 1e-3, 3e-3, 3e-3, 5e-3, 1e-3, 2e-3, 1e-4)
)
_CONFUSED = ("aeiouy", "cks", "sz", "gj", "dt", "fv", "bp", "bv", "аоеиыя")  # by sound, or by a near layout


class Keyboard:
    def __init__(self, layouts: Sequence[Sequence[str]]) -> None:
        """A layout is its rows of letters from the top. Each row sits a little to the right of the one above."""
        self.beside: dict[str, str] = {}
        self.above_space = "".join(rows[-1][2:] for rows in layouts)
        for rows in layouts:
            for above, row, below in zip(("", *rows), rows, (*rows[1:], ""), strict=False):
                for x, key in enumerate(row):
                    left = max(x - 1, 0)
                    touching = row[left:x] + row[x + 1 : x + 2] + above[x : x + 2] + below[left : x + 1]
                    self.beside[plain(key)] = self.beside.get(plain(key), "") + plain(touching)
        self._slips: Cache[str, dict[str, float]] = Cache()

    def slips(self, typed: str) -> dict[str, float]:
        """What one or two typed letters may stand for, and the cost of each. Any other slip is MISSED or OTHER."""
        return self._slips.get(typed) or self._slips.keep(typed, self._slips_of(typed), 600)

    def _slips_of(self, typed: str) -> dict[str, float]:
        if len(typed) == 1:
            alike = "".join(group for group in _CONFUSED if typed in group).replace(typed, "")
            beside = self.beside.get(typed, "").replace(typed, "")
            return dict.fromkeys(alike, _ALIKE) | dict.fromkeys(beside, _BESIDE) | {typed * 2: _SINGLED}
        first, second = typed[0], typed[1]
        if first == second:
            return {first: _DOUBLED}
        brushed = {first: _BRUSHED, second: _BRUSHED} if second in self.beside.get(first, "") else {}
        return brushed | {second + first: _SWAPPED}

    def undone(self, typed: str, place: int, letters: str) -> list[tuple[str, float]]:
        """`typed` without each slip that may be at a place, and its cost. `letters` are those that may belong there."""
        before = typed[:place]
        found = [(before + letter + typed[place:], MISSED) for letter in letters]
        for end in range(place + 1, min(place + 2, len(typed)) + 1):
            slips, after = self.slips(typed[place:end]), typed[end:]
            found += [(before + meant + after, cost) for meant, cost in slips.items() if meant[0] in letters]
        return found
