"""Which capitals a word takes after another: "States" after "United". `train --capitals` finds them.

The file lists only the exceptions to a word's usual form, under a hash of the word's key and what precedes it. That is
either the previous chunk as it was written, or else AFTER_CAPITAL, for any word with a capital in mid-sentence.
"""

from collections.abc import Mapping

from xxhash import xxh3_64_intdigest

from foretext.arrays import Array
from foretext.model.layout import require
from foretext.model.trie import ABSENT, find
from foretext.text.tokens import lower, upper

USUAL, LOWER, TITLE, UPPER = range(4)
AFTER_CAPITAL = ""


def pair_hash(previous: str, key: str) -> int:
    return xxh3_64_intdigest(f"{previous} {key}".encode(errors="replace"))


def cased(form: str, case: int, turkic: bool) -> str:
    if case == USUAL:
        return form
    if case == UPPER:
        return upper(form, turkic)
    plain = lower(form, turkic)
    return plain if case == LOWER else upper(plain[0], turkic) + plain[1:]


class Capitals:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._pairs, self._cases = arrays["capitals.pairs"].data, arrays["capitals.cases"].data
        require(len(self._pairs) == len(self._cases), "capitals")

    def case(self, previous: str, capital: bool, key: str) -> int:
        """`capital` tells whether the previous word has one in mid-sentence."""
        for before in (previous, AFTER_CAPITAL) if capital else (previous,):
            place = find(self._pairs, pair_hash(before, key), 0, len(self._pairs))
            if place != ABSENT:
                return self._cases[place]
        return USUAL
