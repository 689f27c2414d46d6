"""Score many lines at once, on all cores."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.errors import ForetextError
from foretext.jit import kernel, prefetch
from foretext.model.compiled import Order, orders_of, run_of, term_of, weights_of
from foretext.model.encoding import Encoder
from foretext.model.smoothing import KNESER_NEY, blend
from foretext.model.trie import ABSENT, find
from foretext.model.vocabulary import FIRST_WORD, START, UNKNOWN
from foretext.parallel import thread_map
from foretext.text.corpus import blocks

if TYPE_CHECKING:
    from foretext.model.model import Model

_BLOCK = 1 << 20
_TILE = 1 << 15
_GROUP = 128
_NEAR = 16  # a search this short stays within a cache line or two


class _State(NamedTuple):
    """For each token, after one order."""

    grams: Array  # the n-gram that ends at it, or ABSENT
    suffixes: Array  # the (n-1)-gram that ends at it
    denominators: Array  # that of its context
    probabilities: Array


class BulkScorer:
    def __init__(self, model: "Model") -> None:
        self._unknown = model.vocabulary.unknown
        self._orders = orders_of(model.levels, model.smoothers)
        self._encoder = Encoder(model.container.arrays, model.reading)
        if len(self._encoder.keys) != model.vocabulary.size - FIRST_WORD:
            raise model.damaged()

    def score_lines(self, lines: Iterable[str]) -> Array:
        if isinstance(lines, str):
            raise ForetextError("score_many takes a list of lines. For one line, call score.")
        return np.concatenate([np.zeros(0), *(each[0] for each in self.score(_passages(iter(lines))))])

    def score(self, passages: Iterable[str]) -> Iterator[Array]:
        """Arrays with a column for each line: its log10 probability, its tokens, and the same of its unknown tokens.

        Each sentence's </s> counts as a token, and its <s> does not.
        """
        return thread_map(self._score_block, blocks(passages, _BLOCK))

    def _score_block(self, block: bytes) -> Array:
        tokens, line_ends = self._encoder.sentences(block, UNKNOWN, keep_empty=True)
        unknown = tokens == UNKNOWN
        tokens[unknown] = self._unknown
        logs, starts = np.log10(self.probabilities(tokens)), np.append(0, line_ends[:-1])
        return np.array(
            [np.add.reduceat(each, starts, dtype=float) for each in (logs, tokens != START, logs * unknown, unknown)]
        )

    def probabilities(self, tokens: Array) -> Array:
        """P(each token | those before it in its sentence), and 1 for <s>."""
        result = np.empty(len(tokens))
        for first in range(0, len(tokens), _TILE):
            back = min(first, len(self._orders))  # a tile starts early, to have its context
            tile = tokens[first - back : first + _TILE]
            size, uniform = len(tile), 1 / self._orders[0].smoother.words
            state = _State(np.zeros(size, np.int64), np.zeros(size, np.int64), np.ones(size), np.full(size, uniform))
            for order in self._orders:
                state = _extend(order, self._orders[max(order.n - 2, 0)], tile, state)
            result[first : first + _TILE] = state.probabilities[back:]
        result[tokens == START] = 1
        return np.maximum(result, 1e-99, out=result)


def _passages(lines: Iterator[str]) -> Iterator[str]:
    while batch := list(islice(lines, 2048)):
        text = "\n".join(batch)
        yield (text if text.count("\n") < len(batch) else "\n".join(each.replace("\n", " ") for each in batch)) + "\n"


@kernel
def _extend(order: Order, shorter: Order, tokens: Array, state: _State) -> _State:
    """Lengthen every token's context by one word.

    Memory is the cost, so tokens go in groups, and each loop asks for what the next will read: the whole group's
    cache misses then overlap. The searches are narrowed in lockstep for the same reason.
    """
    contexts, words = order.contexts, order.grams.words
    codes = order.grams.adjusted.codes if order.smoother.rule == KNESER_NEY else order.grams.raw.codes
    grams = np.full(len(tokens), ABSENT, np.int64)
    at, low, size = np.empty(_GROUP, np.int64), np.empty(_GROUP, np.int64), np.empty(_GROUP, np.int64)
    searching = np.empty(_GROUP, np.int64)
    if order.n == 1:
        denominator, weight = weights_of(order, 0, shorter, ABSENT, 1.0)
        for i in range(len(tokens)):
            grams[i] = tokens[i]
            term = term_of(order, grams[i], denominator)
            state.probabilities[i] = blend(order.smoother, term, weight, state.probabilities[i])
        return _State(grams, state.grams, state.denominators * denominator, state.probabilities)
    for first in range(1, len(tokens), _GROUP):
        count = 0
        for i in range(first, min(first + _GROUP, len(tokens))):
            context = state.grams[i - 1]
            prefetch(contexts.links.base, context >> contexts.links.shift)
            prefetch(contexts.links.offset, context)
            at[count] = i
            count += (context != ABSENT) & (tokens[i] != START)
        left = 0
        for j in range(count):
            start, end = run_of(contexts, state.grams[at[j] - 1])
            low[j], size[j], searching[left] = start, end - start, j
            left += size[j] > _NEAR
            prefetch(words, start + (size[j] >> 1))
            prefetch(codes, start)
            prefetch(order.memo, 2 * (start >> 4) * (size[j] >= 16))
        while left:
            before, left = left, 0
            for j in searching[:before]:
                half = size[j] >> 1
                low[j] += half * (words[low[j] + half] <= tokens[at[j]])
                size[j] -= half
                prefetch(words, low[j] + (size[j] >> 1))
                searching[left] = j
                left += size[j] > _NEAR
        for j in range(count):
            grams[at[j]] = find(words, tokens[at[j]], low[j], low[j] + size[j])
            prefetch(codes, grams[at[j]])
        for i in at[:count]:
            denominator, weight = weights_of(
                order, state.grams[i - 1], shorter, state.suffixes[i - 1], state.denominators[i]
            )
            if denominator:
                term = term_of(order, grams[i], denominator)
                state.probabilities[i] = blend(order.smoother, term, weight, state.probabilities[i])
                state.denominators[i] = denominator
    return _State(grams, state.grams, state.denominators, state.probabilities)
