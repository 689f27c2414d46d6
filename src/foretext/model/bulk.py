"""Score many lines at once, on all cores."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.corpus.corpus import as_passages, blocks
from foretext.errors import ForetextError
from foretext.jit import bare_kernel, only_if, prefetch, step, unsigned
from foretext.model.compiled import LN10, MEMO_SHIFT, Order, orders_of, run_of, term_of, weights_of
from foretext.model.encoding import Encoder
from foretext.model.smoothing import blend
from foretext.model.trie import ABSENT, find
from foretext.model.vocabulary import FIRST_WORD, START, UNKNOWN
from foretext.parallel import thread_map

if TYPE_CHECKING:
    from foretext.model.model import Model

_BLOCK = 1 << 20
_TILE = 1 << 15
_GROUP = 128


class _State(NamedTuple):
    """For each token, after one order."""

    grams: Array  # the n-gram that ends at it, or ABSENT
    suffixes: Array  # the (n-1)-gram that ends at it
    denominators: Array  # that of its context
    probabilities: Array


class _Group(NamedTuple):
    """Room to work on some tokens together."""

    at: Array  # their places
    low: Array  # where each one's search has got to
    size: Array
    searching: Array  # which searches are still long


class BulkScorer:
    def __init__(self, model: "Model") -> None:
        self._unknown = model.vocabulary.unknown
        self._orders = orders_of(model.levels, model.smoothers)
        self._encoder = Encoder(model.container.arrays, model.tokenizer)
        if len(self._encoder.keys) != model.vocabulary.size - FIRST_WORD:
            raise model.damaged()
        self._unigrams = np.empty(model.vocabulary.size)
        self._total = _unigrams(self._orders[0], self._unigrams)

    def score_lines(self, lines: Iterable[str]) -> Array:
        if isinstance(lines, str) or not isinstance(lines, Iterable):
            raise ForetextError("score_many takes a list of lines. For one line, call score.")
        return np.concatenate([np.zeros(0), *(each[0] for each in self.score(as_passages(lines)))])

    def score(self, passages: Iterable[str]) -> Iterator[Array]:
        """Arrays with a column for each line: its log10 probability, its tokens, and the same of its unknown tokens.

        Each sentence's </s> counts as a token, and its <s> does not.
        """
        return thread_map(self._score_block, blocks(passages, _BLOCK))

    def _score_block(self, block: bytes) -> Array:
        tokens, line_ends = self._encoder.sentences(block, UNKNOWN, keep_empty=True)
        unknown, starts = np.flatnonzero(tokens == UNKNOWN), np.flatnonzero(tokens == START)
        tokens[unknown] = self._unknown
        probabilities = self.probabilities(tokens)
        probabilities[starts] = 1
        logs = np.log(np.maximum(probabilities, 1e-99, out=probabilities), out=probabilities)
        unknown_lines, lines = line_ends.searchsorted(unknown, "right"), len(line_ends)
        columns = [
            np.add.reduceat(logs, np.append(0, line_ends[:-1])) / LN10,
            np.diff(line_ends - starts.searchsorted(line_ends), prepend=0),
            np.bincount(unknown_lines, logs[unknown], lines) / LN10,
            np.bincount(unknown_lines, minlength=lines),
        ]
        return np.array(columns)

    def probabilities(self, tokens: Array) -> Array:
        """P(each token | those before it in its sentence)."""
        result, group = np.empty(len(tokens)), _Group(*np.empty((4, _GROUP), np.int64))
        for first in range(0, len(tokens), _TILE):
            back = min(first, len(self._orders))  # a tile starts early, to have its context
            tile = tokens[first - back : first + _TILE]
            size = len(tile)
            words = tile.astype(np.int64)
            state = _State(words, np.zeros(size, np.int64), np.full(size, self._total), self._unigrams.take(words))
            for shorter, order in pairwise(self._orders):
                grams = np.full(size, ABSENT, np.int64)
                _extend(order, shorter, tile, state, grams, group)
                state = state._replace(grams=grams, suffixes=state.grams)
            result[first : first + _TILE] = state.probabilities[back:]
        return result


@bare_kernel
def _unigrams(order: Order, probabilities: Array) -> float:
    """Fill in every word's probability. Returns the empty context's denominator."""

    denominator, weight = weights_of(order, 0, order, ABSENT, 1.0)
    for word in range(len(probabilities)):
        probabilities[word] = blend(order.smoother, term_of(order, word, denominator), weight, 1 / order.smoother.words)
    return float(denominator)


@bare_kernel
def _extend(order: Order, shorter: Order, tokens: Array, state: _State, grams: Array, group: _Group) -> None:
    """Lengthen every token's context by one word, and find the `grams` that result.

    Tokens go in groups, and each loop asks for the memory that the next will read, so that the group's cache misses
    overlap. A later group's links load during this one's arithmetic.
    """
    links = order.contexts.links
    for first in range(1, len(tokens), _GROUP):
        count = 0
        for i in range(first, min(first + _GROUP, len(tokens))):
            group.at[unsigned(count)] = i
            count += (state.grams[unsigned(i - 1)] != ABSENT) & (tokens[unsigned(i)] != START)
        _search(order, tokens, state.grams, grams, group, count)
        for j in range(count):
            i = unsigned(group.at[j])
            later = state.grams[unsigned(min(group.at[j] + 2 * _GROUP, len(tokens) - 1))]
            prefetch(links.base, later >> links.shift)
            prefetch(links.offset, later)
            context, suffix = state.grams[unsigned(i - 1)], state.suffixes[unsigned(i - 1)]
            denominator, weight = weights_of(order, context, shorter, suffix, state.denominators[i])
            if denominator:
                term = term_of(order, grams[i], denominator)
                state.probabilities[i] = blend(order.smoother, term, weight, state.probabilities[i])
                state.denominators[i] = denominator


@step
def _search(order: Order, tokens: Array, contexts: Array, grams: Array, group: _Group, count: int) -> None:
    """The binary searches advance in lockstep, so none waits for memory and none ends in a mispredicted jump."""
    at, low, size, searching = group
    words, codes, left = order.grams.words, order.counts.codes, 0
    for j in range(count):
        start, end = run_of(order.contexts, contexts[unsigned(at[j] - 1)])
        low[j], size[j], searching[unsigned(left)] = start, end - start, j
        left += end - start > 1
        prefetch(words, (start + end) >> 1)
        prefetch(codes, start * (end - start < 1 << MEMO_SHIFT))
        prefetch(order.memo, 2 * (start >> MEMO_SHIFT) * (end - start >= 1 << MEMO_SHIFT))
    while left:
        before, left = left, 0
        for turn in range(before):
            j = unsigned(searching[turn])
            start, half, rest = low[j], size[j] >> 1, size[j] - (size[j] >> 1)
            start += only_if(words[unsigned(start + half)] <= tokens[unsigned(at[j])], half)
            prefetch(words, start + (rest >> 1))
            low[j], size[j], searching[unsigned(left)] = start, rest, j
            left += rest > 1
    for j in range(count):
        grams[unsigned(at[j])] = gram = find(words, tokens[unsigned(at[j])], low[j], low[j] + size[j])
        prefetch(codes, gram)
