"""What the text so far and the writer's profile add to the model: a few words, each with some probability."""

from collections.abc import Mapping

import numpy as np

from foretext.cache import Recent
from foretext.model.context import Span, Word
from foretext.model.model import Model
from foretext.model.vocabulary import FIRST_WORD, START
from foretext.predict.query import Passage
from foretext.predict.weights import Weights

_FREQUENT = 1e-3  # a word this common is no likelier for having been used


class Memory:
    """Tallies are added longest context first. Each takes a share of the probability that is `left`."""

    __slots__ = ("_prefix", "_span", "known", "left", "novel", "orders")

    def __init__(self, prefix: str, span: Span) -> None:
        self._prefix, self._span = prefix, span  # only the words that fit are kept
        self.left = 1.0
        self.known: dict[int, float] = {}
        self.novel: dict[str, float] = {}  # words that the vocabulary lacks
        self.orders: list[tuple[int, Mapping[Word, float]]] = []  # the tallies that have a context

    def add(self, order: int, counts: Mapping[Word, float], total: float, share: float) -> None:
        self.give(counts, self.left * share / total)
        self.left *= 1 - share
        if order > 1:
            self.orders.append((order, counts))

    def give(self, counts: Mapping[Word, float], worth: float) -> None:
        """Add `worth` for each count, from probability that has been set aside."""
        known, novel, (first, end) = self.known, self.novel, self._span
        for word, count in counts.items():
            if type(word) is not str:
                if first <= word < end:  # type: ignore[operator]
                    known[word] = known.get(word, 0.0) + count * worth  # type: ignore[index, arg-type]
            elif word.startswith(self._prefix):
                novel[word] = novel.get(word, 0.0) + count * worth


class OwnWords:
    """Words and phrases that a text has used tend to come back."""

    def __init__(self, model: Model, weights: Weights) -> None:
        self._weights, self._frequencies = weights, model.frequencies.data
        frequent = np.flatnonzero(model.frequencies > _FREQUENT).tolist()
        self._frequent = frozenset([*range(FIRST_WORD), model.vocabulary.unknown, *frequent])
        self._counts: Recent[Passage, dict[Word, float]] = Recent()

    def add_phrases(self, memory: Memory, passage: Passage, scale: float) -> None:
        """What followed the last word, and the last two, earlier in the text."""
        if passage.words[-1] == START or passage.words.index(passage.words[-1]) == len(passage.words) - 1:
            return
        words = passage.repeatable
        last, at = words[-1], -1
        after_one: dict[Word, float] = {}
        after_two: dict[Word, float] = {}
        while (at := words.index(last, at + 1)) < len(words) - 1:
            word = words[at + 1]
            after_one[word] = after_one.get(word, 0) + 1
            if words[at - 1] == words[-2] and at:
                after_two[word] = after_two.get(word, 0) + 1
        if after_two:
            total = sum(after_two.values())
            memory.add(3, after_two, total, scale * self._weights.own[2].share(total))
        if after_one:
            dilution = 1 + self._weights.own_dilution * (self._frequencies[last] if isinstance(last, int) else 0)
            total = sum(after_one.values())
            memory.add(2, after_one, total, scale * self._weights.own[1].share(total / dilution))

    def add_words(self, memory: Memory, passage: Passage, scale: float, completing: bool) -> None:
        """A known word's boost is too small to matter until a letter is typed, so before that only new words count."""
        if completing:
            counts = self._counts.get(passage) or self._counts.note(passage, self._count(passage.repeatable))
        elif str in map(type, passage.words):
            counts = self._count([word for word in passage.repeatable if type(word) is str])
        else:
            return
        if counts:
            total = sum(counts.values())
            memory.add(1, counts, total, scale * self._weights.own[0].share(total))

    def _count(self, words: list[Word]) -> dict[Word, float]:
        counts: dict[Word, float] = {}
        frequent, fading, weight = self._frequent, self._weights.own_fading, 1.0
        for word in reversed(words):
            if word not in frequent:
                counts[word] = counts.get(word, 0.0) + weight
                weight *= fading
        return counts
