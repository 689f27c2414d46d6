"""The n-grams: one level for each order, sorted by first word, then second, and so on.

Level 0 holds the empty context, and level 1 every word by id. The continuations of an n-gram are a run of the next
level. The look-ups here take arrays or memoryviews alike: a single query runs them as plain Python, and bulk work
compiles them.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array

WIDE = 255  # the code of a count that is stored apart
ABSENT = -1
EXACT_BOOK = np.arange(256, dtype=np.uint8)


class Counts(NamedTuple):
    """A count for each n-gram of a level, in a byte. A level that lacks the column has no codes."""

    codes: Any
    book: Any  # the count that each code stands for
    wide_at: Any  # the n-grams whose code is WIDE, ascending
    wide: Any  # their counts


class Links(NamedTuple):
    """N-gram i's continuations start at base[i >> shift] + offset[i]. One more entry closes the last run."""

    base: Any
    offset: Any
    shift: int


class Level(NamedTuple):
    words: Any  # each n-gram's last word
    raw: Counts  # how often it occurs
    adjusted: Counts  # Kneser-Ney's count: its distinct left neighbours
    lost: Counts  # the adjusted counts of its pruned continuations, summed
    links: Links
    log_probability: Any  # a model imported from ARPA has these two instead of counts
    log_backoff: Any


def count_at(counts: Counts, node: int) -> Any:
    if node >= len(counts.codes):
        return 0
    code = counts.codes[node]
    if code != WIDE:
        return counts.book[code]
    return counts.wide[min(bisect_left(counts.wide_at, node, 0, len(counts.wide_at)), len(counts.wide) - 1)]


def children(links: Links, node: int) -> tuple[Any, Any]:
    """The run of the next level that continues a node."""
    return (
        links.base[node >> links.shift] + links.offset[node],
        links.base[(node + 1) >> links.shift] + links.offset[node + 1],
    )


def find(words: Any, word: int, first: int, end: int) -> int:
    """The node for `word` in a run, or ABSENT."""
    node = bisect_left(words, word, first, end)
    return node if node < end and words[node] == word else ABSENT


def counts_of(counts: Counts, first: int, end: int) -> Array:
    """The counts of a run of n-grams."""
    values: Array = counts.book.take(counts.codes[first:end]).astype(np.int64)
    wide_at = counts.wide_at.data
    low = bisect_left(wide_at, first)
    if low < len(wide_at) and wide_at[low] < end:
        high = bisect_left(wide_at, end, low)
        values[counts.wide_at[low:high] - first] = counts.wide[low:high]
    return values


def run_starts(links: Links) -> Array:
    """Where each node's continuations start, and where the last ones end."""
    starts: Array = np.repeat(links.base.astype(np.int64), 1 << links.shift)[: len(links.offset)] + links.offset
    return starts


def parents_of(levels: Sequence[Level], n: int, index: Any = np.int64) -> Array:
    """For each n-gram of a level, its context in the level above."""
    starts = run_starts(levels[n - 1].links)
    starts[0] = 0  # The empty context's run leaves out <s>.
    return np.repeat(np.arange(len(starts) - 1, dtype=index), np.diff(starts))


def as_views(fields: Any) -> Any:
    """The same tuple with memoryviews for arrays: Python indexes them several times faster."""
    if isinstance(fields, tuple):
        return type(fields)(*map(as_views, fields))
    return fields.data if isinstance(fields, np.ndarray) else fields


def read_level(arrays: Mapping[str, Array], order: int, shift: int, index: Any) -> Level:
    """A level from a file's arrays. Missing columns are empty, so that every level has one type for kernels."""

    def array(name: str, kind: Any) -> Array:
        found = arrays.get(f"{order}.{name}", np.frombuffer(b"", kind))
        if found.dtype != kind or found.ndim != 1:
            raise ValueError(name)
        return found

    def counts(name: str) -> Counts:
        shared = "codes" if f"{order}.codes" in arrays else f"{name}.codes"  # quantised columns share their codes
        if f"{order}.{name}.book" not in arrays:
            return Counts(array("none", np.uint8), array("none", np.uint8), array("none", index), array("none", index))
        wide_at = array(shared.replace("codes", "wide_at"), index)
        return Counts(array(shared, np.uint8), array(f"{name}.book", np.uint8), wide_at, array(f"{name}.wide", index))

    raw, adjusted = counts("raw"), counts("adjusted")
    return Level(
        array("words", arrays["1.words"].dtype),
        raw,
        adjusted if len(adjusted.book) else raw,  # at the top order they are the same
        counts("lost"),
        Links(array("base", index), array("offset", np.uint16), shift),
        array("log_probability", np.float32),
        array("log_backoff", np.float32),
    )


def context_total(level: Level, node: int, adjusted: bool, remaining: Any) -> Any:
    """The counts of a context's continuations before pruning, given the sum of those that remain."""
    if adjusted:
        return remaining + count_at(level.lost, node)
    return max(remaining, count_at(level.raw, node))  # each occurrence of a context is followed by something
