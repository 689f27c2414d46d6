"""A number for some words, or for every word. Each model's probabilities are sums of these."""

from bisect import bisect_left
from math import frexp, ldexp

import numpy as np

from foretext.arrays import Array, Words
from foretext.jit import arithmetic_kernel

_NONE = np.empty(0, np.intp)


class SparseValues:
    __slots__ = ("ids", "values")

    def __init__(self, ids: Array, values: Array) -> None:
        """The ids ascend, and are of type np.intp."""
        self.ids, self.values = ids, values

    def add_to(self, totals: Array, words: Words, weight: float, kept: float = 1.0) -> None:
        """For each of `words` that has a value, make its total `kept` x that total + `weight` x the value."""
        if isinstance(words, slice):
            _add_in_range(totals, words.start, self.ids, self.values, weight, kept)
        else:
            _add_listed(totals, words, self.ids, self.values, weight, kept)

    def at(self, words: Words) -> Array:
        """Each word's value, or 0."""
        totals = np.zeros(words.stop - words.start if isinstance(words, slice) else len(words))
        self.add_to(totals, words, 1.0)
        return totals

    def above(self, floor: float) -> Array:
        """The ids whose value is at least `floor`."""
        result: Array = self.ids[self.values >= floor]
        return result


class DenseValues:
    def __init__(self, values: Array) -> None:
        self.values, self.most, self._above = values, float(values.max()), dict[int, Array]()

    def above(self, floor: float) -> Array:
        """Some ids, among them all whose value is at least `floor`. Floors within a power of two share one search."""
        if floor > self.most:
            return _NONE
        _, exponent = frexp(floor)
        if exponent not in self._above:
            self._above[exponent] = np.flatnonzero(self.values >= ldexp(0.5, exponent))
        return self._above[exponent]


@arithmetic_kernel
def _add_in_range(totals: Array, first: int, ids: Array, values: Array, weight: float, kept: float) -> None:
    for place in range(bisect_left(ids, first, 0, len(ids)), len(ids)):
        at = ids[place] - first
        if not 0 <= at < len(totals):
            break
        totals[at] = kept * totals[at] + weight * values[place]


@arithmetic_kernel
def _add_listed(totals: Array, words: Array, ids: Array, values: Array, weight: float, kept: float) -> None:
    for at in range(len(words)):
        place = bisect_left(ids, words[at], 0, len(ids))
        if place < len(ids) and ids[place] == words[at]:
            totals[at] = kept * totals[at] + weight * values[place]
