"""The consonants that a word is heard to have, in the manner of Metaphone: "knowledge" and "nolege" are both NLJ."""

import numpy as np

from foretext.arrays import Array
from foretext.decode.spelling.letters import EDGE_CODE, Alphabet, with_edges
from foretext.text.language import Language

_ANY, _SILENT = "*", "-"


class Sounds:
    """A letter that no rule covers is a sound of its own, so without rules only doubled letters are merged."""

    def __init__(self, alphabet: Alphabet, language: Language) -> None:
        rules = [line.split() for line in language.lines("sounds")]
        names = sorted({sound for *_, sound in rules} | {_SILENT})
        size = self._letters = alphabet.size
        self.size, self._silent = size + len(names), size + names.index(_SILENT)
        table = np.empty((size, size, size), np.uint8)  # by the letter before, the letter and the letter after
        table[:] = np.arange(size)[:, None]
        for *sets, sound in rules:
            codes = [np.arange(size) if each == _ANY else alphabet.encode(with_edges(each)) for each in sets]
            table[np.ix_(*codes)] = size + names.index(sound)
        self._table = table.reshape(-1)

    def of(self, letters: Array) -> Array:
        """From the codes of words between edges, those of their sounds between edges."""
        wide = letters.astype(np.int32)
        sounds = np.full(len(letters), EDGE_CODE, np.uint8)
        sounds[1:-1] = self._table.take((wide[:-2] * self._letters + wide[1:-1]) * self._letters + wide[2:])
        heard = sounds != self._silent
        heard[1:] &= (sounds[1:] != sounds[:-1]) | (letters[1:] == EDGE_CODE)
        result: Array = sounds[heard]
        return result
