"""The exact best words of a mixture, by branch and bound.

Every source gives a value for each slot of the span: exact for a common word, which has a slot of its own, and an
upper bound for a shared slot. Only the shared slots that might beat the kth best common word are opened and scored.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Protocol

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.context import Word
from foretext.model.groups import Groups
from foretext.predict.memory import Memory
from foretext.predict.typos import Fits

Scored = tuple[float, Word]
Offered = Callable[[Word], object]
_PROBABILITY = itemgetter(0)


class Source(Protocol):
    def probabilities(self, words: Array, weight: float) -> Array: ...

    def bounds(self, groups: Groups, weight: float) -> Array: ...


Sources = Sequence[tuple[float, Source]]  # each with its weight
# Where to look: the ids that start with the prefix in slots, unless they are few; words to score in any case, which
# are those ids if they are few, and corrections; and how well each word matches the prefix, if there are corrections.
Search = tuple[Groups | None, list[Array], Fits | None]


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


def mixed(sources: Sources, words: Array) -> Array:
    weight, source = sources[0]
    total = source.probabilities(words, weight)
    for weight, source in sources[1:]:
        total += source.probabilities(words, weight)
    return total


def best_words(sources: Sources, memory: Memory, search: Search, offered: Offered, k: int) -> list[Scored]:
    (groups, listed, fits), known = search, memory.known
    best: list[Scored] = []
    if groups:
        listed = listed + _open_slots(sources, known, groups, offered, k, best)
    if listed:
        words = np.concatenate([*listed, np.array(list(known), listed[0].dtype)] if known else listed)
        scores = mixed(sources, words)
        if known:  # another copy of these words scores less, so it is met later and skipped
            scores[-len(known) :] += list(known.values())
        if fits:
            scores *= fits.likelihood(words)
        _take(words, scores, offered, k, best)
    if memory.novel:
        least = best[k - 1][0] if len(best) == k and not listed else 0.0
        best += [(value, word) for word, value in memory.novel.items() if value > least and offered(word)]
    best.sort(key=_PROBABILITY, reverse=True)
    return best[:k]


def _open_slots(
    sources: Sources, extra: dict[int, float], groups: Groups, offered: Offered, k: int, best: list[Scored]
) -> list[Array]:
    """Add the k best common words to `best`. Returns the words of each shared slot that ranks among them."""
    weight, source = sources[0]
    bounds = source.bounds(groups, weight)
    for weight, source in sources[1:]:
        bounds += source.bounds(groups, weight)
    bound, alone, largest = bounds.data, groups.alone, bounds.argmax
    for word, probability in extra.items():
        bound[groups.slots[word - groups.span[0]]] += probability
    bounds[: groups.marks] = 0.0
    opened = []
    while k and (value := bound[slot := int(largest())]) > 0:
        bound[slot] = 0.0  # type: ignore[call-overload]
        if slot >= len(alone):
            opened.append(groups.members[groups.starts[slot] : groups.starts[slot + 1]])
        elif offered(alone[slot]):
            best.append((value, alone[slot]))
            k -= 1
    return opened


def _take(words: Array, scores: Array, offered: Offered, k: int, best: list[Scored]) -> None:
    """Add to `best` the k best words that it lacks."""
    seen = {word for _, word in best}
    word_at, score_at, largest = words.data, scores.data, scores.argmax
    while k and len(words) and (score := score_at[place := int(largest())]) > 0:
        score_at[place] = 0.0  # type: ignore[call-overload]
        word = word_at[place]
        if word not in seen and offered(word):
            best.append((score, word))
            k -= 1
        seen.add(word)
