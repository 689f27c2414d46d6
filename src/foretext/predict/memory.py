"""What the text so far and the writer's profile add to the model: a few words, each with some probability."""

from collections.abc import Mapping

import numpy as np

from foretext.model.context import Word
from foretext.model.model import Model
from foretext.model.vocabulary import FIRST_WORD
from foretext.predict.weights import Weights

_FREQUENT = 1e-3  # a word this common is no likelier for having been used


class Memory:
    """Tallies are added longest context first. Each takes a share of the probability that is `left`."""

    __slots__ = ("left", "tallies")

    def __init__(self) -> None:
        self.left = 1.0
        self.tallies: list[tuple[int, Mapping[Word, float], float]] = []  # order, counts, the worth of one count

    def add(self, order: int, counts: Mapping[Word, float], total: float, share: float) -> None:
        self.give(order, counts, self.left * share / total)
        self.left *= 1 - share

    def give(self, order: int, counts: Mapping[Word, float], worth: float) -> None:
        """Add a tally whose probability some source has set aside."""
        if counts:
            self.tallies.append((order, counts, worth))

    def probabilities(self) -> dict[Word, float]:
        if not self.tallies:
            return {}
        _, counts, worth = self.tallies[-1]
        result = {word: count * worth for word, count in counts.items()}
        for _, counts, worth in self.tallies[:-1]:
            for word, count in counts.items():
                result[word] = result.get(word, 0.0) + count * worth
        return result

    def order_of(self, word: Word) -> int:
        order = 1
        for length, counts, _ in self.tallies:
            if length > order and word in counts:
                order = length
        return order


class OwnWords:
    """Words and phrases that a text has used tend to come back."""

    def __init__(self, model: Model, weights: Weights) -> None:
        self._weights = weights
        self._frequencies = model.frequencies.data
        self._frequent = frozenset(
            [*range(FIRST_WORD), model.vocabulary.unknown, *np.flatnonzero(model.frequencies > _FREQUENT).tolist()]
        )

    def add_phrases(self, memory: Memory, words: list[Word], scale: float) -> None:
        """What followed the last word, and the last two, earlier in the text."""
        last, at = words[-1], -1
        after_one: dict[Word, float] = {}
        after_two: dict[Word, float] = {}
        while (at := words.index(last, at + 1)) < len(words) - 1:
            word = words[at + 1]
            after_one[word] = after_one.get(word, 0) + 1
            if words[at - 1] == words[-2] and at:
                after_two[word] = after_two.get(word, 0) + 1
        if after_one:
            dilution = 1 + self._weights.own_dilution * (self._frequencies[last] if isinstance(last, int) else 0)
            if after_two:
                total = sum(after_two.values())
                memory.add(3, after_two, total, scale * self._weights.own[2].share(total))
            total = sum(after_one.values())
            memory.add(2, after_one, total, scale * self._weights.own[1].share(total / dilution))

    def add_words(self, memory: Memory, words: list[Word], scale: float) -> None:
        counts: dict[Word, float] = {}
        frequent, fading, weight = self._frequent, self._weights.own_fading, 1.0
        for word in reversed(words):
            if word not in frequent:
                counts[word] = counts.get(word, 0.0) + weight
                weight *= fading
        if counts:
            total = sum(counts.values())
            memory.add(1, counts, total, scale * self._weights.own[0].share(total))
