"""P(word | one context), for some words or for every slot of a span."""

import numpy as np

from foretext.arrays import Array
from foretext.model.groups import Groups
from foretext.model.rows import Row
from foretext.model.smoothing import KNESER_NEY, blend
from foretext.model.trie import ABSENT

_LONG = 192  # a row this long is worth the memory of its bounds


class Distribution:
    __slots__ = ("chain", "scale")

    def __init__(self, chain: tuple[Row, ...], scale: float = 1.0) -> None:
        self.chain = chain  # shortest context first
        self.scale = scale  # stupid backoff also pays for the contexts that the model lacks

    def probabilities(self, words: Array, weight: float = 1.0) -> Array:
        """Each word's probability, times `weight`."""
        result: Array = 1 / self.chain[0].smoother.words  # type: ignore[assignment]
        for row in self.chain:
            result = blend(row.smoother, row.terms_of(words), row.weight, result)
        return result * (weight * self.scale)

    def bounds(self, groups: Groups, weight: float) -> Array:
        """For each slot, times `weight`: the probability of its one word, or one that none of its words exceeds."""
        chain = self.chain
        known = len(chain)
        while known and (result := groups.bounds.get(chain[known - 1])) is None:
            known -= 1
        shorter = result if known else np.full(groups.size, 1 / chain[0].smoother.words, np.float32)
        assert shorter is not None
        for row in chain[known:]:
            words, values = row.words, row.terms
            if groups.span[0]:  # a prefix; the whole vocabulary starts at 0
                part = row.within(groups.span)
                words, values = words[part] - groups.span[0], values[part]
            terms = np.zeros(groups.size, np.float32)
            np.maximum.at(terms, groups.slots.take(words), values.astype(np.float32))
            bounds = blend(row.smoother, terms, row.weight, shorter)
            if row.smoother.rule != KNESER_NEY:  # a shared slot may hold both seen words and words that back off
                shared = slice(len(groups.alone), None)
                np.maximum(bounds[shared], blend(row.smoother, 0.0, row.weight, shorter[shared]), out=bounds[shared])
            shorter = groups.bounds.keep(row, bounds, bounds.nbytes) if len(words) >= _LONG else bounds
        return shorter * (weight * self.scale)

    def order_of(self, word: int) -> int:
        """The longest n-gram behind a word."""
        for row in self.chain[:0:-1]:
            if row.place(word) != ABSENT:
                return row.order
        return 1
