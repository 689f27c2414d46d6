"""Word ids in, the log10 probability of each out: the backoff walk, compiled.

A token's probability is built up from its 1-gram, one order at a time. Each order takes a tile of tokens through
several short loops, and each loop asks for the memory that the next will read, so that the cache misses overlap.

Kernels take a model as three arguments: `tables`, a pinned Tables; `layers`, a pinned Layer for each order; and
`counted`, a pinned Order for each order, or None if the layers hold logarithms.
"""

from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.corpus.interning import Table
from foretext.jit import LANES, kernel, only_if, place_of, prefetch, step, unsigned
from foretext.model.compiled import MEMO_SHIFT, Order, find, run_of, term_of, weights_of
from foretext.model.smoothing import blend
from foretext.model.trie import ABSENT, Links
from foretext.model.vocabulary import END, START

_TILE = 256
_LEAST = 1e-300  # keeps a logarithm finite
_LOG10_E = float(1 / np.log(10))


class Tables(NamedTuple):
    order: int
    words: Table  # numbers each key with its word id
    unknown: int
    unigrams: Array  # each word's probability if the model is counted, and otherwise its log10
    denominator: float  # of the empty context
    log_unknown_share: float  # of the probability of <unk>, the part that one unknown word gets


class Layer(NamedTuple):
    """The n-grams of one length, and the links to them from their contexts."""

    links: Links
    words: Array
    log_probability: Array  # of each n-gram, or empty
    log_backoff: Array  # of each context, or empty


class _Work(NamedTuple):
    """Room for one tile. The first rows have an item for each token, and the last four one for each search."""

    grams: Array  # the n-gram that ends at the token, or ABSENT
    shorter: Array  # the (n-1)-gram, which is the next token's context
    shortest: Array  # the (n-2)-gram, which is that context's suffix
    lengths: Array  # of the longest n-gram found
    values: Array  # in the units of Tables.unigrams
    denominators: Array  # of the longest context found
    at: Array  # the token's place
    low: Array  # what is left of the run
    size: Array
    searching: Array  # the searches that are still long


_ROWS = len(_Work._fields)


@kernel
def score_tokens(tables: Any, layers: Any, counted: Any, tokens: Array) -> tuple[Array, Array]:
    """Each token's log10 probability, and the length of the longest n-gram that ends at it."""
    room = np.empty((_ROWS, min(len(tokens), _TILE)), np.int64)
    logs, lengths = np.empty(len(tokens)), np.empty(len(tokens), np.uint8)
    _walk(tables, layers, counted, tokens, room, room.view(np.float64), logs, lengths)
    return logs, lengths


@step
def starts_sentence(tokens: Array, i: int) -> Any:
    """Whether a token is the <s> after another sentence. No context reaches across that."""
    return (tokens[unsigned(i - 1)] == END) & (tokens[unsigned(i)] == START)


@step
def context_length(layers: Any, order: int, tokens: Array) -> int:
    """How many of the last tokens can bear on the next: those of the longest n-gram that continues or backs off."""
    for length in range(min(len(tokens), order - 1), 0, -1):
        node = int(tokens[-length])
        for n in range(1, length):
            if node != ABSENT:
                first, end = run_of(layers[n].links, node)
                node = find(layers[n].words, tokens[n - length], first, end)
        if node != ABSENT:
            first, end = run_of(layers[length].links, node)
            weights = layers[length].log_backoff
            if first < end or (len(weights) and weights[node] != 0):
                return length
    return 0


@step
def _walk(
    tables: Any, layers: Any, counted: Any, tokens: Array, room: Array, floats: Array, logs: Array, lengths: Array
) -> None:
    order, _, unknown, unigrams, denominator, log_unknown_share = tables[0]
    work = _Work(room[0], room[1], room[2], room[3], floats[4], floats[5], room[6], room[7], room[8], room[9])
    done = 0
    while done < len(tokens):
        start = max(done - order + 1, 0)  # a tile starts early, to have its context
        tile = tokens[start : start + _TILE]
        for i in range(len(tile)):
            work.grams[i], work.shorter[i], work.lengths[i] = tile[i], 0, 1
            work.values[i], work.denominators[i] = unigrams[unsigned(tile[i])], denominator
        for n in range(1, order):
            layer = layers[n]
            count = _advance(layer, tile, work)
            long = _open_runs(layer, work, count)
            if counted is None:
                _search(layer, n + 1, tile, work, count, long)
                _back_off_stored(layer, work, count)
            else:
                _ask_for_counts(counted[n], work, count)
                _search(layer, n + 1, tile, work, count, long)
                _back_off_counted(counted[n], counted[n - 1], work, count)
        for i in range(done - start, len(tile)):
            log = work.values[i] if counted is None else np.log(max(work.values[i], _LEAST)) * _LOG10_E
            logs[start + i] = log + log_unknown_share * (tile[i] == unknown)
            lengths[start + i] = work.lengths[i]
        done = start + len(tile)


