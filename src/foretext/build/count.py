"""Stage 4. In: one partition's records. Out: its n-grams of every order, in trie order, counted and pruned.

Records that share an n-gram's first n - 1 words are adjacent after the previous order. Each gets the sort key
(that group | its nth word | its row); after a plain sort of those integers, each run is one n-gram.
"""

from typing import NamedTuple

import numpy as np

from foretext.arrays import Array, word_type
from foretext.build.columns import count_column, fan_column
from foretext.build.gather import Slice, gather
from foretext.build.store import Store, Stored
from foretext.jit import bare_kernel, kernel
from foretext.model.base import MAX_ORDER
from foretext.model.smoothing import TALLIED
from foretext.model.vocabulary import END


class Rules(NamedTuple):
    order: int
    words: int
    min_counts: list[int]  # from order 2 up
    min_lines: int
    banned: int | None  # no n-gram may hold this word
    most_records: int

    @property
    def prunes(self) -> bool:
        return self.min_counts[-1] > 1 or self.min_lines > 1 or self.banned is not None


class Grams(NamedTuple):
    parents: Array  # the (n-1)-gram that each continues
    words: Array
    raw: Array
    adjusted: Array
    lines: Array


class PartitionCounts(NamedTuple):
    levels: Stored  # the columns of orders 2 and up
    counts_of_counts: Array  # [order - 1, raw or adjusted, k]: how many n-grams have count k, before pruning
    first_words: Array  # rows of word, count, continuations kept, count lost; a word may span partitions
    second_words: Array  # one for each distinct pair


class _Keys(NamedTuple):
    """The records still in play, in the order of the last sort."""

    keys: Array
    groups: Array
    row_bits: int
    word_bits: int


def count_partition(store: Store, rules: Rules, slices: list[Slice]) -> PartitionCounts:
    records, weights = gather(slices, rules.order, rules.min_lines, rules.most_records)
    row_bits, word_bits = len(records).bit_length(), rules.words.bit_length()
    keys = records[:, 1].astype(np.int64) << row_bits | np.arange(len(records))
    play = _Keys(keys, np.zeros(len(keys), np.int32), row_bits, word_bits)
    stamps = np.zeros(rules.words, np.uint32)
    counts_of_counts = np.zeros((rules.order, 2, TALLIED + 1), np.int64)
    columns: dict[str, Array] = {}
    kept: Array | slice = slice(None)
    second_words, contexts = np.zeros(0, np.uint32), 0
    for n in range(1, rules.order + 1):
        sort_within_groups(play.keys, play.groups, row_bits + word_bits)
        space = Grams(*(np.empty(len(play.keys), kind) for kind in ("i4", "u4", "i8", "i8", "i4")))
        found, left = _count_runs(records, weights, play, n, rules.order, stamps, space, counts_of_counts[n - 1])
        grams = Grams(*(column[:found] for column in space))
        play = play._replace(keys=play.keys[:left], groups=play.groups[:left])
        if n == 1:
            first_words = np.zeros((found, 4), np.int64)
            first_words[:, 0], first_words[:, 1] = grams.words, grams.raw
            alive, contexts = grams.words != rules.banned, found
            continue
        alive = _survivors(grams, alive, rules, n) if rules.prunes else alive[:0]
        fan, lost = _totals(grams, alive, contexts)
        if n == 2:
            first_words[:, 2], first_words[:, 3], second_words = fan, lost, grams.words.copy()
        else:
            columns |= fan_column(n - 1, fan[kept]) | (count_column(n - 1, "lost", lost[kept]) if rules.prunes else {})
        kept, contexts = alive if rules.prunes else slice(None), found
        columns[f"{n}.words"] = grams.words[kept].astype(word_type(rules.words))
        columns |= count_column(n, "raw", grams.raw[kept])
        if n < rules.order:
            columns |= count_column(n, "adjusted", grams.adjusted[kept])
    return PartitionCounts(store.put(columns), counts_of_counts, first_words, second_words)


def sort_within_groups(keys: Array, groups: Array, low_bits: int) -> None:
    """Sort keys whose bits above `low_bits` are their ascending group's number, or as much of it as fits."""
    if len(keys):
        span = 1 << min(63 - low_bits, 32)
        cuts = groups.searchsorted(np.arange(span, int(groups[-1]) + 1, span).astype(groups.dtype))
        for part in np.split(keys, cuts):
            part.sort()


def _survivors(grams: Grams, live_parents: Array, rules: Rules, n: int) -> Array:
    alive: Array = live_parents[grams.parents] & (grams.raw >= rules.min_counts[n - 2]) & (grams.words != rules.banned)
    return alive & (grams.lines >= rules.min_lines) if rules.min_lines > 1 else alive


@bare_kernel
def _count_runs(
    records: Array, weights: Array, play: _Keys, n: int, order: int, stamps: Array, grams: Grams, tally: Array
) -> tuple[int, int]:
    """Fill `grams` from the sorted keys, and write the next order's keys over them. Returns how many of each.

    Where a run ends cannot be predicted, so the loop multiplies by `same` and never branches on it.
    """
    keys, groups, row_bits, word_bits = play
    has_lines = records.shape[1] > order + 1
    gram, left = -1, 0
    last_group = last_word = last_line = -1
    raw = adjusted = lines = 0
    for i in range(len(keys)):
        row = np.uint64(keys[i] & ((1 << row_bits) - 1))
        group, word = groups[i], keys[i] >> row_bits & ((1 << word_bits) - 1)
        same = (group == last_group) & (word == last_word)
        gram += not same
        last_group, last_word = group, word
        weight = weights[row] if len(weights) else 1
        raw = raw * same + weight
        if 1 < n < order:
            # The adjusted count is the number of distinct left neighbours; after <s> there are none to tell apart.
            neighbour, stamp = records[row, 0], gram * MAX_ORDER + n
            adjusted = adjusted * same + (weight if neighbour == END else stamps[neighbour] != stamp)
            stamps[neighbour] = stamp
        else:
            adjusted = raw
        at = np.uint64(gram)
        if has_lines:  # rows are in the text's order, so equal lines are adjacent
            lines = lines * same + ((not same) | (records[row, order + 1] != last_line))
            grams.lines[at], last_line = lines, records[row, order + 1]
        grams.parents[at], grams.words[at], grams.raw[at], grams.adjusted[at] = group, word, raw, adjusted
        if n < order:
            key = (gram << word_bits | records[row, n + 1]) << row_bits | np.int64(row)
            keys[np.uint64(left)], groups[np.uint64(left)] = key & 0x7FFFFFFFFFFFFFFF, gram
            left += word != END
    for k in range(1, TALLIED):  # a pass for each count vectorises; one histogram pass would not
        with_raw = with_adjusted = 0
        for i in range(gram + 1):
            with_raw += grams.raw[i] == k
            with_adjusted += grams.adjusted[i] == k
        tally[0, k], tally[1, k] = with_raw, with_adjusted
    return gram + 1, left


@kernel
def _totals(grams: Grams, alive: Array, contexts: int) -> tuple[Array, Array]:
    """For each context, how many continuations survive, and the adjusted counts of the others. No mask: all survive."""
    fan, lost = np.zeros(contexts, np.uint32), np.zeros(contexts, np.int64)
    for i in range(len(grams.parents)):
        parent = np.uint64(grams.parents[i])
        if len(alive) and not alive[i]:
            lost[parent] += grams.adjusted[i]
        else:
            fan[parent] += 1
    return fan, lost
