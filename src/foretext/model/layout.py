"""Check that a file's arrays are a model: quickly on opening, and in full before compiled code indexes them."""

from collections.abc import Sequence

import numpy as np

from foretext.arrays import Array
from foretext.model.trie import WIDE, Counts, Level, Links


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(what)


def check_lengths(levels: Sequence[Level], words: int, imported: bool) -> None:
    """What can be known without reading the arrays."""
    require(levels[1].words.dtype in ("<u2", "<u4") and len(levels[0].words) == 1, "word ids")
    require(len(levels[1].words) == words > 2, "vocabulary")
    for level in levels:
        size, links = len(level.words), level.links
        require(type(links.shift) is int and 0 <= links.shift <= 6, "links")
        if level is not levels[-1]:
            require(len(links.offset) == size + 1 and len(links.base) == (size >> links.shift) + 1, "links")
            require(not imported or len(level.log_backoff) == size, "backoff weights")
        require(len(level.log_probability if imported else level.raw.codes) == size, "columns")
        for counts in (level.raw, level.adjusted, level.lost):
            require(len(counts.codes) in (0, size) and len(counts.wide) == len(counts.wide_at), "counts")
            require(len(counts.book) == 256 or not len(counts.codes), "counts")


def check_contents(levels: Sequence[Level], words: int) -> None:
    """Every index that the arrays hold is in range."""
    require(np.array_equal(levels[1].words, np.arange(words)), "word ids")
    for level, below in zip(levels, [*levels[1:], None], strict=True):
        require(level.words.max(initial=0) < words, "word ids")
        if below is not None:
            _check_links(level.links, len(below.words))
        for counts in (level.raw, level.adjusted, level.lost):
            _check_counts(counts)


def _check_links(links: Links, size: int) -> None:
    from foretext.model.compiled import links_ascend

    require(links_ascend(links, size), "links")


def _check_counts(counts: Counts) -> None:
    require(len(counts.wide) or counts.codes.max(initial=0) < WIDE, "counts")
    at: Array = counts.wide_at
    require(np.all(at[1:] > at[:-1]) and np.all(at < len(counts.codes)), "counts")
    require(counts.wide.max(initial=0) < 2**53, "counts")
