"""The exact best words of a mixture, by branch and bound.

Every source gives a value for each slot of the span: exact for a common word, which has a slot of its own, and an
upper bound for a shared slot. Only the shared slots that might beat the kth best common word are opened and scored.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import NamedTuple, Protocol

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.context import Span, Word
from foretext.model.groups import Groups
from foretext.predict.typos import Fits

Scored = tuple[float, Word]


class Source(Protocol):
    def probabilities(self, words: Array, weight: float) -> Array: ...

    def bounds(self, groups: Groups, weight: float) -> Array: ...


class Dense:
    """A source that lists a probability for every word."""

    def __init__(self, values: Array) -> None:
        self._values = values
        self._bounds: Cache[Groups, Array] = Cache()

    def probabilities(self, words: Array, weight: float) -> Array:
        return self._values.take(words) * weight

    def bounds(self, groups: Groups, weight: float) -> Array:
        bounds = self._bounds.get(groups)
        if bounds is None:
            bounds = self._bounds.keep(groups, groups.largest(self._values), 4 * groups.size)
        return bounds * weight


class Mixture(NamedTuple):
    sources: Sequence[tuple[float, Source]]  # each with its weight
    extra: dict[Word, float]  # added to a few words

    def probabilities(self, words: Array) -> Array:
        """Without the extra."""
        weight, source = self.sources[0]
        total = source.probabilities(words, weight)
        for weight, source in self.sources[1:]:
            total += source.probabilities(words, weight)
        return total


class Wanted(NamedTuple):
    """Which words may be offered."""

    prefix: str
    span: Span  # the ids that start with the prefix
    groups: Groups | None  # those ids in slots, unless they are few
    listed: list[Array]  # words to score in any case: the span's if they are few, and corrections
    fits: Fits | None  # how well each word matches the prefix, if others than the span's do
    offered: Callable[[Word], bool]


def best_words(mixture: Mixture, wanted: Wanted, k: int) -> list[Scored]:
    prefix, (low, high), groups, listed, fits, offered = wanted
    best: list[Scored] = [
        (p, word)
        for word, p in mixture.extra.items()
        if type(word) is str and word.startswith(prefix) and offered(word)
    ]
    if groups:
        listed = listed + _open_slots(mixture, groups, offered, k, best)
    if listed:
        known = [word for word in mixture.extra if type(word) is int and (fits or low <= word < high)]
        words = np.concatenate([*listed, np.array(known, listed[0].dtype)])
        scores = mixture.probabilities(words)
        if known:  # another copy of these words scores less, so it is met later and skipped
            scores[-len(known) :] += [mixture.extra[word] for word in known]
        if fits:
            scores *= fits.likelihood(words)
        _take(words, scores, offered, k, best)
    best.sort(key=itemgetter(0), reverse=True)
    return best[:k]


def _open_slots(
    mixture: Mixture, groups: Groups, offered: Callable[[Word], bool], k: int, best: list[Scored]
) -> list[Array]:
    """Add the k best common words to `best`. Returns the words of each shared slot that ranks among them."""
    weight, source = mixture.sources[0]
    bounds = source.bounds(groups, weight)
    for weight, source in mixture.sources[1:]:
        bounds += source.bounds(groups, weight)
    bound, slots, (low, high), alone = bounds.data, groups.slots.data, groups.span, groups.alone
    for word, probability in mixture.extra.items():
        if type(word) is int and low <= word < high:
            bound[slots[word - low]] += probability  # type: ignore[call-overload]
    bounds[groups.never] = 0.0
    opened = []
    while k and (value := bound[slot := bounds.argmax()]) > 0:
        bound[slot] = 0.0  # type: ignore[call-overload]
        if slot >= len(alone):
            opened.append(groups.members[groups.starts[slot] : groups.starts[slot + 1]])
        elif offered(alone[slot]):
            best.append((value, alone[slot]))
            k -= 1
    return opened


def _take(words: Array, scores: Array, offered: Callable[[Word], bool], k: int, best: list[Scored]) -> None:
    """Add to `best` the k best words that it lacks."""
    seen = {word for _, word in best}
    word_at, score_at = words.data, scores.data
    while k and len(words) and (score := score_at[place := scores.argmax()]) > 0:
        score_at[place] = 0.0  # type: ignore[call-overload]
        word = word_at[place]
        if word not in seen and offered(word):
            best.append((score, word))
            k -= 1
        seen.add(word)
