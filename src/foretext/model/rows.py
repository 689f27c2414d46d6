"""One context's distribution, derived from its counts when a query first needs it."""

from collections.abc import Sequence

import numpy as np

from foretext.arrays import Array, largest, looked_up
from foretext.cache import Cache
from foretext.model.context import Span, within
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
        return looked_up(self.words, self.terms, words)

    def likeliest(self, span: Span, most: int) -> tuple[Array, float]:
        """The span's words with the largest terms, and a term that none of its other words exceeds."""
        if span[0] == 0 and len(self.words) <= most:  # only the whole vocabulary starts at 0
            return self.words, 0.0
        found = _LIKELIEST.get((self, span, most))
        if found is None:
            part = within(self.words, span)
            found = largest(self.words[part], self.terms[part], most)
            if found[1]:
                _LIKELIEST.keep((self, span, most), found, 400 + 4 * most)
        return found

    def place(self, word: int) -> int:
        """Where a word stands in the row, or ABSENT."""
        return find(self.words.data, word, 0, len(self.words))


_LIKELIEST: Cache[tuple[Row, Span, int], tuple[Array, float]] = Cache()


class Rows:
    """A model's rows under one method."""

    def __init__(self, levels: Sequence[Level], smoothers: Sequence[Smoother]) -> None:
        self._levels, self._smoothers = levels, smoothers
        self._views = [as_views(level) for level in levels]
        self._counts = [counts_used(level, each) for level, each in zip(levels[1:], smoothers, strict=True)]
        self._books = [_discounting(each, counts.book) for each, counts in zip(smoothers, self._counts, strict=True)]
        self._chains: Cache[tuple[int, ...], tuple[Row, ...]] = Cache()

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
            codes = counts.codes[first:end]
            if WIDE in codes.tobytes():
                table = _discounting(smoother, counts_of(counts, first, end))
            else:
                table = self._books[length].take(codes, 1)
            remaining, kept = np.add.reduce(table, 1).tolist()
            covered = 0.0
            if smoother.rule == KATZ and shorter:
                covered = float(shorter[-1].terms_of(level.words[first:end]).sum())
            elif smoother.rule == KATZ:
                covered = int(np.count_nonzero(table[0])) / smoother.words
            total = context_total(context, node, smoother.rule == KNESER_NEY, remaining)
            denominator, weight = weigh(smoother, total, kept, covered)
            terms = table[1] / denominator
        if not length:  # <s> follows nothing; a 0 in its place lets a word's id index the terms
            first, terms = 0, np.append(0.0, terms)
        return Row(length + 1, node, first, level.words[first:end], terms, denominator, weight, smoother)


def counts_used(level: Level, smoother: Smoother) -> Counts:
    return level.adjusted if smoother.rule == KNESER_NEY else level.raw


def _discounting(smoother: Smoother, counts: Array) -> Array:
    """Two rows: the counts, and the same less their discounts."""
    return np.array([counts, discounted(smoother, counts)], np.float64)
