"""The interface of a language model, and the two plain kinds of answer that several of them give."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from heapq import nlargest
from math import log
from typing import Protocol

import numpy as np

from foretext.arrays import Array, Words
from foretext.cache import Cache
from foretext.lm.context import Context
from foretext.lm.weights import Support
from foretext.model.context import Word
from foretext.model.word_values import DenseValues, SparseValues

_MOST_NOVEL = 32
_FIT = 0.7  # the power of the ratio by which `Rescaled` weighs a word
_MOST_FIT = 12  # The network makes a rare word that it has just read hundreds of times likelier, fit or not.
_LAST = "\U0010ffff"


class Prediction(ABC):
    """One model's P(word | one context). A novel word is one that the vocabulary lacks, so it has a key but no id."""

    has_novel = False

    @abstractmethod
    def probabilities(self, words: Words) -> Array:
        """In an array that the caller may change."""

    @abstractmethod
    def above(self, floor: float) -> list[Array]:
        """Some ids, among them all whose probability is at least `floor`."""

    def add_to(self, totals: Array, words: Words, weight: float) -> None:
        """Add `weight` x each word's probability to its total."""
        totals += weight * self.probabilities(words)

    def novel_words(self, prefix: str) -> Sequence[str]:
        """The likeliest few that start with `prefix`."""
        return ()

    def novel_probability(self, key: str) -> float:
        return 0.0

    def order_of(self, word: Word) -> int:
        """The longest n-gram behind a word."""
        return 1

    def support(self) -> Support:
        return Support()

    def given(self, rest: Callable[[Array], Array]) -> "Prediction":
        """This prediction, corrected by the probabilities from the models below it in the mixture."""
        return self


class LanguageModel(Protocol):
    def predict(self, context: Context) -> Prediction | None:
        """None if the model has nothing to say here."""


class Dense(Prediction):
    """A probability for every id."""

    def __init__(self, values: Array) -> None:
        self._values = DenseValues(values)

    def probabilities(self, words: Words) -> Array:
        return self._values.values[words].astype(float)

    def above(self, floor: float) -> list[Array]:
        return [self._values.above(floor)]


class Counted(Prediction):
    """The relative frequencies of the few words that followed a context."""

    def __init__(self, order: int, counts: Mapping[Word, float], total: float) -> None:
        self.order, self.counts, self.total = order, counts, total
        known = sorted([word for word in counts if type(word) is int])
        values = [counts[word] / total for word in known]
        self._known, self._most = SparseValues(np.array(known, np.intp), np.array(values)), max(values, default=0.0)
        self._novel = sorted([word for word in counts if type(word) is str]) if len(known) < len(counts) else []
        self.has_novel = bool(self._novel)
        unlisted = total - sum(counts.values())  # A word that is not listed was used about once.
        self._support = Support(log(total), log(max(len(counts) + unlisted, 1)), order)

    def probabilities(self, words: Words) -> Array:
        return self._known.at(words)

    def add_to(self, totals: Array, words: Words, weight: float) -> None:
        if self._most:
            self._known.add_to(totals, words, weight)

    def above(self, floor: float) -> list[Array]:
        return [self._known.above(floor)] if self._most >= floor else []

    def novel_words(self, prefix: str) -> Sequence[str]:
        first, end = bisect_left(self._novel, prefix), bisect_left(self._novel, prefix + _LAST)
        if end - first <= _MOST_NOVEL:
            return self._novel[first:end]
        best = _COMMONEST.get((self, prefix))
        return best or _COMMONEST.keep(
            (self, prefix),
            nlargest(_MOST_NOVEL, self._novel[first:end], self.counts.__getitem__),
            10 * len(self.counts),
        )

    def novel_probability(self, key: str) -> float:
        return self.counts.get(key, 0) / self.total

    def order_of(self, word: Word) -> int:
        return self.order if word in self.counts else 1

    def support(self) -> Support:
        return self._support


class Rescaled(Counted):
    """Words that were used in another place. Each counts by how much likelier than usual it is in this one."""

    def __init__(self, counted: Counted, frequencies: Array) -> None:
        super().__init__(counted.order, counted.counts, counted.total)
        self._frequencies = frequencies.take(self._known.ids) + 1e-12

    def given(self, rest: Callable[[Array], Array]) -> Prediction:
        other, ids = copy(self), self._known.ids
        values = self._known.values * np.clip(rest(ids) / self._frequencies, 1e-6, _MOST_FIT) ** _FIT
        other._known, other._most = SparseValues(ids, values / values.sum()), 1.0
        other._support = self._support._replace(confidence=log(values.sum()))
        return other


_COMMONEST: Cache[tuple[Counted, str], list[str]] = Cache()


class ContextFree:
    """A model that ignores the context."""

    def __init__(self, prediction: Prediction | None) -> None:
        self._prediction = prediction

    def predict(self, context: Context) -> Prediction | None:
        return self._prediction
