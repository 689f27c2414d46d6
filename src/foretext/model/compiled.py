"""The trie's look-ups and the smoothing formulas, compiled for bulk work."""

from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.jit import bare_kernel, step
from foretext.model.rows import counts_used
from foretext.model.smoothing import KATZ, KNESER_NEY, Smoother, blend, discounted, weigh
from foretext.model.trie import ABSENT, Counts, Level, Links, children, context_total, count_at, find

for _function in (blend, children, context_total, count_at, discounted, find, weigh):
    step(_function)

__all__ = ["MEMO_SHIFT", "Order", "find", "links_ascend", "orders_of", "run_of", "term_of", "weights_of"]

MEMO_SHIFT = 4


class Order(NamedTuple):
    """All that a kernel needs to know of the n-grams of one length, in a model with counts."""

    n: int
    contexts: Level
    grams: Level
    counts: Counts  # those that the method uses
    smoother: Smoother
    # The denominator and weight of each context with 16 or more continuations, once known. No two such runs start
    # within the same 16 n-grams, so a run's start divided by 16 is its row.
    memo: Array


def orders_of(levels: list[Level], smoothers: list[Smoother]) -> list[Order]:
    def order(n: int, smoother: Smoother) -> Order:
        grams, memo = levels[n], np.zeros(((len(levels[n].words) >> MEMO_SHIFT) + 1, 2))
        return Order(n, levels[n - 1], grams, counts_used(grams, smoother), smoother, memo)

    return [order(*each) for each in enumerate(smoothers, 1)]


@step
def run_of(links: Links, context: int) -> tuple[int, int]:
    first, end = children(links, context)
    return np.int64(first), np.int64(end)  # type: ignore[return-value]


@step
def count_of(order: Order, gram: int) -> Any:
    return np.int64(count_at(order.counts, gram))


@step
def term_of(order: Order, gram: int, denominator: float) -> Any:
    if gram == ABSENT:
        return 0.0
    return discounted(order.smoother, count_of(order, gram)) / denominator


@step
def weights_of(order: Order, context: int, shorter: Order, suffix: int, suffix_denominator: float) -> tuple[Any, Any]:
    """A context's denominator and backoff weight; the denominator is 0 if it has no continuations to count.

    `suffix` is the context without its first word, among those of the `shorter` order. Only Katz reads it.
    """
    smoother = order.smoother
    first, end = run_of(order.contexts.links, context)
    if first == end:
        return 0.0, 1.0
    long, row = end - first >= 1 << MEMO_SHIFT, first >> MEMO_SHIFT
    if long and order.memo[row, 0] and order.memo[row, 1]:  # threads may race here, but write the same values
        return order.memo[row, 0], order.memo[row, 1]
    remaining, kept = 0, 0.0
    for gram in range(first, end):
        count = count_of(order, gram)
        remaining += count
        kept += discounted(smoother, count)
    covered = _covered(order, first, end, shorter, suffix, suffix_denominator) if smoother.rule == KATZ else 0.0
    total = np.float64(context_total(order.contexts, context, smoother.rule == KNESER_NEY, remaining))
    denominator, weight = weigh(smoother, total, kept, covered)
    if long:
        order.memo[row, 0], order.memo[row, 1] = denominator, weight
    return denominator, weight


@step
def _covered(order: Order, first: int, end: int, shorter: Order, suffix: int, denominator: float) -> Any:
    """The probability that the shorter context gives to a run's words."""
    covered = 0.0
    for gram in range(first, end):
        if order.n == 1:
            covered += (count_of(order, gram) > 0) / order.smoother.words
        elif suffix != ABSENT:
            low, high = run_of(shorter.contexts.links, suffix)
            covered += term_of(shorter, find(shorter.grams.words, order.grams.words[gram], low, high), denominator)
    return covered


@bare_kernel
def links_ascend(links: Links, size: int) -> bool:
    """Whether the runs follow one another and end at `size`."""
    ordered = True
    first, end = 0, size
    for node in range(len(links.offset) - 1):
        first, end = children(links, node)
        ordered &= np.int64(0) <= np.int64(first) <= np.int64(end)  # type: ignore[assignment]
    return ordered and end == size
