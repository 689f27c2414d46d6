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
        names = sorted({each for *_, sound in rules for each in (sound, *sound)} | {_SILENT})
        size = self._letters = alphabet.size
        self.size, self._silent = size + len(names), size + names.index(_SILENT)
        table = np.empty((size, size, size), np.uint8)  # by the letter before, the letter and the letter after
        table[:] = np.arange(size)[:, None]
        for *sets, sound in rules:
            codes = [np.arange(size) if each == _ANY else alphabet.encode(with_edges(each)) for each in sets]
            table[np.ix_(*codes)] = size + names.index(sound)
        # A letter may have two sounds, as "x" has. Any other has its one sound twice, and repeats are merged.
        self._halves = np.array([(code, code) for code in range(self.size)], np.uint8)
        for name in names:
            self._halves[size + names.index(name)] = [size + names.index(each) for each in name]
        self._table, self._alphabet = table.reshape(-1), alphabet

    def starts(self, sound: int) -> list[str]:
        """The pairs of letters that open a word with a sound: "fa" and "ph" for F, or "na" and "kn" for N."""
        letters, size = self._alphabet.letters, self._letters
        table, codes = self._table.reshape(size, size, size), self._alphabet.encode(letters)
        first = table[EDGE_CODE][np.ix_(codes, codes)]
        second = table[:, :, EDGE_CODE][np.ix_(codes, codes)]
        heard = np.where(first == self._silent, second, first)
        return [letters[one] + letters[two] for one, two in np.argwhere(heard == sound).tolist()]

    def of(self, letters: Array) -> Array:
        """From the codes of words between edges, those of their sounds between edges."""
        wide = letters.astype(np.int32)
        sounds = np.full(len(letters), EDGE_CODE, np.uint8)
        sounds[1:-1] = self._table.take((wide[:-2] * self._letters + wide[1:-1]) * self._letters + wide[2:])
        sounds = self._halves.take(sounds, axis=0).reshape(-1)
        heard = sounds != self._silent
        heard[1:] &= sounds[1:] != sounds[:-1]
        heard[::2] |= letters == EDGE_CODE
        result: Array = sounds.compress(heard)
        return result
