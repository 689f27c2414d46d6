"""Stage 3. In: blocks of sentences. Out: one record for each token, in partitions by the record's first two words.

A record is the token's left neighbour, then the token and those after it up to the model's order, and then its
line's number if lines are counted. All that is known of an n-gram of two or more words is thus in one partition.
Under --shared a whole document has one number, and counts as one line from here on.
"""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.build.store import Store, Stored
from foretext.jit import kernel
from foretext.model.encoding import Sentences
from foretext.model.vocabulary import END

_SAMPLES = 32  # for each partition


class Scatter(NamedTuple):
    """The task of cutting one block's records for some consecutive partitions."""

    block: Stored
    first_line: int | None  # None if lines are not counted
    bounds: Array  # partition p holds the pairs from bounds[p] to before bounds[p + 1], as first << 32 | second
    order: int


def sample_pairs(partition_size: int, block: Stored) -> Array:
    tokens = block.read("tokens")
    chance = np.random.default_rng(len(tokens))
    at = chance.integers(max(len(tokens) - 1, 1), size=chance.poisson(len(tokens) * _SAMPLES / partition_size))
    at = at[tokens[at] != END]
    pairs: Array = tokens[at].astype(np.int64) << 32 | tokens[at + 1]
    return pairs


def partition_bounds(samples: list[Array]) -> Array:
    pairs = np.sort(np.concatenate(samples))
    return np.unique(np.concatenate([[0], pairs[_SAMPLES::_SAMPLES], [np.iinfo(np.int64).max]]))


def scatter(store: Store, task: Scatter) -> tuple[Stored, Array]:
    """The block's "records", grouped by partition and in the text's order within each, and where each group starts."""
    tokens, lines = task.block.read("tokens"), np.zeros(0, np.uint32)
    if task.first_line is not None:
        lines = Sentences(tokens, task.block.read("line_ends")).line_numbers() + np.uint32(task.first_line % 2**32)
    at = _positions(tokens, task.bounds[0], task.bounds[-1])
    records = np.empty((len(at), 1 + task.order + (task.first_line is not None)), np.uint32)
    starts = _scatter(tokens, lines, at, task.bounds, task.order, records)
    return store.put({"records": records}), starts


@kernel
def _positions(tokens: Array, low: int, high: int) -> Array:
    at = np.empty(len(tokens), np.uint32)
    count = 0
    for i in range(len(tokens) - 1):
        pair = np.int64(tokens[i]) << 32 | tokens[i + 1]
        at[count] = i
        count += (low <= pair) & (pair < high) & (tokens[i] != END)
    return at[:count]


@kernel
def _scatter(tokens: Array, lines: Array, at: Array, bounds: Array, order: int, records: Array) -> Array:
    partitions = np.empty(len(at), np.uint32)
    starts = np.zeros(len(bounds), np.int64)
    for j, i in enumerate(at):
        after = bisect_left(bounds, (np.int64(tokens[i]) << 32 | tokens[i + 1]) + 1, 0, len(bounds))
        partitions[j] = after - 1
        starts[after] += 1
    starts = starts.cumsum()
    filled = starts.copy()
    last = len(tokens) - 1
    for j, i in enumerate(at):
        row = filled[partitions[j]]
        filled[partitions[j]] += 1
        records[row, 0] = tokens[i - 1]  # a block ends in </s>, so the first <s> wraps round to one too
        for n in range(order):
            records[row, 1 + n] = tokens[min(i + n, last)]
        if len(lines):
            records[row, 1 + order] = lines[i]
    return starts
