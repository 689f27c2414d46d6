"""The few dozen words that look or sound most like some typed letters.

Likeness is the length of the longest common subsequence (LCS), of letters and of sounds. Each word keeps, for each
letter, a bit mask of the places where it has that letter, and Hyyrö's bit-parallel algorithm then takes four array
operations for each typed letter to compare thousands of words.

Only three shelves of words are compared: the commonest, the others that start with the typed first letter, and those
that start with its sound but another letter. A shelf is built when it is first needed.
"""

from functools import cached_property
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
_SAME_SOUND_SHELF, _SAME_SOUND_KEPT = 3000, 12
_LETTER_BITS, _SOUND_BITS = np.dtype(np.uint16), np.dtype(np.uint8)  # so 16 letters and 8 sounds are compared
# A word may be half typed, so only this many more letters and sounds than were typed count for or against it.
_MORE_LETTERS, _MORE_SOUNDS = 4, 2
# A word's points, in thirds of a nat, from a logistic regression on real misspellings.
_SHARED_LETTER, _SHARED_SOUND, _SAME_INITIAL, _LOG_FREQUENCY = 8, 7, 5, 2.4
_SAME_SOUNDS = 6  # what it gains for having just the sounds that were typed
_SOUND = 3  # what it loses for each of its sounds; for each letter it loses one


class Places(NamedTuple):
    """Where some words have each symbol, which is a letter or a sound."""

    masks: Array  # [symbols, words]
    lengths: Array  # [words]


class Shelf(NamedTuple):
    words: Array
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
        self._common = self._commonest(_ids([span for spans in self._spans.values() for span in spans]), _SHELF)
        self._is_common = np.zeros(vocabulary.size, bool)
        self._is_common[self._common] = True
        self.alphabet = Alphabet(plain(vocabulary.lines(self._common)).replace(EDGE, ""), letters)
        self._sounds = Sounds(self.alphabet, language)
        self._shelves: Cache[tuple[str, int], Shelf] = Cache()

    def nearest(self, typed: str, count: int) -> Shortlist:
        """Up to `count` words for plain letters, and a few more that start with their sound but another letter."""
        letters = self.alphabet.encode(EDGE + typed + EDGE)
        sounds, initial = self._sounds.of(letters), typed[0] if typed[0] in self._spans else EDGE
        shelves = self._shelf(""), self._shelf(initial), self._shelf(initial, int(sounds[1]))
        shared_letters, length = _compare([each.letters for each in shelves], letters[1:-1].tolist(), _MORE_LETTERS)
        shared_sounds, heard = _compare([each.sounds for each in shelves], sounds[1:-1].tolist(), _MORE_SOUNDS)
        points = np.concatenate([each.points for each in shelves])
        points += shared_letters * _SHARED_LETTER + shared_sounds * _SHARED_SOUND
        points -= length + heard * _SOUND
        points += (np.concatenate([each.initials for each in shelves]) == letters[1]).view(np.uint8) * _SAME_INITIAL
        points += ((shared_sounds == heard) & (heard == len(sounds) - 2)).view(np.uint8) * _SAME_SOUNDS
        # The last shelf's words lose points for their first letters, so they compete only with each other.
        last = len(points) - len(shelves[-1].words)
        places = np.concatenate([top(points[:last], count), last + top(points[last:], _SAME_SOUND_KEPT)])
        unshared = heard.take(places) + (len(sounds) - 2.0) - 2 * shared_sounds.take(places)
        words = np.concatenate([each.words for each in shelves]).take(places)
        return self._shortlist(dict(zip(words.tolist(), unshared.tolist(), strict=True)))

    def sounding_like(self, spellings: list[str]) -> Shortlist:
        """The commonest words that have just the sounds of one of some plain spellings."""
        heard = self._sounds.of(self.alphabet.encode(between_edges(spellings))).tobytes()
        words = [word for sounds in heard.split(bytes([EDGE_CODE]))[1:-1] for word in self._by_sounds.get(sounds, ())]
        return self._shortlist(dict.fromkeys(words, 0.0))

    def _shortlist(self, unshared_sounds: dict[int, float]) -> Shortlist:
        words = list(unshared_sounds)
        return Shortlist(words, list(map(self._vocabulary.key, words)), np.array(list(unshared_sounds.values())))

    @cached_property
    def _by_sounds(self) -> dict[bytes, list[int]]:
        found: dict[bytes, list[int]] = {}
        heard = self._sounds.of(self._letters(self._common)).tobytes().split(bytes([EDGE_CODE]))[1:-1]
        for sounds, word in zip(heard, self._common.tolist(), strict=True):
            found.setdefault(sounds, []).append(word)
        return found

    def _shelf(self, initial: str, sound: int = EDGE_CODE) -> Shelf:
        """For "", the commonest words; for a letter, the others that start with it; with a sound, the third shelf."""
        shelf = self._shelves.get((initial, sound))
        if shelf is not None:
            return shelf
        words = self._common
        if sound != EDGE_CODE:
            words = self._commonest(self._with_another_letter(initial, sound), _SAME_SOUND_SHELF)
        elif initial:
            words = _ids(self._spans.get(initial, []))
            words = self._commonest(words[~self._is_common.take(words)], _SHELF)
        letters = self._letters(words)
        shelf = Shelf(
            words,
            _places(letters, self.alphabet.size, _LETTER_BITS),
            _places(self._sounds.of(letters), self._sounds.size, _SOUND_BITS),
            letters[1:][letters[:-1] == EDGE_CODE],
            np.rint(_LOG_FREQUENCY * np.log(np.maximum(self._frequencies.take(words), 1e-9))).astype(np.int16),
        )
        return self._shelves.keep((initial, sound), shelf, shelf.letters.masks.nbytes + shelf.sounds.masks.nbytes)

    def _with_another_letter(self, initial: str, sound: int) -> Array:
        """The words that start with a sound but not with a letter. Their first two letters decide their sound."""
        starts = [start for start in self._sounds.starts(sound) if start[0] != initial]
        return _ids(list(map(self._vocabulary.starting_with, starts)))

    def _letters(self, words: Array) -> Array:
        """The codes of the words' plain letters, between edges."""
        return self.alphabet.encode(plain(between_edges([self._vocabulary.lines(words)] if len(words) else [])))

    def _commonest(self, words: Array, count: int) -> Array:
        return words if len(words) <= count else words.take(top(self._frequencies.take(words), count))


def _ids(spans: list[tuple[int, int]]) -> Array:
    return np.concatenate([np.arange(*span, dtype=np.int32) for span in [(FIRST_WORD, FIRST_WORD), *spans]])


def _places(symbols: Array, size: int, bits: np.dtype[np.unsignedinteger]) -> Places:
    """From the codes of words between edges."""
    edges = np.flatnonzero(symbols == EDGE_CODE)
    spans, width = np.diff(edges), 8 * bits.itemsize
    words, masks = np.arange(len(spans)).repeat(spans), np.zeros((size, len(spans)), bits)
    places = np.arange(len(words)) - edges[:-1].repeat(spans)
    bit_of_place = np.append(1 << np.arange(width), 0).astype(bits)  # a later place has no bit
    np.add.at(
        masks.reshape(-1), symbols[1:].astype(np.intp) * len(spans) + words, bit_of_place.take(places, mode="clip")
    )
    masks[[EDGE_CODE, RARE_CODE]] = 0
    return Places(masks, np.minimum(spans - 1, width).astype(np.uint8))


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
