"""Take the secrets out of a text, by the rules of `text.secrets` and the lexicons of the included models."""

import os
from collections.abc import Iterator
from functools import cache
from itertools import chain, compress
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


CLUES = _Clues()


class SafeText(NamedTuple):
    lines: list[list[str]]  # the chunks of each line, with HIDDEN for each that may be a secret
    announced: bool  # whether a secret may come next


def without_secrets(text: str) -> SafeText:
    lines = [line.split() for line in (text + " next").splitlines()]
    lengths, chunks = [len(line) for line in lines if line], list(chain.from_iterable(lines))
    clues = np.fromiter(map(CLUES.__getitem__, chunks), np.uint16, len(chunks))
    announced = False
    if np.bitwise_or.reduce(clues) & _STARTS_A_RULE:
        secrets = find_secrets(clues, np.repeat(np.arange(len(lengths)), lengths))
        unlisted = [place for place in np.flatnonzero(secrets.suspect).tolist() if is_unlisted(chunks[place])]
        for place in [*np.flatnonzero(secrets.hidden).tolist(), *unlisted]:
            chunks[place] = HIDDEN
        ends = np.cumsum([len(line) for line in lines]).tolist()
        lines = [chunks[end - len(line) : end] for line, end in zip(lines, ends, strict=True)]
        announced = bool(secrets.announced[-1])
    lines[-1].pop()
    return SafeText(lines, announced)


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
