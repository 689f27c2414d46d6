"""Whole levels at once: every n-gram's probability, its backoff weight, and its words."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.jit import bare_kernel, prefetch
from foretext.model.base import BackoffModel
from foretext.model.compiled import Order, orders_of, run_of, term_of, weights_of
from foretext.model.smoothing import KATZ, blend
from foretext.model.trie import ABSENT, Level, find
from foretext.parallel import thread_map

_PIECE = 1 << 14
_AHEAD = 12


class Baked(NamedTuple):
    """One order."""

    probabilities: Array
    suffixes: Array  # each n-gram without its first word, in the level above
    weights: Array  # the backoff weight of each context, that is, of each n-gram in the level above
    denominators: Array  # the same


def bake(model: BackoffModel, precision: Any = np.float32) -> Iterator[Baked]:
    """Orders 1 and up, of a model with counts."""
    model.verify()
    orders = orders_of(model.levels, model.smoothers)
    index = np.int32 if max(len(level.words) for level in model.levels) < 2**31 else np.int64
    uniform = np.full(1, 1 / model.smoothers[0].words, precision)
    above = Baked(uniform, np.zeros(1, index), np.ones(1, precision), np.ones(1))
    for order in orders:
        above = _bake_order(order, orders[max(order.n - 2, 0)], above)
        yield above


def logarithms(model: BackoffModel, precision: Any = np.float32) -> Iterator[tuple[Array, Array]]:
    """As ARPA holds them: each order's log10 probabilities and log10 backoff weights. The top order has no weights."""
    if model.imported:
        yield from ((level.log_probability, level.log_backoff) for level in model.levels[1:])
        return
    for baked, below in pairwise(chain(bake(model, precision), [None])):
        assert baked is not None
        with np.errstate(divide="ignore"):
            probabilities = np.log10(baked.probabilities)
            backoffs = np.log10(below.weights) if below else np.zeros(0, precision)
        yield probabilities, backoffs


def _bake_order(order: Order, shorter: Order, above: Baked) -> Baked:
    grams, contexts = len(order.grams.words), len(order.contexts.words)
    baked = Baked(
        np.ones(grams, above.probabilities.dtype),
        np.zeros(grams, above.suffixes.dtype),
        np.empty(contexts, above.weights.dtype),
        np.empty(contexts),
    )
    stride = max(_PIECE * contexts // max(grams, 1), 1)
    pieces = range(0, contexts, stride)
    list(thread_map(lambda first: _bake(order, shorter, above, baked, first, min(first + stride, contexts)), pieces))
    return baked


@bare_kernel
def _bake(order: Order, shorter: Order, above: Baked, baked: Baked, first: int, end: int) -> None:
    links = shorter.contexts.links
    for context in range(first, end):
        # Suffixes lie anywhere in memory: ask early for their links, and then for their runs.
        far, near = above.suffixes[min(context + 2 * _AHEAD, end - 1)], above.suffixes[min(context + _AHEAD, end - 1)]
        prefetch(links.base, far >> links.shift)
        prefetch(links.offset, far)
        low, high = run_of(shorter.contexts.links, near)
        prefetch(shorter.grams.words, (low + high) >> 1)
        prefetch(above.probabilities, (low + high) >> 1)
        suffix = int(above.suffixes[context])
        covering = above.denominators[suffix] if order.smoother.rule == KATZ else 1.0
        denominator, weight = weights_of(order, context, shorter, suffix, covering)
        baked.denominators[context], baked.weights[context] = denominator, weight
        low, high = run_of(shorter.contexts.links, suffix)
        start, stop = run_of(order.contexts.links, context)
        for gram in range(start, stop):
            word = order.grams.words[gram]
            found = 0 if order.n == 1 else word if order.n == 2 else find(shorter.grams.words, word, low, high)
            baked.suffixes[gram] = found = 0 if found == ABSENT else found  # only a crafted file lacks a suffix
            term = term_of(order, gram, denominator)
            baked.probabilities[gram] = blend(order.smoother, term, weight, above.probabilities[found])


def spell(levels: list[Level], n: int, grams: Array) -> Array:
    """The word ids of some n-grams, which are in ascending order: one row for each place in the n-gram."""
    words, grams = np.empty((n, len(grams)), np.uint32), grams.astype(np.int64)
    for place in range(n, 0, -1):
        words[place - 1] = levels[place].words.take(grams)
        if place > 1:
            _to_parents(levels[place - 1], grams)
    return words


@bare_kernel
def _to_parents(contexts: Level, grams: Array) -> None:
    """Replace each of some n-grams, which are in ascending order, with its context."""
    context, last = 0, len(contexts.words) - 1
    for i, gram in enumerate(grams):
        while context < last and run_of(contexts.links, context)[1] <= gram:
            leap = 1
            while context + 2 * leap < last and run_of(contexts.links, context + 2 * leap)[0] <= gram:
                leap *= 2
            context += leap
        grams[i] = context
