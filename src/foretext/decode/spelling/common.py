"""The commonest words by their plain letters: a small index for guesses that must cost almost nothing."""

from collections.abc import Iterator

import numpy as np

from foretext.arrays import Array
from foretext.decode.spelling.keyboard import Keyboard
from foretext.decode.spelling.letters import plain
from foretext.model.vocabulary import Vocabulary

_COMMON = 4000
_LONGEST = 24


class CommonWords:
    def __init__(self, vocabulary: Vocabulary, frequencies: Array, keyboard: Keyboard) -> None:
        self._keyboard = keyboard
        self.spelt: dict[str, list[int]] = {}  # plain letters -> the words that have just those
        self.started: dict[str, int] = {}  # plain letters -> the commonest longer word that starts with them
        self._following: dict[str, str] = {}  # plain letters -> each letter that comes next in some word
        for word in top(frequencies, _COMMON).tolist():
            letters = plain(vocabulary.key(word))
            if letters[:1].isalpha() and len(letters) <= _LONGEST:
                self.spelt.setdefault(letters, []).append(word)
                self._add_starts(letters, word)

    def _add_starts(self, letters: str, word: int) -> None:
        for length in reversed(range(len(letters))):
            start, known = letters[:length], letters[:length] in self.started
            if letters[length] not in (following := self._following.get(start, "")):
                self._following[start] = following + letters[length]
            if known:
                return
            self.started[start] = word

    def is_slip(self, key: str) -> bool:
        """Whether a word that the vocabulary lacks is a common one with its marks dropped, or with one slip."""
        letters = plain(key)
        return letters in self.spelt or any(meant in self.spelt for meant, _ in self.one_slip_from(letters))

    def one_slip_from(self, typed: str) -> Iterator[tuple[str, float]]:
        """What plain letters may stand for after one slip, and its cost. Up to the slip they start a common word."""
        for place in range(len(typed)):
            following = self._following.get(typed[:place])
            if following is None:
                return
            yield from self._keyboard.undone(typed, place, following)


def top(values: Array, count: int) -> Array:
    """The places of the `count` largest values, largest first. Of equal values the earlier come first."""
    least = np.partition(values, -count)[-count] if len(values) > count else -np.inf
    places = (values >= least).nonzero()[0]
    return places.take((-values.take(places)).argsort(kind="stable")[:count])
