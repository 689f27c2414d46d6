"""Stage 2. In: the census. Out: the vocabulary, sorted by key, and each block as sentences of word ids."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array, index_type
from foretext.build.capitals import count_capitals
from foretext.build.census import Block, Census
from foretext.build.lexicon import Entry, read_lexicon
from foretext.build.options import TrainOptions
from foretext.build.store import Store, Stored
from foretext.build.workers import Workers
from foretext.corpus.chunks import ChunkTokens, batches, read_chunks
from foretext.corpus.interning import Interner, padded
from foretext.corpus.lists import read_words
from foretext.corpus.ragged import Ragged
from foretext.errors import ForetextError
from foretext.model.base import CODES
from foretext.model.encoding import Sentences, break_keys, chunk_words, encode
from foretext.model.frequencies import frequency_codes
from foretext.model.model import Model
from foretext.model.vocabulary import END, FIRST_WORD, RARE, SPECIALS, UNKNOWN, Vocabulary
from foretext.text import tokens
from foretext.text.clues import looks_secret
from foretext.text.language import language
from foretext.text.tokenizer import Tokenizer

_OVERRULES = 10  # so many uses with a capital outweigh a lexicon that lists the word without one
LEAST_NEW_USES = 2  # a word that the base's lexicon lacks, and that the text has only once, may well be a slip


class Words(NamedTuple):
    tokenizer: Tokenizer
    arrays: dict[str, Array]  # the vocabulary, as the file holds it
    rare: int  # the id of the word that stands for those left out, or UNKNOWN
    blocks: list[Stored]  # "tokens" and "line_ends"

    @property
    def size(self) -> int:
        return len(self.arrays["key_offsets"]) - 1


def make_words(
    census: Census, tokenizer: Tokenizer, options: TrainOptions, store: Store, workers: Workers, base: Model | None
) -> Words:
    tokenizer = tokenizer if base else _for_language(tokenizer, census)
    chunk_tokens = read_chunks(census.chunks, tokenizer)
    keys, counts = chunk_tokens.keys, chunk_tokens.key_totals(census.counts[:, 0])
    breaks = break_keys(keys, tokenizer)
    counts[breaks] = 0
    if not counts.any():
        raise ForetextError("No words are left to train on. Give more text, or sample and clean it less.")

    def blocks_as(key_words: Array, rare: int) -> Iterator[tuple[Block, Stored]]:
        key_words[breaks] = END
        return _with_words(census, chunk_tokens, tokenizer, key_words, rare, store)

    if options.min_documents > 1:
        each_key = blocks_as(FIRST_WORD + np.arange(keys.rows), UNKNOWN)
        counted = workers.map(partial(_count_documents, options.shared), each_key)
        allowed = _sum_documents(counted, FIRST_WORD + keys.rows)[FIRST_WORD:] >= options.min_documents
        if options.shared and not allowed.any():
            raise ForetextError(
                f"No word is in {options.min_documents} documents, which --shared needs. A text file is one document: "
                "give more, or if each of its lines is a separate one, add --line-documents."
            )
    else:
        allowed = counts > 0
    entries = read_lexicon(options.lexicon, tokenizer) if options.lexicon is not None else {}
    if base:
        entries = _entries_of(base)
        keys, kept = _with_lexicon(keys, allowed & _may_join(base, chunk_tokens, counts), entries)
    elif entries:
        keys, kept = _with_lexicon(keys, allowed & ~np.array(list(map(tokenizer.is_word, keys.strings()))), entries)
    else:
        kept = _choose(keys, counts, allowed, tokenizer, options)
    limited = bool(entries) or len(kept) < np.count_nonzero(counts) or census.ids is None
    if limited:  # a corpus may spell RARE itself
        at = (b"\n" + keys.values.tobytes()).find(f"\n{RARE}\n".encode())
        rare_key = int(keys.offsets.searchsorted(at)) if at >= 0 else keys.rows
        keys, kept = Ragged.join([keys, Ragged.of_text([RARE])]), np.union1d(kept, [rare_key])
    kept = kept[sort_order(keys.take(kept) if len(kept) < keys.rows else keys)]
    rare = FIRST_WORD + int(np.flatnonzero(kept == rare_key)[0]) if limited else UNKNOWN
    key_words = np.full(keys.rows, rare, np.int32)
    key_words[kept] = FIRST_WORD + np.arange(len(kept))
    if options.shared:  # A lexicon's word stays in the vocabulary, but its few uses are not counted.
        key_words[: len(allowed)][~allowed] = rare
    forms = (
        None if tokenizer.pretokenized else _usual_forms(chunk_tokens, census.counts, tokenizer, keys, kept, entries)
    )
    arrays = vocabulary_arrays(keys.take(kept), forms)
    if options.lexicon is not None:
        listed = [entries[key].frequency if key in entries else np.nan for key in keys.take(kept).strings()]
        arrays[CODES] = frequency_codes(np.array([np.nan] * FIRST_WORD + listed))
    if options.capitals:
        arrays |= count_capitals(census, Vocabulary(arrays), tokenizer, language(options.language or ""))
    encoded = []
    for spent, block in workers.map(partial(_encode_block, store, options.shared), blocks_as(key_words, rare)):
        for each in spent:
            each.discard()
        encoded.append(block)
    return Words(tokenizer, arrays, rare, encoded)


def vocabulary_arrays(keys: Ragged, forms: Ragged | None = None) -> dict[str, Array]:
    """From the sorted keys and their usual forms, which are empty where they equal the key."""
    keys = Ragged.join([Ragged.of_text(SPECIALS), keys])
    blank = Ragged(np.full(keys.rows, ord("\n"), np.uint8), np.arange(keys.rows + 1))
    forms = blank if forms is None else Ragged.join([blank.part(0, FIRST_WORD), forms])
    index = index_type(max(len(keys.values), len(forms.values)))
    return {
        "keys": keys.values,
        "key_offsets": keys.offsets.astype(index),
        "forms": forms.values,
        "form_offsets": forms.offsets.astype(index),
    }


def sort_order(keys: Ragged) -> Array:
    """The order of the keys' bytes, settled eight bytes at a time among those still tied."""
    data = padded(keys.values)
    eights = np.ndarray(len(data) - 7, ">u8", data, strides=(1,))
    order, lengths = np.arange(keys.rows), np.diff(keys.offsets) - 1
    tied, groups, done = order.copy(), np.zeros(keys.rows, np.int64), 0
    while len(tied) > 64:
        rows = order[tied]
        spare = (8 * (8 - np.clip(lengths[rows] - done, 0, 8))).astype(np.uint64)
        heads = eights[keys.offsets[rows] + np.minimum(done, lengths[rows])] >> spare << spare
        places = np.lexsort((heads, groups)) if done else heads.argsort()
        order[tied], heads = rows[places], heads[places]
        same = (heads[1:] == heads[:-1]) & (groups[1:] == groups[:-1])
        still = np.append(same, False) | np.append(False, same)
        tied, groups, done = tied[still], np.append(0, (~same).cumsum())[still], done + 8
    order[tied] = sorted(order[tied], key=lambda row: keys.part(row, row + 1).values[:-1].tobytes())
    return order


