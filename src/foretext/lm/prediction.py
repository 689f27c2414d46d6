"""The interface of a language model, and the two plain kinds of answer that several of them give."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from heapq import nlargest
from math import log
from typing import Any, Protocol

import numpy as np

from foretext.arrays import Array, largest, looked_up
from foretext.cache import Cache
from foretext.lm.context import Context
from foretext.lm.weights import Support
from foretext.model.context import Span, Word, within

_MOST_NOVEL = 32
_FIT = 0.7  # the power of the ratio by which `Rescaled` weighs a word
_LAST = "\U0010ffff"


class Prediction(ABC):
    """One model's P(word | one context). A novel word is one that the vocabulary lacks, so it has a key but no id."""

    has_novel = False

    @abstractmethod
    def probabilities(self, words: Array) -> Array: ...

    @abstractmethod
    def likeliest(self, span: Span, most: int) -> tuple[list[Array], float]:
        """Some ids, among them about the `most` likeliest of the span, and a probability that its others stay under."""

    def ceilings(self, words: Array) -> Array:
        """As `probabilities`, but where one would be costly to find, a value that it stays under."""
        return self.probabilities(words)

    def is_ceiling(self, word: int, most: int) -> bool:
        """Whether `ceilings` may give such a value for a word, once `likeliest` has been asked for `most` words."""
        return False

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

    def __init__(self, ids: Array, values: Array) -> None:
        self._ids, self._values = ids, values
        self._likeliest: Cache[tuple[Span, int], tuple[Array, float]] = Cache()

    def probabilities(self, words: Array) -> Array:
        return self._values.take(words)

    def likeliest(self, span: Span, most: int) -> tuple[list[Array], float]:
        words, bound = self._likeliest.get((span, most)) or self._likeliest.keep(
            (span, most), largest(self._ids[slice(*span)], self._values[slice(*span)], most), 300 + 4 * most
        )
        return [words], bound


class Counted(Prediction):
    """The relative frequencies of the few words that followed a context."""

    def __init__(self, order: int, counts: Mapping[Word, float], total: float, id_type: np.dtype[Any]) -> None:
        self.order, self.counts, self.total = order, counts, total
        known = sorted([word for word in counts if type(word) is int])
        self._ids, self._values = np.array(known, id_type), np.array([counts[word] / total for word in known])
        self._novel = sorted([word for word in counts if type(word) is str]) if len(known) < len(counts) else []
        self.has_novel = bool(self._novel)
        unlisted = total - sum(counts.values())  # A word that is not listed was used about once.
        self._support = Support(log(total), log(max(len(counts) + unlisted, 1)), order)

    def probabilities(self, words: Array) -> Array:
        return looked_up(self._ids, self._values, words)

    def likeliest(self, span: Span, most: int) -> tuple[list[Array], float]:
        part = within(self._ids, span)
        words, bound = largest(self._ids[part], self._values[part], most)
        return [words], bound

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
        super().__init__(counted.order, counted.counts, counted.total, counted._ids.dtype)
        self._frequencies = frequencies.take(self._ids) + 1e-12

    def given(self, rest: Callable[[Array], Array]) -> Prediction:
        other, values = copy(self), self._values * (rest(self._ids) / self._frequencies + 1e-6) ** _FIT
        other._values, other._support = values / values.sum(), self._support._replace(confidence=log(values.sum()))
        return other


_COMMONEST: Cache[tuple[Counted, str], list[str]] = Cache()


class ContextFree:
    """A model that ignores the context."""

    def __init__(self, prediction: Prediction | None) -> None:
        self._prediction = prediction

    def predict(self, context: Context) -> Prediction | None:
        return self._prediction
