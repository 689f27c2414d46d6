"""The common words that a real word could be a mistake for: one slip away, of the same sound, or often confused."""

from functools import cached_property

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.decode.spelling.common import top
from foretext.decode.spelling.letters import EDGE_CODE, Alphabet, between_edges, plain
from foretext.decode.spelling.sounds import Sounds
from foretext.model.vocabulary import Vocabulary
from foretext.text.language import Language

_COMMON = 9000
_MOST = 24  # of each word, the commonest
_RAREST = 0.002  # a rival's frequency beside the word's own
_LONGEST_ENDING, _SHORTEST_STEM = 3, 3


class Rivals:
    def __init__(self, vocabulary: Vocabulary, frequencies: Array, language: Language) -> None:
        self._vocabulary, self._frequencies, self._language = vocabulary, frequencies, language
        self._known: Cache[int, list[int]] = Cache()

    def of(self, word: int) -> list[int]:
        found = self._known.get(word)
        if found is None:
            letters, frequencies = plain(self._vocabulary.key(word)), self._frequencies.data
            near = {each for key in _without_a_letter(letters) for each in self._by_letters.get(key, ())}
            near.update(self._by_stem.get(letters, ()), self._alike.get(self._sounds.get(word, b""), ()))
            near.discard(word)
            likely = [each for each in near if frequencies[each] >= _RAREST * frequencies[word]]
            likely.sort(key=lambda each: (-frequencies[each], each))
            found = list(dict.fromkeys([*self.confused_with(word), *likely[:_MOST]]))
            self._known.keep(word, found, 200 + 40 * len(found))
        return found

    def confused_with(self, word: int) -> list[int]:
        return self._confusions.get(word, [])

    def spelt(self, letters: str) -> int | None:
        """The common word that has just these letters."""
        return self._by_key.get(letters.lower())

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {self._vocabulary.key(word): word for word in top(self._frequencies, 3 * _COMMON).tolist()}

    def sound_alike(self, word: int, other: int) -> bool:
        return word in self._sounds and self._sounds[word] == self._sounds.get(other)

    @cached_property
    def _confusions(self) -> dict[int, list[int]]:
        """Each line of the language's list has words that writers put for one another."""
        found: dict[int, list[int]] = {}
        for line in self._language.lines("confusions"):
            words = list(filter(None, map(self._vocabulary.find, line.split())))
            for word in words:
                found.setdefault(word, []).extend(each for each in words if each != word)
        return found

    @cached_property
    def _common(self) -> dict[int, str]:
        """The plain letters of each common word."""
        words = top(self._frequencies, _COMMON)
        keys = plain(self._vocabulary.lines(words)).split("\n")
        return {word: key for word, key in zip(words.tolist(), keys, strict=True) if key.isalpha()}

    @cached_property
    def _by_letters(self) -> dict[str, list[int]]:
        """Two words that are one slip apart are alike once each has lost at most one letter."""
        found: dict[str, list[int]] = {}
        for word, letters in self._common.items():
            for key in _without_a_letter(letters):
                found.setdefault(key, []).append(word)
        return found

    @cached_property
    def _by_stem(self) -> dict[str, list[int]]:
        """Weak spellers leave endings off."""
        found: dict[str, list[int]] = {}
        for word, letters in self._common.items():
            for length in range(max(len(letters) - _LONGEST_ENDING, _SHORTEST_STEM), len(letters) - 1):
                found.setdefault(letters[:length], []).append(word)
        return found

    @cached_property
    def _sounds(self) -> dict[int, bytes]:
        text = between_edges(self._common.values())
        alphabet = Alphabet(text, "".join(filter(str.isalpha, "".join(self._language.lines("sounds")).lower())))
        heard = Sounds(alphabet, self._language).of(alphabet.encode(text)).tobytes().split(bytes([EDGE_CODE]))
        return {word: sounds for word, sounds in zip(self._common, heard[1:], strict=False) if sounds}

    @cached_property
    def _alike(self) -> dict[bytes, list[int]]:
        found: dict[bytes, list[int]] = {}
        for word, sounds in self._sounds.items():
            found.setdefault(sounds, []).append(word)
        return found


def _without_a_letter(letters: str) -> list[str]:
    """And as they are."""
    return [letters[:at] + letters[at + 1 :] for at in range(len(letters) + 1)]