@step
def _advance(layer: Layer, tile: Array, work: _Work) -> int:
    """Move on to the next order. Lists the tokens that have a context so long, and returns how many."""
    links, count = layer.links, 0
    for i in range(len(tile)):
        work.shortest[i], work.shorter[i], work.grams[i] = work.shorter[i], work.grams[i], ABSENT
    for i in range(1, len(tile)):
        context = work.shorter[unsigned(i - 1)]
        work.at[unsigned(count)] = i
        count += (context != ABSENT) & (not starts_sentence(tile, i))
        prefetch(links.base, context >> links.shift)
        prefetch(links.offset, context)
    return count


@step
def _open_runs(layer: Layer, work: _Work, count: int) -> int:
    """Find each context's run. Lists those too long to compare at once, and returns how many."""
    long = 0
    for j in range(count):
        first, end = run_of(layer.links, work.shorter[unsigned(work.at[j] - 1)])
        work.low[j], work.size[j], work.searching[unsigned(long)] = first, end - first, j
        long += end - first > LANES
        prefetch(layer.words, (first + end) >> 1)
    return long


@step
def _search(layer: Layer, n: int, tile: Array, work: _Work, count: int, long: int) -> None:
    """The binary searches advance in lockstep, so none waits for memory and none ends in a mispredicted jump."""
    words, at, low, size, searching = layer.words, work.at, work.low, work.size, work.searching
    while long:
        before, long = long, 0
        for turn in range(before):
            j = unsigned(searching[turn])
            first, half, rest = low[j], size[j] >> 1, size[j] - (size[j] >> 1)
            first += only_if(words[unsigned(first + half)] <= tile[unsigned(at[j])], half)
            prefetch(words, first + (rest >> 1))
            low[j], size[j], searching[unsigned(long)] = first, rest, j
            long += rest > LANES
    for j in range(count):
        i = unsigned(at[j])
        place = place_of(words, low[j], tile[i])  # it may read past the array: a file's header follows them all
        found = place < size[j]
        work.grams[i] = ABSENT + only_if(found, low[j] + place - ABSENT)
        work.lengths[i] += only_if(found, n - work.lengths[i])


@step
def _back_off_stored(layer: Layer, work: _Work, count: int) -> None:
    for j in range(count):
        i = unsigned(work.at[j])
        found = work.grams[i] != ABSENT
        gram, context = only_if(found, work.grams[i]), only_if(not found, work.shorter[unsigned(i - 1)])
        prefetch(layer.log_probability, gram)
        prefetch(layer.log_backoff, context)
    for j in range(count):
        i = unsigned(work.at[j])
        if work.grams[i] != ABSENT:
            work.values[i] = layer.log_probability[unsigned(work.grams[i])]
        else:
            work.values[i] += layer.log_backoff[unsigned(work.shorter[unsigned(i - 1)])]


@step
def _ask_for_counts(order: Order, work: _Work, count: int) -> None:
    """A short run's counts will be summed. A long one has its sums in the memo."""
    for j in range(count):
        long = work.size[j] >= 1 << MEMO_SHIFT
        prefetch(order.counts.codes, only_if(not long, work.low[j]))
        prefetch(order.memo, only_if(long, 2 * (work.low[j] >> MEMO_SHIFT)))


@step
def _back_off_counted(order: Order, shorter: Order, work: _Work, count: int) -> None:
    for j in range(count):
        prefetch(order.counts.codes, work.grams[unsigned(work.at[j])])
    for j in range(count):
        i = unsigned(work.at[j])
        context, suffix = work.shorter[unsigned(i - 1)], work.shortest[unsigned(i - 1)]
        denominator, weight = weights_of(order, context, shorter, suffix, work.denominators[i])
        if denominator:
            term = term_of(order, work.grams[i], denominator)
            work.values[i] = blend(order.smoother, term, weight, work.values[i])
            work.denominators[i] = denominator
