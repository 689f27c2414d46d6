"""Score many lines at once, on all cores."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from foretext.arrays import Array
from foretext.corpus.corpus import blocks
from foretext.corpus.interning import LINE_END
from foretext.errors import ForetextError
from foretext.jit import kernel
from foretext.model.backoff import score_tokens, starts_sentence
from foretext.model.scorer import Scorer, read_words
from foretext.model.vocabulary import END, START
from foretext.parallel import thread_map

_BLOCK = 1 << 17  # bytes; the arrays of one block stay in a core's cache
_LINES = 256


class BulkScorer:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._score_block = scorer.bound(_score_block, b"")

    def score_lines(self, lines: Iterable[str]) -> Array:
        if isinstance(lines, str) or not isinstance(lines, Iterable):
            raise ForetextError("score_many takes a list of lines. For one line, call score.")
        figures = thread_map(self._score_block, blocks(self._keyed(iter(lines)), _BLOCK))
        return np.concatenate([np.zeros(0), *(each[0] for each in figures)])

    def score(self, passages: Iterable[str]) -> Iterator[Array]:
        """Arrays with a column for each line: its log10 probability, its tokens, and the same of its unknown tokens.

        Each sentence's </s> counts as a token, and its <s> does not.
        """
        return thread_map(self._score_block, blocks(map(self._keys, passages), _BLOCK))

    def score_passage(self, passage: str) -> Array:
        """One such array, on this thread alone."""
        figures: Array = self._score_block(self._keys(passage).encode(errors="replace"))
        return figures

    def probabilities(self, tokens: Array) -> Array:
        """P(each token | those before it in its sentence)."""
        tokens = tokens.astype(np.int32)
        result: Array = 10 ** self._scorer.bound(score_tokens, tokens)(tokens)[0]
        return result

    def _keyed(self, lines: Iterator[str]) -> Iterator[str]:
        """Passages of keys. A newline within a line becomes a space."""
        while batch := list(islice(lines, _LINES)):
            yield "\n".join([self._scorer.keys(line).replace("\n", " ") for line in batch]) + "\n"

    def _keys(self, passage: str) -> str:
        return passage if self._scorer.pretokenized else "\n".join(map(self._scorer.keys, passage.split("\n")))


@kernel
def _score_block(tables: Any, layers: Any, counted: Any, text: Any) -> Array:
    words, count = read_words(tables, text)
    lines = 0
    for word in words[:count]:
        lines += word == LINE_END
    tokens, ends = np.empty(count + lines + 1, np.int32), np.empty(lines, np.int64)
    tokens[0] = START
    size, line = 1, 0
    for word in words[:count]:
        if word == LINE_END:
            tokens[size], tokens[size + 1], ends[line] = END, START, size + 1
            size, line = size + 2, line + 1
        else:
            tokens[size] = word
            size += 1
    logs, _ = score_tokens(tables, layers, counted, tokens)
    figures, unknown, start = np.empty((4, lines)), tables[0].unknown, 0
    for line in range(lines):
        total = unknown_total = 0.0
        predicted = unknowns = 0
        for i in range(start + 1, ends[line]):
            total += logs[i]
            predicted += not starts_sentence(tokens, i)
            unknown_total += logs[i] * (tokens[i] == unknown)
            unknowns += tokens[i] == unknown
        figures[0, line], figures[1, line] = total, predicted
        figures[2, line], figures[3, line] = unknown_total, unknowns
        start = ends[line]
    return figures
