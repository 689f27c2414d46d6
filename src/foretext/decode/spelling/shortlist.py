"""The few dozen words that look or sound most like some typed letters.

Likeness is the length of the longest common subsequence (LCS), of letters and of sounds. Each word keeps, for each
letter, a bit mask of the places where it has that letter, and Hyyrö's bit-parallel algorithm then takes four array
operations for each typed letter to compare thousands of words.

Only two shelves of words are compared: the commonest, and the others that start with the typed first letter. A shelf
is built when it is first needed.
"""

from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.decode.spelling.common import top
from foretext.decode.spelling.letters import EDGE, EDGE_CODE, RARE_CODE, Alphabet, between_edges, plain
from foretext.decode.spelling.sounds import Sounds
from foretext.model.vocabulary import FIRST_WORD, Vocabulary
from foretext.text.language import Language

_SHELF = 10_000  # the most words on one
_LETTER_BITS, _SOUND_BITS = np.dtype(np.uint16), np.dtype(np.uint8)  # so 16 letters and 8 sounds are compared
# A word may be half typed, so only this many more letters and sounds than were typed count for or against it.
_MORE_LETTERS, _MORE_SOUNDS = 4, 2
# A word's points, in thirds of a nat, from a logistic regression on real misspellings.
_SHARED_LETTER, _SHARED_SOUND, _SAME_INITIAL, _LOG_FREQUENCY = 8, 7, 5, 2.4
_SOUND = 3  # what it loses for each of its sounds; for each letter it loses one


class Places(NamedTuple):
    """Where some words have each symbol, which is a letter or a sound."""

    masks: Array  # [symbols, words]
    lengths: Array  # [words]


class Shelf(NamedTuple):
    words: Array
    keys: list[str]
    letters: Places
    sounds: Places
    initials: Array
    points: Array  # for frequency


class Shortlist(NamedTuple):
    words: list[int]
    keys: list[str]
    unshared_sounds: Array  # how many sounds the word and the typed letters have that the other lacks


class Shortlists:
    def __init__(self, vocabulary: Vocabulary, frequencies: Array, language: Language, letters: str) -> None:
        """`letters` are in the alphabet even if the vocabulary has few of them."""
        self._vocabulary, self._frequencies = vocabulary, frequencies
        self._spans: dict[str, list[tuple[int, int]]] = {}
        for initial, span in vocabulary.extensions(""):
            if initial.isalpha():
                self._spans.setdefault(plain(initial)[:1], []).append(span)
        self._common = self._commonest(_ids([span for spans in self._spans.values() for span in spans]))
        self.alphabet = Alphabet(plain("".join(map(vocabulary.key, self._common.tolist()))), letters)
        self._sounds = Sounds(self.alphabet, language)
        self._shelves: Cache[str, Shelf] = Cache()

    def nearest(self, typed: str, count: int) -> Shortlist:
        """Up to `count` words, for plain letters."""
        letters = self.alphabet.encode(EDGE + typed + EDGE)
        sounds = self._sounds.of(letters)
        shelves = self._shelf(""), self._shelf(typed[0] if typed[0] in self._spans else EDGE)
        shared_letters, length = _compare([each.letters for each in shelves], letters[1:-1].tolist(), _MORE_LETTERS)
        shared_sounds, heard = _compare([each.sounds for each in shelves], sounds[1:-1].tolist(), _MORE_SOUNDS)
        points = np.concatenate([each.points for each in shelves])
        points += shared_letters * _SHARED_LETTER + shared_sounds * _SHARED_SOUND
        points -= length + heard * _SOUND
        points += (np.concatenate([each.initials for each in shelves]) == letters[1]).view(np.uint8) * _SAME_INITIAL
        best = top(points, count)
        unshared = heard.take(best) + (len(sounds) - 2.0) - 2 * shared_sounds.take(best)
        common, others = (each.keys for each in shelves)
        keys = [common[place] if place < len(common) else others[place - len(common)] for place in best.tolist()]
        return Shortlist(np.concatenate([each.words for each in shelves]).take(best).tolist(), keys, unshared)

    def _shelf(self, initial: str) -> Shelf:
        """For "", the commonest words; for a letter, the other words that start with it."""
        shelf = self._shelves.get(initial)
        if shelf is not None:
            return shelf
        words = self._common
        if initial:
            words = self._commonest(np.setdiff1d(_ids(self._spans.get(initial, [])), words, assume_unique=True))
        keys = list(map(self._vocabulary.key, words.tolist()))
        letters = self.alphabet.encode(plain(between_edges(keys)))
        shelf = Shelf(
            words,
            keys,
            _places(letters, self.alphabet.size, _LETTER_BITS),
            _places(self._sounds.of(letters), self._sounds.size, _SOUND_BITS),
            letters[1:][letters[:-1] == EDGE_CODE],
            np.rint(_LOG_FREQUENCY * np.log(np.maximum(self._frequencies.take(words), 1e-9))).astype(np.int16),
        )
        return self._shelves.keep(
            initial, shelf, shelf.letters.masks.nbytes + shelf.sounds.masks.nbytes + 70 * len(keys)
        )

    def _commonest(self, words: Array) -> Array:
        return words.take(top(self._frequencies.take(words), _SHELF))


def _ids(spans: list[tuple[int, int]]) -> Array:
    return np.concatenate([np.arange(*span, dtype=np.int32) for span in [(FIRST_WORD, FIRST_WORD), *spans]])


def _places(symbols: Array, size: int, bits: np.dtype[np.unsignedinteger]) -> Places:
    """From the codes of words between edges."""
    edges = np.flatnonzero(symbols == EDGE_CODE)
    lengths = np.minimum(np.diff(edges) - 1, 8 * bits.itemsize)
    masks = np.zeros((size, len(lengths)), bits)
    for place in range(lengths.max(initial=0)):
        words = np.flatnonzero(lengths > place)
        masks[symbols.take(edges.take(words) + 1 + place), words] |= 1 << place
    masks[RARE_CODE] = 0
    return Places(masks, lengths.astype(np.uint8))


def _compare(shelves: list[Places], typed: list[int], more: int) -> tuple[Array, Array]:
    """For the start of each word, up to `more` symbols longer than `typed`: its LCS with `typed`, and its length."""
    lengths, bits = np.concatenate([each.lengths for each in shelves]), shelves[0].masks.dtype
    width = min(len(typed) + more, 8 * bits.itemsize)
    unmatched = np.full(len(lengths), (1 << width) - 1, bits)  # a bit is cleared for each symbol of the LCS
    for symbol in typed[:width]:
        matches = np.concatenate([each.masks[symbol] for each in shelves])
        matches &= unmatched
        carried = unmatched + matches
        unmatched -= matches
        unmatched |= carried
    return np.bitwise_count(~unmatched & (1 << width) - 1), np.minimum(lengths, np.full_like(lengths, width))
