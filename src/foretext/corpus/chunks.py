"""Tokenise many chunks at once. Real text has few distinct chunks and fewer distinct tokens; each is read once."""

from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.corpus.interning import Interner
from foretext.corpus.ragged import Ragged
from foretext.text.tokenizer import Tokenizer

BATCH = 1 << 15  # rows that exist as Python strings at a time
DROPPED = -1


class ChunkTokens(NamedTuple):
    chunk_tokens: Ragged  # the token ids of each chunk
    tokens: Ragged  # each token as written
    token_keys: Array  # the key id of each token, or DROPPED
    keys: Ragged

    def chunk_words(self, key_words: Array) -> Ragged:
        """The word ids of each chunk, given that of each key. DROPPED stays."""
        token_words = np.append(key_words, DROPPED).astype(np.int32)[self.token_keys]
        return Ragged(token_words[self.chunk_tokens.values], self.chunk_tokens.offsets)

    def token_totals(self, chunk_counts: Array) -> Array:
        weights = np.repeat(chunk_counts, np.diff(self.chunk_tokens.offsets))
        return np.bincount(self.chunk_tokens.values, weights, self.tokens.rows).astype(np.int64)

    def key_totals(self, chunk_counts: Array) -> Array:
        return np.bincount(self.token_keys + 1, self.token_totals(chunk_counts), self.keys.rows + 1)[1:].astype(
            np.int64
        )


def read_chunks(chunks: Ragged, tokenizer: Tokenizer) -> ChunkTokens:
    if tokenizer.pretokenized:
        itself = np.arange(chunks.rows, dtype=np.int32)
        return ChunkTokens(Ragged(itself, np.arange(chunks.rows + 1)), chunks, itself, chunks)
    tokens = Interner(chunks.rows // 2 + 64)
    stream = [tokens.add(" ".join(tokenizer.tokens(part.text())).encode()) for part in batches(chunks)]
    written = tokens.chunks
    del tokens  # its table is as large as the next
    keys = Interner(written.rows + 64)
    keyed = [keys.add("\n".join([*map(tokenizer.key, part.strings()), ""]).encode()) for part in batches(written)]
    keyed_stream = np.concatenate(keyed)
    # Each token left a key and a line end, or a line end alone: what stands before each line end is the answer.
    token_keys = np.roll(keyed_stream, 1)[keyed_stream < 0]
    return ChunkTokens(Ragged.of_stream(np.concatenate(stream)), written, token_keys, keys.chunks)


def batches(rows: Ragged) -> list[Ragged]:
    return [rows.part(first, first + BATCH) for first in range(0, max(rows.rows, 1), BATCH)]