def _for_language(tokenizer: Tokenizer, census: Census) -> Tokenizer:
    """A corpus rich in dotless ı takes Turkish rules of case."""
    if tokenizer.pretokenized:
        return tokenizer
    sample = census.chunks.take(np.flatnonzero(census.counts[:, 0] * 20_000 >= census.counts[:, 0].sum())).text()
    tokenizer = tokenizer._replace(turkic=not tokenizer.ascii and sample.count("ı") > sample.count("i") / 10)
    return tokenizer._replace(stop_words=frozenset(map(tokenizer.fold, tokenizer.stop_words)))


def _choose(keys: Ragged, counts: Array, allowed: Array, tokenizer: Tokenizer, options: TrainOptions) -> Array:
    """The keys that the vocabulary keeps, ascending. Of two equally common, the first seen wins."""
    if options.dictionary is not None:
        known = set(map(tokenizer.fold, read_words(options.dictionary)))
        every = (key for part in batches(keys) for key in part.strings())
        allowed &= np.fromiter((key in known or not tokenizer.is_word(key) for key in every), bool, keys.rows)
    kept = np.flatnonzero(allowed)
    if options.vocabulary_size or options.vocabulary_coverage:
        kept = kept[np.argsort(-counts[kept], kind="stable")][: options.vocabulary_size]
        enough = counts[kept].cumsum().searchsorted((options.vocabulary_coverage or 1) * counts.sum()) + 1
        kept = np.sort(kept[:enough])
    if not len(kept):
        raise ForetextError("No word passes --dictionary and --min-lines. Give more text, or relax them.")
    return kept


def _entries_of(base: Model) -> dict[str, Entry]:
    words = range(FIRST_WORD, base.vocabulary.size)
    return {base.vocabulary.key(word): Entry(base.vocabulary.form(word), 0) for word in words}


def _may_join(base: Model, chunk_tokens: ChunkTokens, counts: Array) -> Array:
    """Which keys may join the base's vocabulary. Queries trust a lexicon, so it must gain no slip and no password."""
    joins: Array = counts >= (LEAST_NEW_USES if base.has_lexicon else 1)
    if base.has_lexicon and not base.tokenizer.pretokenized:
        secret = np.array(list(map(looks_secret, chunk_tokens.tokens.strings())))
        joins[chunk_tokens.token_keys[secret]] = False
    return joins


