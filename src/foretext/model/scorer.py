"""Score one line, or one word after a context, in a single call of compiled code."""

from collections.abc import Callable
from functools import cached_property
from math import log10
from typing import Any

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.corpus.interning import ABSENT, BATCH, LINE_END, Interner, intern_chunks
from foretext.jit import Pinned, bound, brief_kernel, kernel
from foretext.model.backoff import Layer, Tables, context_length, score_tokens
from foretext.model.baking import bake, logarithms
from foretext.model.base import BackoffModel, need_text
from foretext.model.compiled import orders_of
from foretext.model.vocabulary import END, FIRST_WORD, SPECIALS, START
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import BREAK

# A model with up to this many n-grams has every probability worked out at the start, which halves a token's time.
# For a larger one that would take seconds and hundreds of megabytes, so each is derived when it is needed.
MOST_BAKED = 5_000_000
_BETWEEN_SENTENCES = f" {SPECIALS[END]} {SPECIALS[START]} "
_ID = 4  # a context is a string of bytes, with this many for each word id
SENTENCE_START = START.to_bytes(_ID, "little")


class Scorer:
    def __init__(self, model: BackoffModel) -> None:
        model.verify()
        self._pretokenized, self._unknown = model.tokenizer.pretokenized, model.vocabulary.unknown
        self._chunk_keys = _ChunkKeys(model.tokenizer)
        self._arguments = _kernel_arguments(model)

    def bound(self, function: Any, *examples: object) -> Callable[..., Any]:
        """A kernel whose first three arguments are this model."""
        return bound(function, self._arguments, *examples)

    def score(self, text: str, bos: bool, eos: bool) -> float:
        if not (self._pretokenized and isinstance(text, str)):  # even a call that does nothing shows in the time
            text = self._keys(text)
        total: float = self._line_total(text.encode("utf-8", "replace"), bos, eos)
        return total

    def full_scores(self, text: str, bos: bool, eos: bool) -> list[tuple[float, int, bool]]:
        tokens, logs, lengths = self._line_scores(self._keys(text).encode("utf-8", "replace"), bos, eos)
        rows = zip(tokens.tolist(), logs.tolist(), lengths.tolist(), strict=True)
        unknown, spelled = self._unknown, self._pretokenized  # only such a text can have its own <s>
        return [(log, length, token == unknown) for token, log, length in rows if spelled or token != START]

    def perplexity(self, text: str) -> float:
        rows = self.full_scores(text, True, True)
        return float(perplexity_of(sum([row[0] for row in rows]), len(rows)))

    def next_word(self, context: bytes, word: str) -> tuple[float, int, bool, bytes]:
        """A row of `full_scores` for a word or a marker after a context, and then the context that it leaves."""
        need_text(word)
        if self._pretokenized or word in SPECIALS:
            return self._next_key(context, word)
        total, unknown = 0.0, False
        for key in self._chunk_keys.of(word).replace(BREAK, "").split() or [""]:  # "it," is two tokens
            log, length, missing, context = self._next_key(context, key)
            total, unknown = total + log, unknown or missing
        return total, length, unknown, context

    def _keys(self, text: str) -> str:
        """A line as keys with white space between them. If the model keeps sentences apart, markers stand between."""
        need_text(text)
        if self._pretokenized:
            return text
        keys = self._chunk_keys.of(text)
        if BREAK in keys:
            return _BETWEEN_SENTENCES.join(filter(str.strip, keys.split(BREAK)))
        return keys

    def _next_key(self, context: bytes, key: str) -> tuple[float, int, bool, bytes]:
        log, length, word, kept = self._word_score(context, key.encode("utf-8", "replace"))
        context += word.to_bytes(_ID, "little")
        return log, length, word == self._unknown, context[len(context) - _ID * kept :]

    @cached_property
    def _line_total(self) -> Callable[..., Any]:
        return self.bound(_line_total, b"", True, True)

    @cached_property
    def _line_scores(self) -> Callable[..., Any]:
        return self.bound(_line_scores, b"", True, True)

    @cached_property
    def _word_score(self) -> Callable[..., Any]:
        return self.bound(_word_score, b"", b"")


def perplexity_of(log: Any, tokens: Any) -> Any:
    return 10.0 ** np.minimum(-log / tokens, 300)


