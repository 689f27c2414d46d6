"""Run the shuffle and the count over all partitions, and sum what is global: the unigrams and the counts of counts."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate

import numpy as np

from foretext.arrays import Array, word_type
from foretext.build.columns import count_column, fan_column
from foretext.build.count import PartitionCounts, Rules, count_partition
from foretext.build.gather import Slice
from foretext.build.progress import Progress
from foretext.build.shuffle import Scatter, partition_bounds, sample_pairs, scatter
from foretext.build.store import Store, Stored
from foretext.build.workers import Workers
from foretext.model.smoothing import TALLIED
from foretext.model.vocabulary import END, START

_WAVES = 4  # records take six times the room of the text's ids, so only a part of them exists at a time
_CACHED = 1 << 16  # records that stay in a core's cache while they are counted
_PARTITIONS = 1024  # past this many, reading a slice of every block for each costs more than the cache saves


def count_ngrams(
    blocks: list[Stored], rules: Rules, store: Store, workers: Workers, progress: Progress
) -> tuple[list[Stored], list[dict[str, list[int]]], int]:
    """The pieces of every level, each order's counts of counts, and the number of tokens (</s> included)."""
    size = min(max(_CACHED, sum(block.rows("tokens") for block in blocks) // _PARTITIONS), rules.most_records // 3)
    bounds = partition_bounds(list(workers.map(partial(sample_pairs, size), blocks)))
    unigrams = np.zeros((rules.words, 3), np.int64)  # count, continuations, count lost
    neighbours = np.zeros(rules.words, np.int64)
    counts_of_counts = np.zeros((rules.order, 2, TALLIED + 1), np.int64)
    pieces = []
    for counted in progress(_partitions(blocks, bounds, rules, store, workers), "Counting", len(bounds) - 1):
        pieces.append(counted.levels)
        counts_of_counts += counted.counts_of_counts
        unigrams[counted.first_words[:, 0]] += counted.first_words[:, 1:]
        np.add.at(neighbours, counted.second_words, 1)
    raw, fan, lost = unigrams.T
    raw[END] = raw[START]
    adjusted = neighbours if rules.order > 1 else raw
    counts_of_counts[0] = [
        np.bincount(np.minimum(each[START + 1 :], TALLIED), minlength=TALLIED + 1) for each in (raw, adjusted)
    ]
    tokens = int(raw[START + 1 :].sum())
    top = first_levels(rules.words) | count_column(0, "raw", np.array([tokens])) | count_column(1, "raw", raw)
    if rules.order > 1:
        top |= count_column(1, "adjusted", adjusted) | fan_column(1, fan)
        top |= count_column(1, "lost", lost) if rules.prunes else {}
    counts_of_counts[..., 0] = 0
    listed = [{"raw": each[0][:TALLIED], "adjusted": each[1][:TALLIED]} for each in counts_of_counts.tolist()]
    return [Stored(top), *pieces], listed, tokens


def first_levels(words: int) -> dict[str, Array]:
    """The empty context and the words."""
    ids = np.arange(words, dtype=word_type(words))
    return {"0.words": ids[:1], "1.words": ids} | fan_column(0, np.array([words - 1]))


def _partitions(
    blocks: list[Stored], bounds: Array, rules: Rules, store: Store, workers: Workers
) -> Iterator[PartitionCounts]:
    # A block's last line or document is still open, and is also the first of the next block.
    first_lines = list(accumulate((block.rows("line_ends") - 1 for block in blocks), initial=0))
    per_wave = -(-(len(bounds) - 1) // _WAVES)
    for first in range(0, len(bounds) - 1, per_wave):
        wave = bounds[first : first + per_wave + 1]
        tasks = (
            Scatter(block, line if rules.min_lines > 1 else None, wave, rules.order)
            for block, line in zip(blocks, first_lines, strict=False)
        )
        cut = [(records, starts.tolist()) for records, starts in workers.map(partial(scatter, store), tasks)]
        slices = ([Slice(records, at[p], at[p + 1]) for records, at in cut] for p in range(len(wave) - 1))
        yield from workers.map(partial(count_partition, store, rules), slices)
        for records, _ in cut:
            records.discard()
    for block in blocks:
        block.discard()
