"""Words that were shortened by leaving out their vowels, and perhaps some consonants: "wknd", "tmrw", "mtg"."""

import re
from itertools import pairwise

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.decode.spelling.common import top
from foretext.decode.spelling.letters import EDGE, between_edges, plain
from foretext.decode.spelling.odds import unfinished
from foretext.model.context import Word
from foretext.model.vocabulary import Vocabulary

VOWELLESS = re.compile("[a-z][b-df-hj-np-tv-z]+")  # A first vowel stays, as in "abt".
_WORDS = 1000  # the commonest that start with each letter
# The likelihood of shortening a word, and of leaving out each vowel and each consonant that is not doubled.
_SHORTENED, _EACH_VOWEL, _EACH_CONSONANT = 0.1, 0.8, 0.15
_MOST_CONSONANTS = 3


class Vowelless:
    def __init__(self, vocabulary: Vocabulary, frequencies: Array) -> None:
        self._vocabulary, self._frequencies = vocabulary, frequencies
        self._words: Cache[str, str] = Cache()
        self._found: Cache[tuple[str, bool], dict[Word, float]] = Cache()

    def likelihoods(self, typed: str, finished: bool) -> dict[Word, float]:
        """P(typed | word) for letters that match VOWELLESS, and each common word that has them all in order."""
        found = self._found.get((typed, finished))
        if found is None:
            found = {}
            pattern = f"{EDGE}({typed[0]}{''.join(f'[^{EDGE}{letter}]*{letter}' for letter in typed[1:])}.*)"
            for key in re.findall(pattern, self._starting_with(typed[0])):
                if not key.startswith(typed) and (likelihood := _likelihood(typed, plain(key), finished)):
                    found[self._vocabulary.find(key) or 0] = likelihood
            self._found.keep((typed, finished), found, 200 + 100 * len(found))
        return found

    def _starting_with(self, initial: str) -> str:
        if (words := self._words.get(initial)) is None:
            first, end = self._vocabulary.starting_with(initial)
            words = between_edges([self._vocabulary.lines(first + top(self._frequencies[first:end], _WORDS))])
            self._words.keep(initial, words, len(words))
        return words


def _likelihood(typed: str, word: str, finished: bool) -> float:
    """A short form ends with its word's last consonant, so letters that stop before it are only half typed."""
    likelihood, consonants, rest = _SHORTENED, 0, typed[1:]
    for before, letter in pairwise(word):
        if rest.startswith(letter):
            rest = rest[1:]
        elif letter in "aeiouy" or letter == before:
            likelihood *= _EACH_VOWEL
        elif rest or word.rstrip("aeiou").endswith(typed[-1]):
            likelihood, consonants = likelihood * _EACH_CONSONANT, consonants + 1
        else:
            likelihood *= unfinished(finished)
            break
    return likelihood if consonants <= _MOST_CONSONANTS else 0.0