def base_ids(base: Model, vocabulary: Vocabulary) -> Array:
    """The id of each of the base's words, in a vocabulary that includes them all."""
    ids = {key: word for word, key in enumerate(vocabulary.keys())}
    return np.array([*range(FIRST_WORD), *map(ids.__getitem__, base.vocabulary.keys(FIRST_WORD))])


def _with_lexicon(keys: Ragged, allowed: Array, entries: dict[str, Entry]) -> tuple[Ragged, Array]:
    """The keys, with the lexicon's others after them, and those that are kept: its words, and the allowed ones."""
    seen = keys.strings()
    added = sorted(entries.keys() - set(seen))
    keep = [key in entries or each for key, each in zip(seen, allowed, strict=True)]
    return Ragged.join([keys, Ragged.of_text(added)]), np.flatnonzero(keep + [True] * len(added))


def _usual_forms(
    chunk_tokens: ChunkTokens, counts: Array, tokenizer: Tokenizer, keys: Ragged, kept: Array, entries: dict[str, Entry]
) -> Ragged:
    """Each word with the lexicon's capitals, or else as it is most often written within a sentence.

    A capital seen only at a sentence's start is dropped.
    """
    anywhere, inside = chunk_tokens.token_totals(counts[:, 0]), chunk_tokens.token_totals(counts[:, 1])
    ranked = np.lexsort((anywhere, inside))
    usual = np.zeros(keys.rows + 1, np.int64)
    usual[chunk_tokens.token_keys[ranked]] = ranked  # the last assignment to each key stands

    def form(key: str, token: str, seen_inside: int) -> str:
        if key in entries and (entries[key].form != key or seen_inside < _OVERRULES):
            return "" if entries[key].form == key else entries[key].form
        if key == token or not key[0].isalpha():
            return ""
        word = tokenizer.form(token)
        if not seen_inside and word[1:] == word[1:].lower() and word.partition("'")[0] != "I":
            word = tokens.lower(word, tokenizer.turkic)
        return "" if word == key else word

    parts = []
    for some in np.array_split(kept, len(kept) // 32768 + 1):
        written = chunk_tokens.tokens.take(usual[some]).strings()
        seen_inside = np.where(some < chunk_tokens.keys.rows, inside[usual[some]], 0).tolist()
        parts.append(Ragged.of_text(map(form, keys.take(some).strings(), written, seen_inside)))
    return Ragged.join(parts)


def _with_words(
    census: Census, chunk_tokens: ChunkTokens, tokenizer: Tokenizer, key_words: Array, rare: int, store: Store
) -> Iterator[tuple[Block, Stored]]:
    """Each block, with the word ids of its chunks."""
    if census.ids is not None:
        known = chunk_tokens.chunk_words(key_words)
        words = (known.take(ids.read("ids")) for ids in census.ids)
    else:
        keys = Interner(chunk_tokens.keys.rows)
        keys.add(chunk_tokens.keys.values)
        words = (chunk_words(block.chunks(), tokenizer, keys, key_words, rare) for block in census.blocks)
    return zip(census.blocks, (store.put(each._asdict()) for each in words), strict=True)


def _sentences(by_document: bool, block: Block, words: Stored) -> Sentences:
    """With the ends of lines or else of documents. One more end follows them, of what goes on into the next block."""
    tokens, ends = encode(block.text.read("stream"), Ragged(words.read("values"), words.read("offsets")))
    return Sentences(tokens, np.append(ends[block.text.read("document_ends")] if by_document else ends, len(tokens)))


class _DocumentCounts(NamedTuple):
    """Of one block."""

    words: Array
    counts: Array  # how many documents have each
    in_first: Array  # the words of its first document, which may have begun in an earlier block
    in_last: Array
    single: bool  # whether those are the same document


def _count_documents(by_document: bool, task: tuple[Block, Stored]) -> _DocumentCounts:
    sentences = _sentences(by_document, *task)
    pairs = np.sort(sentences.tokens.astype(np.int64) << 32 | sentences.line_numbers())
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    words, documents, last = pairs >> 32, pairs & 0xFFFFFFFF, len(sentences.line_ends) - 1
    distinct, counts = np.unique(words, return_counts=True)
    return _DocumentCounts(distinct, counts, words[documents == 0], words[documents == last], last == 0)


def _sum_documents(blocks: Iterator[_DocumentCounts], words: int) -> Array:
    totals, in_open = np.zeros(words, np.int64), np.zeros(words, bool)
    for block in blocks:
        totals[block.words] += block.counts
        totals[block.in_first] -= in_open[block.in_first]
        in_open &= block.single
        in_open[block.in_last] = True
    return totals


def _encode_block(store: Store, by_document: bool, task: tuple[Block, Stored]) -> tuple[list[Stored], Stored]:
    return [task[0].text, task[1]], store.put(_sentences(by_document, *task)._asdict())
