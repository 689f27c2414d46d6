"""Take the secrets out of a text, by the rules of `text.secrets` and the lexicons of the included models."""

import os
from collections.abc import Iterator
from functools import cache, reduce
from itertools import accumulate, chain, compress
from operator import or_
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.model.frequencies import word_frequencies
from foretext.model.model import open_binary
from foretext.model.vocabulary import Vocabulary
from foretext.text import clues as clue
from foretext.text.language import DATA, INCLUDED
from foretext.text.secrets import HIDDEN, find_secrets
from foretext.text.tokenizer import Tokenizer

TOKENIZER = Tokenizer()
_RARE = 5e-7  # a word that is less frequent than this makes as good a password as an invented one
_STARTS_A_RULE = clue.SHAPE | clue.PASSWORD | clue.KEY | clue.LOCK | clue.HINT | clue.NUMBER | clue.POSTCODE


class _Clues(Cache[str, int]):
    def __missing__(self, chunk: str) -> int:
        return self.keep(chunk, clue.clues_of(chunk), 150 + len(chunk))


class _Unlisted(Cache[str, bool]):
    def __missing__(self, chunk: str) -> bool:
        return self.keep(chunk, is_unlisted(chunk), 150 + len(chunk))


CLUES, _UNLISTED = _Clues(), _Unlisted()


class SafeText(NamedTuple):
    lines: list[list[str]]  # the chunks of each line, with HIDDEN for each that may be a secret
    announced: bool  # whether a secret may come next


def without_secrets(text: str) -> SafeText:
    lines = [line.split() for line in (text + " next").splitlines()]
    chunks = list(chain.from_iterable(lines))
    clues, announced = list(map(CLUES.__getitem__, chunks)), False
    if reduce(or_, set(clues)) & _STARTS_A_RULE:
        lengths = [len(line) for line in lines if line]
        secrets = find_secrets(np.fromiter(clues, np.uint16, len(clues)), np.arange(len(lengths)).repeat(lengths))
        unlisted = [place for place in secrets.suspect.nonzero()[0].tolist() if _UNLISTED[chunks[place]]]
        for place in secrets.hidden.nonzero()[0].tolist() + unlisted:
            chunks[place] = HIDDEN
        ends = accumulate(map(len, lines))
        lines = [chunks[end - len(line) : end] for line, end in zip(lines, ends, strict=True)]
        announced = bool(secrets.announced[-1])
    lines[-1].pop()
    return SafeText(lines, announced)


def may_announce(chunk: str) -> bool:
    """Only a text with such a chunk can announce a secret."""
    return bool(CLUES[chunk] & (clue.PASSWORD | clue.KEY | clue.LOCK))


def is_unlisted(chunk: str) -> bool:
    """Whether a chunk holds a word that is in everyday use in no included language."""
    words = [key.removesuffix("'s") for key in TOKENIZER.keys(chunk) if TOKENIZER.is_word(key)]
    return any(all(_frequency(name, word) < _RARE for name in INCLUDED.values()) for word in words)


def listed_words() -> Iterator[str]:
    """The keys of all the words that `is_unlisted` lets pass."""
    for vocabulary, frequencies in map(_lexicon, INCLUDED.values()):
        yield from compress(vocabulary.keys(), (frequencies >= _RARE).tolist())


def _frequency(name: str, key: str) -> float:
    vocabulary, frequencies = _lexicon(name)
    return float(frequencies[word]) if (word := vocabulary.find(key)) else 0.0


@cache
def _lexicon(name: str) -> tuple[Vocabulary, Array]:
    model = open_binary(os.path.join(DATA, f"{name}.foretext"), copy=False)
    return model.vocabulary, word_frequencies(model)