class _ChunkKeys(Cache[str, str]):
    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__()
        self._tokenizer = tokenizer

    def __missing__(self, chunk: str) -> str:
        return self.keep(chunk, " ".join(self._tokenizer.keys(chunk)), 150 + 4 * len(chunk))

    def of(self, text: str) -> str:
        return " ".join(map(self.__getitem__, self._tokenizer.chunks(text)))


def _kernel_arguments(model: BackoffModel) -> tuple[Pinned, Pinned, Pinned | None]:
    """The `tables`, `layers` and `counted` that backoff.py describes."""
    levels, nothing = model.levels, np.zeros(0)
    small = sum(len(level.words) for level in levels) <= MOST_BAKED
    if model.imported or (small and model.method.name != "add-k"):  # add-k does not back off
        stored = list(logarithms(model, np.float64))
        counted, unigrams, denominator = None, stored[0][0], 1.0
    else:
        stored, first = [(nothing, nothing)] * model.order, next(bake(model, np.float64))
        counted = Pinned(orders_of(levels, model.smoothers))
        unigrams, denominator = first.probabilities, float(first.denominators[0])
    # An order's backoff weights serve the next order. The empty context has none, like the top order.
    layers = [Layer(levels[n].links, levels[n + 1].words, stored[n][0], stored[n - 1][1]) for n in range(model.order)]
    # All the words that were folded into <unk> share its probability. One of them is charged as a word seen once.
    with model.reporting_damage():
        log_share = -log10(max(model.folded, 1))
    tables = Tables(model.order, _word_ids(model).table, model.vocabulary.unknown, unigrams, denominator, log_share)
    return Pinned([tables]), Pinned(layers), counted


def _word_ids(model: BackoffModel) -> Interner:
    """A marker in a text is read as one, unless the corpus had a word of that spelling."""
    arrays, words = model.container.arrays, Interner(model.vocabulary.size)
    for marker in SPECIALS:
        words.add(b"\xff" * bool(model.vocabulary.find(marker)) + marker.encode())  # no UTF-8 has that byte
    words.add(arrays["keys"][arrays["key_offsets"][FIRST_WORD] :])
    if len(words) != model.vocabulary.size:
        raise model.damaged()
    return words


@kernel
def read_words(tables: Any, text: Any) -> tuple[Array, int]:
    """An array that starts with a text's word ids and LINE_ENDs, and how many those are."""
    data = np.zeros(len(text) + 16, np.uint8)  # as interning.padded makes it
    for i in range(len(text)):
        data[i] = text[i]
    data[len(text)] = 10
    stream, batch = np.empty(len(text), np.int32), np.empty((min(len(text), BATCH), 4), np.int64)
    _, count, _ = intern_chunks(tables[0].words, data, 0, len(text), stream, 0, False, batch)
    unknown = tables[0].unknown
    for i in range(count):
        stream[i] = unknown if stream[i] == ABSENT else stream[i]
    return stream, count


@brief_kernel
def _line_scores(tables: Any, layers: Any, counted: Any, text: Any, bos: bool, eos: bool) -> tuple[Array, Array, Array]:
    """The tokens that are predicted, and what `score_tokens` gives for them. A newline counts as a space."""
    words, count = read_words(tables, text)
    tokens = np.empty(count + 2, np.uint32)
    tokens[0] = START
    size = first = int(bos)
    for word in words[:count]:
        tokens[size] = word
        size += word != LINE_END
    tokens[size] = END
    size += eos
    logs, lengths = score_tokens(tables, layers, counted, tokens[:size])
    return tokens[first:size], logs[first:], lengths[first:]


@brief_kernel
def _line_total(tables: Any, layers: Any, counted: Any, text: Any, bos: bool, eos: bool) -> Any:
    total = 0.0
    for log in _line_scores(tables, layers, counted, text, bos, eos)[1]:
        total += log
    return total


@brief_kernel
def _word_score(tables: Any, layers: Any, counted: Any, context: Any, key: Any) -> tuple[float, int, int, int]:
    """The word's log10 probability, n-gram length and id, and how many ids the next context needs."""
    model, given = tables[0], np.frombuffer(context, np.uint32)
    words, count = read_words(tables, key)
    tokens = np.empty(len(given) + 1, np.uint32)
    for i, word in enumerate(given):
        tokens[i] = word if word < len(model.unigrams) else model.unknown  # the context may be another model's
    tokens[-1] = words[0] if count == 1 and words[0] != LINE_END else model.unknown
    logs, lengths = score_tokens(tables, layers, counted, tokens)
    return logs[-1], lengths[-1], tokens[-1], context_length(layers, model.order, tokens)
