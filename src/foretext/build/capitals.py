"""Part of stage 2, if asked for. In: the census and the vocabulary. Out: the arrays of `model.capitals`."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.build.census import Census
from foretext.errors import ForetextError
from foretext.model.capitals import AFTER_CAPITAL, LOWER, TITLE, UPPER, USUAL, cased, pair_hash
from foretext.model.vocabulary import Vocabulary
from foretext.text.language import Language
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import has_capital, leads_on, straighten, word_at_start

_CASES = 4
_NO_WORD = -1
# A case must be seen this many times more than the one that it replaces, so no exception comes from a single use.
_MARGIN = 2
# People drop capitals in a hurry more often than they add them, so lower case has to win by this factor too.
_HASTE = 3


class _Chunks(NamedTuple):
    """For each distinct chunk."""

    texts: list[str]
    words: Array  # the word that it starts with, or _NO_WORD
    cases: Array  # how that word is written
    leads_on: Array  # whether a word after it is in mid-sentence, with no mark between
    capital: Array
    shouted: Array


def count_capitals(
    census: Census, vocabulary: Vocabulary, tokenizer: Tokenizer, language: Language
) -> dict[str, Array]:
    chunks = _read_chunks(census, vocabulary, tokenizer, language)
    previous, current, after_capital = map(np.concatenate, zip(*_neighbours(census, chunks), strict=True))
    words, cases = chunks.words[current], chunks.cases[current]

    backoff = np.full(vocabulary.size, USUAL)
    seen, counts = _case_counts(words[after_capital], cases[after_capital])
    backoff[seen] = _winners(counts, backoff[seen])
    found = {pair_hash(AFTER_CAPITAL, vocabulary.key(word)): backoff[word] for word in np.flatnonzero(backoff).tolist()}

    pairs, counts = _case_counts(previous.astype(np.int64) * vocabulary.size + words, cases)
    before, words = np.divmod(pairs, vocabulary.size)
    expected = np.where(chunks.capital[before], backoff[words], USUAL)
    winners = _winners(counts, expected)
    # A capital at a sentence's start does not back off, so after one a clear winner is listed even if it is expected.
    listed = (winners != expected) | ((winners != USUAL) & (_winners(counts, np.full(len(pairs), USUAL)) == winners))
    for chunk, word, case in zip(before[listed].tolist(), words[listed].tolist(), winners[listed], strict=True):
        found[pair_hash(chunks.texts[chunk], vocabulary.key(word))] = case
    hashes = sorted(found)
    return {
        "capitals.pairs": np.array(hashes, np.uint64),
        "capitals.cases": np.array([found[each] for each in hashes], np.uint8),
    }


def _read_chunks(census: Census, vocabulary: Vocabulary, tokenizer: Tokenizer, language: Language) -> _Chunks:
    ids = {key: word for word, key in enumerate(vocabulary.keys()) if key not in language.capitalised}

    def word_and_case(text: str) -> tuple[int, int]:
        written = word_at_start(text)
        word = ids.get(tokenizer.fold(written), _NO_WORD)
        if word != _NO_WORD:
            for case in (USUAL, LOWER, TITLE, UPPER):
                if cased(vocabulary.form(word), case, tokenizer.turkic) == written:
                    return word, case
        return _NO_WORD, USUAL

    texts = list(map(straighten, census.chunks.strings()))
    words, cases = np.array(list(map(word_and_case, texts))).T
    tests = (leads_on, has_capital, str.isupper)
    return _Chunks(texts, words, cases, *(np.array(list(map(test, texts))) for test in tests))


def _neighbours(census: Census, chunks: _Chunks) -> Iterator[tuple[Array, Array, Array]]:
    """Each block's pairs of chunks within a sentence, and whether the first has a capital in mid-sentence."""
    if census.ids is None:
        raise ForetextError("--capitals needs the whole vocabulary in memory. Raise --memory.")
    for block, ids in zip(census.blocks, census.ids, strict=True):
        local = np.append(-1, block.text.read("stream"))  # a negative id ends a line
        stream = ids.read("ids").take(local, mode="clip")
        leads = (local >= 0) & chunks.leads_on[stream]
        previous, current = stream[1:-1], stream[2:]
        counted = leads[1:-1] & (local[2:] >= 0) & (chunks.words[current] != _NO_WORD)
        counted &= ~(chunks.shouted[previous] & chunks.shouted[current])
        yield previous[counted], current[counted], (leads[:-2] & chunks.capital[previous])[counted]


def _case_counts(keys: Array, cases: Array) -> tuple[Array, Array]:
    """The distinct keys, and how often each was seen in each case: [keys, cases]."""
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places * _CASES + cases, minlength=len(distinct) * _CASES).reshape(-1, _CASES)


def _winners(counts: Array, expected: Array) -> Array:
    rows, best = np.arange(len(counts)), counts.argmax(axis=1)
    needed = counts[rows, expected] * np.where(best == LOWER, _HASTE, 1) + _MARGIN
    return np.where(counts[rows, best] >= needed, best, expected)
