"""One context's distribution, derived from its counts when a query first needs it."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.context import Span
from foretext.model.smoothing import KATZ, KNESER_NEY, STORED, Smoother, discounted, weigh
from foretext.model.trie import ABSENT, WIDE, Counts, Level, as_views, children, context_total, counts_of, find


class Row:
    """The words seen after one context, their terms, and the context's backoff weight."""

    __slots__ = ("denominator", "first", "node", "order", "smoother", "terms", "weight", "words")

    def __init__(
        self,
        order: int,
        node: int,
        first: int,
        words: Array,
        terms: Array,
        denominator: float,
        weight: float,
        smoother: Smoother,
    ) -> None:
        self.order, self.words, self.terms = order, words, terms
        self.node, self.first = node, first  # in the trie: the context, and its first continuation
        self.denominator, self.weight, self.smoother = denominator, weight, smoother

    def terms_of(self, words: Array) -> Array:
        """Each word's term, or 0 where it was not seen here."""
        if self.order == 1:
            return self.terms.take(words)
        if not len(self.words):
            return np.zeros(len(words))
        places = self.words.searchsorted(words)
        terms: Array = self.terms.take(places, None, None, "clip")
        terms[self.words.take(places, None, None, "clip") != words] = 0.0
        return terms

    def within(self, span: Span) -> slice:
        """The part of the row that a span covers."""
        view = self.words.data
        first = bisect_left(view, span[0])
        return slice(first, bisect_left(view, span[1], first))

    def place(self, word: int) -> int:
        """Where a word stands in the row, or ABSENT."""
        return find(self.words.data, word, 0, len(self.words))


class Rows:
    """A model's rows under one method."""

    def __init__(self, levels: Sequence[Level], smoothers: Sequence[Smoother]) -> None:
        self._levels, self._smoothers = levels, smoothers
        self._views = [as_views(level) for level in levels]
        self._counts = [counts_used(level, each) for level, each in zip(levels[1:], smoothers, strict=True)]
        self._books = [_pairs(each, counts.book) for each, counts in zip(smoothers, self._counts, strict=True)]
        for book in self._books:
            book[WIDE:] = np.nan
        self._chains: Cache[tuple[int, ...], tuple[Row, ...]] = Cache()
        self._best: Cache[tuple[Row, int], Array] = Cache()

    def chain(self, context: tuple[int, ...]) -> tuple[Row, ...]:
        """The rows of a context's suffixes, shortest first. Those that the model lacks are left out."""
        known = self._chains
        chain = known.get(()) or self._extend((), (), 0)
        for length in range(1, len(context) + 1):
            suffix = context[-length:]
            chain = known.get(suffix) or self._extend(chain, suffix, suffix[0])
            if len(chain) <= length and self._smoothers[0].rule != STORED:
                break  # counted n-grams always come with their suffixes; imported ones may not
        return chain

    def _extend(self, shorter: tuple[Row, ...], context: tuple[int, ...], node: int) -> tuple[Row, ...]:
        views, walked = self._views, 1
        if len(context) > 2 and (before := self._chains.get(context[:-1])):  # as it is when words come one by one
            node, walked = before[-1].node, len(context) - 1
        for length in range(walked, len(context)):
            first, end = children(views[length].links, node)
            node = find(views[length + 1].words, context[length], first, end)
            if node == ABSENT:
                return shorter
        row = self._row(len(context), node, shorter)
        return shorter if row is None else self._chains.keep(context, (*shorter, row), 700 + row.terms.nbytes)

    def _row(self, length: int, node: int, shorter: tuple[Row, ...]) -> Row | None:
        context, level, smoother = self._views[length], self._levels[length + 1], self._smoothers[length]
        first, end = children(context.links, node)
        if smoother.rule == STORED:
            terms = 10.0 ** level.log_probability[first:end].astype(np.float64)
            denominator, weight = 1.0, 10.0 ** context.log_backoff[node]
        elif first == end:
            return None
        else:
            counts = self._counts[length]
            pairs = self._books[length].take(counts.codes[first:end])
            sums = complex(np.add.reduce(pairs))
            if sums != sums:  # some count is wide
                pairs = _pairs(smoother, counts_of(counts, first, end))
                sums = complex(np.add.reduce(pairs))
            covered = 0.0
            if smoother.rule == KATZ and shorter:
                covered = float(shorter[-1].terms_of(level.words[first:end]).sum())
            elif smoother.rule == KATZ:
                covered = int(np.count_nonzero(pairs)) / smoother.words
            total = context_total(context, node, smoother.rule == KNESER_NEY, sums.real)
            denominator, weight = weigh(smoother, total, sums.imag, covered)
            terms = pairs.imag / denominator
        if not length:  # <s> follows nothing; a 0 in its place lets a word's id index the terms
            first, terms = 0, np.append(0.0, terms)
        return Row(length + 1, node, first, level.words[first:end], terms, denominator, weight, smoother)

    def best(self, row: Row, most: int) -> Array:
        """A row's words with the largest terms, in no order."""
        if len(row.words) <= most:
            return row.words
        best = self._best.get((row, most))
        if best is None:
            best = self._best.keep((row, most), row.words.take(row.terms.argpartition(-most)[-most:]), 500)
        return best


def counts_used(level: Level, smoother: Smoother) -> Counts:
    return level.adjusted if smoother.rule == KNESER_NEY else level.raw


def _pairs(smoother: Smoother, counts: Array) -> Array:
    """Each count and its discounted count as one complex number, so that one call sums both."""
    pairs: Array = counts + 1j * discounted(smoother, counts)
    return pairs
