"""Score many lines at once, on all cores."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from foretext.arrays import Array
from foretext.corpus.corpus import as_passages, blocks
from foretext.corpus.interning import LINE_END
from foretext.errors import ForetextError
from foretext.jit import kernel
from foretext.model.backoff import score_tokens, starts_sentence
from foretext.model.base import BackoffModel, need_text
from foretext.model.encoding import Encoder
from foretext.model.scorer import Scorer, read_words
from foretext.model.vocabulary import END, START
from foretext.parallel import thread_map

_TOKENS = np.zeros(0, np.uint32)


class BulkScorer:
    def __init__(self, model: BackoffModel, scorer: Scorer) -> None:
        self._scorer = scorer
        self._line_figures = scorer.bound(_line_figures, _TOKENS, np.zeros(0, np.int64))
        if model.tokenizer.pretokenized:
            self._sentences = scorer.bound(_pretokenized_sentences, b"")
            self._block_bytes = 1 << 17  # a block's arrays stay in a core's cache
        else:
            encoder = Encoder(model.container.arrays, model.tokenizer)
            self._sentences = partial(encoder.sentences, unknown=model.vocabulary.unknown, keep_empty=True)
            self._block_bytes = 1 << 20  # a chunk is tokenised once in each block

    def score_lines(self, lines: Iterable[str]) -> Array:
        if isinstance(lines, str) or not isinstance(lines, Iterable):
            raise ForetextError("score_many takes a list of lines. For one line, call score.")
        figures = self.score(as_passages(map(need_text, lines)))
        return np.concatenate([np.zeros(0), *(each[0] for each in figures)])

    def score(self, passages: Iterable[str]) -> Iterator[Array]:
        """`score_block` for runs of whole lines."""
        return thread_map(self.score_block, blocks(passages, self._block_bytes))

    def score_block(self, block: bytes) -> Array:
        """A column for each line: its log10 probability, its tokens, and the same of its unknown tokens.

        Each sentence's </s> counts as a token, and its <s> does not.
        """
        figures: Array = self._line_figures(*self._sentences(block))
        return figures

    def probabilities(self, tokens: Array) -> Array:
        """P(each token | those before it in its sentence)."""
        result: Array = np.exp(self.logarithms(tokens))
        return result

    def logarithms(self, tokens: Array) -> Array:
        """The natural ones of `probabilities`."""
        result: Array = np.log(10) * self._scorer.bound(score_tokens, _TOKENS)(tokens.astype(np.uint32))[0]
        return result


@kernel
def _pretokenized_sentences(tables: Any, layers: Any, counted: Any, text: Any) -> tuple[Array, Array]:
    """Like Encoder.sentences, but straight from the vocabulary, and with markers read as `Scorer` reads them."""
    words, count = read_words(tables, text)
    lines = 0
    for word in words[:count]:
        lines += word == LINE_END
    tokens, line_ends = np.empty(count + lines + 1, np.uint32), np.empty(lines, np.int64)
    tokens[0] = START
    size, line = 1, 0
    for word in words[:count]:
        if word == LINE_END:
            tokens[size], tokens[size + 1], line_ends[line] = END, START, size + 1
            size, line = size + 2, line + 1
        else:
            tokens[size] = word
            size += 1
    return tokens, line_ends


@kernel
def _line_figures(tables: Any, layers: Any, counted: Any, tokens: Array, line_ends: Array) -> Array:
    logs, _ = score_tokens(tables, layers, counted, tokens)
    figures, unknown, start = np.empty((4, len(line_ends))), tables[0].unknown, 0
    for line in range(len(line_ends)):
        total = unknown_total = 0.0
        predicted = unknowns = 0
        for i in range(start + 1, line_ends[line]):
            total += logs[i]
            predicted += not starts_sentence(tokens, i)
            unknown_total += logs[i] * (tokens[i] == unknown)
            unknowns += tokens[i] == unknown
        figures[0, line], figures[1, line] = total, predicted
        figures[2, line], figures[3, line] = unknown_total, unknowns
        start = line_ends[line]
    return figures
