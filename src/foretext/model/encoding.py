"""Chunk ids in, sentences of word ids out: <s> w w </s> <s> w </s> ..."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.corpus.chunks import DROPPED, read_chunks
from foretext.corpus.interning import ABSENT, Interner
from foretext.corpus.ragged import Ragged
from foretext.jit import kernel
from foretext.model.vocabulary import END, FIRST_WORD, START
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import BREAK


class Sentences(NamedTuple):
    tokens: Array
    line_ends: Array  # how many tokens there are up to the end of each line

    def line_numbers(self) -> Array:
        return np.repeat(np.arange(len(self.line_ends), dtype=np.uint32), np.diff(self.line_ends, prepend=0))


class Encoder:
    """Reads blocks of text with a finished vocabulary. Threads may share it."""

    def __init__(self, vocabulary: Mapping[str, Array], tokenizer: Tokenizer) -> None:
        offsets = vocabulary["key_offsets"]
        self._tokenizer, self._key_words = tokenizer, np.arange(FIRST_WORD, len(offsets))
        self.keys = Interner(len(offsets))
        self.keys.add(vocabulary["keys"][offsets[FIRST_WORD] :])

    def sentences(self, block: bytes, unknown: int, *, keep_empty: bool = False) -> Sentences:
        chunks = Interner(len(block) // 32 + 64)
        stream = chunks.add(block)
        return self.of_chunks(stream, chunks.chunks, unknown, keep_empty=keep_empty)

    def of_chunks(self, stream: Array, chunks: Ragged, unknown: int, *, keep_empty: bool = False) -> Sentences:
        words = chunk_words(chunks, self._tokenizer, self.keys, self._key_words, unknown)
        return encode(stream, words, keep_empty=keep_empty)


def chunk_words(chunks: Ragged, tokenizer: Tokenizer, keys: Interner, key_words: Array, unknown: int) -> Ragged:
    """The word ids of each chunk. `key_words` gives the word id of each of `keys`."""
    chunk_tokens = read_chunks(chunks, tokenizer)
    found = keys.find(chunk_tokens.keys.values)[::2]
    words = np.where(found == ABSENT, unknown, key_words.take(found, mode="clip"))
    words[break_keys(chunk_tokens.keys, tokenizer)] = END
    return chunk_tokens.chunk_words(words)


def break_keys(keys: Ragged, tokenizer: Tokenizer) -> list[int]:
    """The row of the key that ends a sentence, if there is one."""
    at = keys.values.tobytes().find(BREAK.encode()) if tokenizer.sentences else -1
    return [int(keys.offsets.searchsorted(at))] if at >= 0 else []


def encode(stream: Array, words: Ragged, *, keep_empty: bool = False) -> Sentences:
    """A line with no tokens is skipped, or with `keep_empty` is <s> </s>."""
    return Sentences(*_encode(stream, words.values, words.offsets, keep_empty))


@kernel
def _encode(stream: Array, words: Array, offsets: Array, keep_empty: bool) -> tuple[Array, Array]:
    lines = most = 0
    for chunk in stream:
        lines += chunk < 0
        most += 2 if chunk < 0 else offsets[chunk + 1] - offsets[chunk]
    tokens = np.empty(most + most // 2 + 1, np.uint32)  # a sentence cut within a line adds one <s> to 2 or more ids
    line_ends = np.empty(lines, np.int64)
    count = line = line_start = 0
    within = False
    for chunk in stream:
        if chunk < 0:
            if keep_empty and count == line_start:
                tokens[count] = START
                count, within = count + 1, True
            tokens[count] = END
            count += within
            line_ends[line] = line_start = count
            line, within = line + 1, False
            continue
        for at in range(offsets[chunk], offsets[chunk + 1]):
            word = words[at]
            if word == DROPPED or (word == END and not within):
                continue
            if not within:
                tokens[count] = START
                count += 1
            tokens[count] = word
            count, within = count + 1, word != END
    return tokens[:count].copy(), line_ends
