"""One context's distribution, derived from its counts when a query first needs it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.context import Span
from foretext.model.smoothing import KATZ, KNESER_NEY, STORED, Method, Smoother, blend, discounted, weigh
from foretext.model.trie import ABSENT, Level, as_views, children, context_total, counts_of, find


class Row:
    """The words seen after one context, their terms, and the context's backoff weight."""

    __slots__ = ("denominator", "first", "order", "smoother", "terms", "weight", "words")

    def __init__(
        self, order: int, first: int, words: Array, terms: Array, denominator: float, weight: float, smoother: Smoother
    ) -> None:
        self.order, self.first, self.words, self.terms = order, first, words, terms
        self.denominator, self.weight, self.smoother = denominator, weight, smoother

    def terms_of(self, words: Array) -> Array:
        """Each word's term, or 0 where it was not seen here."""
        if self.order == 1:
            return self.terms.take(words)
        if not len(self.words):
            return np.zeros(len(words))
        places = self.words.searchsorted(words)
        terms: Array = self.terms.take(places, mode="clip") * (self.words.take(places, mode="clip") == words)
        return terms

    def place(self, word: int) -> int:
        """Where a word stands in the row, or ABSENT."""
        return find(self.words.data, word, 0, len(self.words))


class Rows:
    """A model's rows under one method."""

    def __init__(self, levels: Sequence[Level], smoothers: Sequence[Smoother], method: Method) -> None:
        self.levels, self.smoothers, self.method = levels, smoothers, method
        self._views = [as_views(level) for level in levels]
        self._chains: Cache[tuple[int, ...], tuple[Row, ...]] = Cache()
        self._best: Cache[tuple[Row, Span, int], tuple[Array, float]] = Cache()

    def chain(self, context: tuple[int, ...]) -> tuple[Row, ...]:
        """The rows of a context's suffixes, shortest first. Those that the model lacks are left out."""
        chain = self._chains.get(context)
        if chain is not None:
            return chain
        shorter = self.chain(context[1:]) if context else ()
        # Counted n-grams always come with their suffixes; imported ones may not.
        if len(shorter) < len(context) and self.smoothers[0].rule != STORED:
            return shorter
        node = self._node(context)
        row = None if node == ABSENT else self._row(len(context), node, shorter)
        if row is None:
            return shorter
        return self._chains.keep(context, (*shorter, row), 700 + row.terms.nbytes)

    def _node(self, context: tuple[int, ...]) -> int:
        node, views = context[0] if context else 0, self._views
        for length in range(1, len(context)):
            node = find(views[length + 1].words, context[length], *children(views[length].links, node))
            if node == ABSENT:
                break
        return node

    def _row(self, length: int, node: int, shorter: tuple[Row, ...]) -> Row | None:
        context, level, smoother = self._views[length], self.levels[length + 1], self.smoothers[length]
        first, end = children(context.links, node)
        if smoother.rule == STORED:
            terms = 10.0 ** level.log_probability[first:end].astype(np.float64)
            denominator, weight = 1.0, 10.0 ** context.log_backoff[node]
        elif first == end:
            return None
        else:
            adjusted = smoother.rule == KNESER_NEY
            counts = counts_of(level.adjusted if adjusted else level.raw, first, end)
            terms = discounted(smoother, counts)
            covered = 0.0
            if smoother.rule == KATZ and shorter:
                covered = shorter[-1].terms_of(level.words[first:end]).sum()
            elif smoother.rule == KATZ:
                covered = np.count_nonzero(counts) / smoother.words
            total = context_total(context, node, adjusted, int(np.add.reduce(counts)))
            denominator, weight = weigh(smoother, total, float(np.add.reduce(terms)), covered)
            terms /= denominator
        if not length:  # <s> follows nothing; a 0 in its place lets a word's id index the terms
            first, terms = 0, np.append(0.0, terms)
        return Row(length + 1, first, level.words[first:end], terms, denominator, weight, smoother)

    def best(self, row: Row, span: Span, depth: int) -> tuple[Array, float]:
        """A row's `depth` words with the largest terms in a span, and the largest term left out."""
        if len(row.words) <= depth and span[1] - span[0] >= row.smoother.words - 2:
            return row.words, 0.0
        best = self._best.get((row, span, depth))
        if best is not None:
            return best
        view = row.words.data
        first = bisect_left(view, span[0])
        end = bisect_left(view, span[1], first)
        if end - first <= depth:
            return row.words[first:end], 0.0
        terms = row.terms[first:end]
        places = terms.argpartition(-depth - 1)[-depth - 1 :]
        best = row.words[first:end].take(places[1:]), float(terms[places[0]])
        return self._best.keep((row, span, depth), best, 400 + best[0].nbytes)


class Distribution(NamedTuple):
    """P(word | one context)."""

    rows: Rows
    chain: tuple[Row, ...]
    scale: float = 1.0  # stupid backoff also pays for the contexts that the model lacks

    def probabilities(self, words: Array) -> Array:
        result: Array = 1 / self.chain[0].smoother.words  # type: ignore[assignment]
        for row in self.chain:
            result = blend(row.smoother, row.terms_of(words), row.weight, result)
        return result if self.scale == 1 else result * self.scale

    def shortlist(self, span: Span, depth: int, found: list[Array]) -> float:
        """Add each row's best words to `found`. Returns a probability that no other word of the span exceeds."""
        ceiling = 1 / self.chain[0].smoother.words
        for row in self.chain:
            words, rest = self.rows.best(row, span, depth)
            found.append(words)
            unseen = blend(row.smoother, 0.0, row.weight, ceiling)
            ceiling = max(unseen, blend(row.smoother, rest, row.weight, ceiling)) if rest else unseen
        return ceiling * self.scale

    def order_of(self, word: int) -> int:
        """The longest n-gram behind a word."""
        for row in self.chain[:0:-1]:
            if row.place(word) != ABSENT:
                return row.order
        return 1
