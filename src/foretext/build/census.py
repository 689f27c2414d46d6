"""Stage 1. In: blocks of text. Out: each block as chunk ids, and the corpus's distinct chunks with their counts."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.build.budget import Budget
from foretext.build.clues import CorpusClues
from foretext.build.reading import read_block, with_margins
from foretext.build.store import Store, Stored
from foretext.build.workers import Workers
from foretext.corpus.interning import Interner
from foretext.corpus.ragged import Ragged
from foretext.errors import ForetextError
from foretext.jit import kernel
from foretext.sizes import show_size

_CLOSERS = np.isin(np.arange(256), list(b".!?:\"')*-"))


class Block(NamedTuple):
    # "stream": its chunks by the block's own ids; "values" and "offsets": what those spell; and "document_ends"
    text: Stored
    lines: int
    hidden: int  # chunks that were taken out as possible secrets

    def chunks(self) -> Ragged:
        return Ragged(self.text.read("values"), self.text.read("offsets"))


class Census(NamedTuple):
    blocks: list[Block]
    chunks: Ragged
    counts: Array  # two columns: how often each chunk occurs, and how often in the middle of a sentence
    ids: list[Stored] | None  # "ids": each block's chunks among `chunks`; None if rare ones were forgotten


def take_census(
    text: Iterable[bytes], clues: CorpusClues | None, store: Store, workers: Workers, budget: Budget, may_forget: bool
) -> Census:
    """When the chunks outgrow the budget, `may_forget` lets the rarest go: a limited vocabulary has no use for them."""
    chunks, counts = Interner(1 << 16), np.zeros((0, 2), np.int64)
    blocks: list[Block] = []
    ids: list[Stored] | None = []
    waiting = map(store.put, with_margins(text))
    for read, block in workers.map(partial(_read_block, store, clues), waiting):
        read.discard()
        blocks.append(block)
        found = chunks.add(block.text.read("values"))[::2]
        if len(chunks) > len(counts):
            counts = np.concatenate([counts, np.zeros((len(chunks) * 5 // 4 - len(counts), 2), np.int64)])
        _add_counts(counts, found, block.text.read("counts"))
        if ids is not None:
            ids.append(store.put({"ids": found.copy()}))
        if len(chunks) + len(chunks.chunks.values) // 54 > budget.chunks:
            if not may_forget:
                raise ForetextError(
                    f"The vocabulary does not fit in {show_size(budget.cap)}: it has passed {len(chunks):,} forms. "
                    f"Raise --memory, or keep the commonest words with --vocabulary-size {budget.chunks // 4}."
                )
            common = np.sort(np.argsort(-counts[: len(chunks), 0], kind="stable")[: len(chunks) // 2])
            kept, counts, ids = chunks.chunks.take(common), counts[common], None
            chunks = Interner(len(common))
            chunks.add(kept.values)
    return Census(blocks, chunks.chunks, counts[: len(chunks)], ids)


def _read_block(store: Store, clues: CorpusClues | None, text: Stored) -> tuple[Stored, Block]:
    stream, (values, offsets), document_ends, hidden = read_block(clues, *map(text.read, text.names))
    # A rough test is enough for a count of usual forms. Curly quotes and dashes are three bytes that start with E2.
    closes = _CLOSERS[values[offsets[1:] - 2]] | (values.take(offsets[1:] - 4, mode="clip") == 0xE2)
    counts, lines = _count_chunks(stream, closes)
    arrays = {"stream": stream, "values": values.copy(), "offsets": offsets.copy(), "counts": counts}
    return text, Block(store.put(arrays | {"document_ends": document_ends}), lines, hidden)


@kernel
def _count_chunks(stream: Array, closes: Array) -> tuple[Array, int]:
    counts = np.zeros((len(closes), 2), np.int32)
    lines, inside, blank = 0, False, True
    for chunk in stream:
        if chunk < 0:
            lines, inside, blank = lines + (not blank), False, True
        else:
            counts[chunk, 0] += 1
            counts[chunk, 1] += inside
            inside, blank = not closes[chunk], False
    return counts, lines


@kernel
def _add_counts(totals: Array, chunks: Array, counts: Array) -> None:
    for i, chunk in enumerate(chunks):
        totals[chunk, 0] += counts[i, 0]
        totals[chunk, 1] += counts[i, 1]
