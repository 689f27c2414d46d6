"""Words as the search compares them: without accents or apostrophes, and with a small number for each letter."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from foretext.arrays import Array

EDGE = "\n"  # stands before and after each word
EDGE_CODE, RARE_CODE = 0, 1
_MOST_LETTERS = 62
_LEAST_SHARE = 1e-4  # rarer letters share a code, which keeps the tables of letter pairs small
# The apostrophe, the accents of Latin, Greek and Cyrillic, Hebrew's and Arabic's vowels, and Hindi's nukta.
_MARK = re.compile("['\u0300-\u036f\u05b0-\u05c2\u064b-\u0652\u093c]")
_UNDECOMPOSED = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ß": "ss", "œ": "oe", "æ": "ae"}


def plain(text: str) -> str:
    """In lower case, and without the marks that writers leave out."""
    text = text.lower()
    if text.isascii():
        return text.replace("'", "")
    for letter, replacement in _UNDECOMPOSED.items():
        text = text.replace(letter, replacement)
    return _MARK.sub("", unicodedata.normalize("NFD", text))


def marks(word: str) -> list[str]:
    """What `plain` takes out of a word, or replaces."""
    return _MARK.findall(unicodedata.normalize("NFD", word)) + [each for each in word if each in _UNDECOMPOSED]


def between_edges(words: Iterable[str]) -> str:
    return EDGE.join(["", *words, ""])


def with_edges(written: str) -> str:
    """From a language's data, where an edge is written as an underscore."""
    return written.replace("_", EDGE)


def _code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


class Alphabet:
    """The common letters of a text, and any others that are `needed`."""

    def __init__(self, text: str, needed: str = "") -> None:
        counts = np.bincount(_code_points(text))
        seen = np.flatnonzero(counts > _LEAST_SHARE * len(text))
        common = seen[np.argsort(-counts[seen], kind="stable")[:_MOST_LETTERS]]
        self.letters = "".join(sorted({*map(chr, common), *needed} - {EDGE}))
        self.codes = {EDGE: EDGE_CODE} | {letter: code for code, letter in enumerate(self.letters, RARE_CODE + 1)}
        self.size = len(self.codes) + 1
        self._table = np.full(max(map(ord, self.codes)) + 2, RARE_CODE, np.uint8)
        self._table[list(map(ord, self.codes))] = list(self.codes.values())

    def encode(self, text: str) -> Array:
        return self._table.take(_code_points(text), mode="clip")
