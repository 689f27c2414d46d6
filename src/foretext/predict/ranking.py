"""The exact best words of a mixture, without scanning the vocabulary (Fagin's threshold algorithm).

Each source lists its best words and a ceiling for all its others. The listed words are scored in full. If the kth
best of them reaches the summed ceilings, no other word can beat it; if not, the sources list more.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from foretext.arrays import Array
from foretext.model.context import Span, Word
from foretext.predict.typos import Fits

_DEPTH = 12


class Source(Protocol):
    def probabilities(self, words: Array) -> Array: ...

    def shortlist(self, span: Span, depth: int, found: list[Array]) -> float: ...


class Mixture(NamedTuple):
    sources: Sequence[tuple[float, Source]]  # each with its weight
    extra: dict[Word, float]  # added to a few words

    def probabilities(self, words: Array) -> Array:
        """Without the extra."""
        weight, source = self.sources[0]
        total = weight * source.probabilities(words)
        for weight, source in self.sources[1:]:
            total += weight * source.probabilities(words)
        return total


class Wanted(NamedTuple):
    """Which words may be offered."""

    prefix: str
    span: Span  # the ids that start with the prefix
    fits: Fits | None  # and those that do if the prefix has a slip
    likely: Sequence[Array]  # words to try against `fits`
    offered: Callable[[Word], object]


def best_words(mixture: Mixture, wanted: Wanted, k: int) -> list[tuple[float, Word]]:
    prefix, span, fits = wanted.prefix, wanted.span, wanted.fits
    low, high = (0, 1 << 32) if fits else span
    known, added, novel = [], [], []
    for word, probability in mixture.extra.items():
        if type(word) is int:
            if low <= word < high:
                known.append(word)
                added.append(probability)
        elif word.startswith(prefix) and wanted.offered(word):  # type: ignore[union-attr]
            novel.append((probability, word))
    depth = max(_DEPTH, 2 * k)
    while True:
        found = [*wanted.likely, fits.common] if fits else []
        ceiling = 0.0
        for weight, source in mixture.sources:
            ceiling += weight * source.shortlist(span, depth, found)
        if known:
            found.append(np.array(known, found[0].dtype))
        words = np.concatenate(found)
        scores = mixture.probabilities(words)
        if known:  # another copy of these words scores less, so it is met later and skipped
            scores[-len(known) :] += added
        if fits:
            scores *= fits.likelihood(words)
        best = _take(words, scores, k, wanted.offered)
        if novel:
            best = sorted(best + novel, key=_probability, reverse=True)[:k]
        if depth >= span[1] - span[0] or (len(best) == k and best[-1][0] >= ceiling):
            return best
        depth *= 4


def _probability(scored: tuple[float, Word]) -> float:
    return scored[0]


def _take(words: Array, scores: Array, k: int, offered: Callable[[Word], object]) -> list[tuple[float, Word]]:
    """The k best distinct words that may be offered."""
    best: list[tuple[float, Word]] = []
    seen = set()
    word_at, score_at = words.data, scores.data
    for place in scores.argsort()[::-1].data:
        word = word_at[place]
        if word not in seen:
            seen.add(word)
            if not score_at[place] > 0:
                break
            if offered(word):
                best.append((score_at[place], word))
                if len(best) == k:
                    break
    return best
