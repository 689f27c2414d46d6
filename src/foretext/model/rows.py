"""One context's distribution, derived from its counts when a query first needs it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.distribution import Distribution, Row
from foretext.model.smoothing import ADD_K, KATZ, KNESER_NEY, STORED, Smoother, blend, discounted, weigh
from foretext.model.trie import ABSENT, WIDE, Counts, Level, as_views, children, context_total, counts_of, find
from foretext.model.word_values import DenseValues, SparseValues


class Rows:
    """A model's rows under one method."""

    def __init__(self, levels: Sequence[Level], smoothers: Sequence[Smoother]) -> None:
        self._levels, self._smoothers = levels, smoothers
        self._views = [as_views(level) for level in levels]
        self._counts = [counts_used(level, each) for level, each in zip(levels[1:], smoothers, strict=True)]
        self._books = [_discounting(each, counts.book) for each, counts in zip(smoothers, self._counts, strict=True)]
        self._chains: Cache[tuple[int, ...], tuple[Row, ...]] = Cache()

    def distribution(self, chain: tuple[Row, ...], scale: float = 1.0) -> Distribution:
        if self._smoothers[0].rule == ADD_K:  # It backs off to no shorter context.
            return Distribution(chain, scale, self._uniform, chain[-1:])
        return Distribution(chain, scale, self._unigrams, chain[1:])

    @cached_property
    def _unigrams(self) -> DenseValues:
        [row] = self.chain(())
        return DenseValues(blend(row.smoother, row.terms.values, row.weight, 1 / row.smoother.words))

    @cached_property
    def _uniform(self) -> DenseValues:
        return DenseValues(np.full(len(self._levels[1].words), 1 / self._smoothers[0].words))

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
        return shorter if row is None else self._chains.keep(context, (*shorter, row), 800 + 16 * len(row.terms.ids))

    def _row(self, length: int, node: int, shorter: tuple[Row, ...]) -> Row | None:
        context, level, smoother = self._views[length], self._levels[length + 1], self._smoothers[length]
        first, end = children(context.links, node)
        words = level.words[first if length else 0 : end].astype(np.intp)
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
                covered = float(shorter[-1].terms.at(words).sum())
            elif smoother.rule == KATZ:
                covered = int(np.count_nonzero(table[0])) / smoother.words
            total = context_total(context, node, smoother.rule == KNESER_NEY, remaining)
            denominator, weight = weigh(smoother, total, kept, covered)
            terms = table[1] / denominator
        if not length:  # <s> follows nothing; a 0 in its place lets a word's id index the terms
            first, terms = 0, np.append(0.0, terms)
        if len(words) != len(terms):  # The kernels that read a row check no index.
            raise ValueError("n-grams")
        return Row(length + 1, node, first, SparseValues(words, terms), denominator, weight, smoother)


def counts_used(level: Level, smoother: Smoother) -> Counts:
    return level.adjusted if smoother.rule == KNESER_NEY else level.raw


def _discounting(smoother: Smoother, counts: Array) -> Array:
    """Two rows: the counts, and the same less their discounts."""
    return np.array([counts, discounted(smoother, counts)], np.float64)
