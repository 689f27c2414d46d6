"""The clues of `text.clues` for a corpus's chunks. Each distinct chunk, outline and word is looked at only once."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from threading import Lock
from typing import Any

import numpy as np

from foretext.arrays import Array
from foretext.corpus.chunks import read_chunks
from foretext.corpus.interning import ABSENT, Interner
from foretext.corpus.ragged import Ragged
from foretext.model.secrets import TOKENIZER, listed_words
from foretext.text import clues as clue

_LINE_END = np.uint16(1 << 15)  # a bit that no clue has
_LETTERS = bytes(byte if chr(byte) in "abcdefghijklmnopqrstuvwxyz\n" else ord(" ") for byte in range(256))


class _Memo:
    """A function from rows of text to numbers, which is asked only about rows that it has not seen."""

    def __init__(self, function: Callable[[Ragged], Array | Sequence[int]], room: int, expected: int = 1024) -> None:
        self._function, self._room = function, room
        self._rows, self._values = Interner(expected), np.zeros(0, np.uint16)

    def of(self, text: bytes | Array) -> Array:
        """The number for each chunk of a text, and _LINE_END for each newline."""
        if len(self._rows.chunks.values) > self._room:
            self._rows, self._values = Interner(), self._values[:0]
        found = self._rows.add(text)
        if len(self._rows) > len(self._values):
            new = self._function(self._rows.chunks.part(len(self._values), len(self._rows)))
            self._values = np.append(self._values, np.asarray(new, np.uint16))
        result: Array = np.append(self._values, _LINE_END)[found]
        return result


class CorpusClues:
    """Remembers about `room` bytes of text. Threads may share it."""

    def __init__(self, room: int) -> None:
        self._room, self._lock = room, Lock()
        by_outline = _Memo(lambda rows: list(map(clue.outline_clues, rows.strings())), room)
        by_word = _Memo(lambda rows: list(map(clue.word_clues, rows.strings())), room)
        # A method here would make a reference cycle, which would keep the tables long after training.
        self._chunks = _Memo(partial(_new_clues, by_outline, by_word), room, min(room // 8, 1_000_000))
        self._unlisted = _Memo(_unlisted, room)

    def __reduce__(self) -> tuple[Any, ...]:
        return CorpusClues, (self._room,)

    def of(self, chunks: Ragged) -> Array:
        """As `clues_of` gives them."""
        with self._lock:
            return self._chunks.of(chunks.values)[::2]

    def unlisted(self, chunks: Ragged) -> Array:
        """As `is_unlisted` gives it."""
        with self._lock:
            return self._unlisted.of(chunks.values)[::2].astype(bool)


def _new_clues(by_outline: _Memo, by_word: _Memo, chunks: Ragged) -> Array:
    # Python's strings are much faster when they are all ASCII, so such chunks are kept apart.
    is_ascii = np.maximum.reduceat(chunks.values, chunks.offsets[:-1]) < 128
    clues = np.zeros(chunks.rows, np.uint16)
    for rows in map(np.flatnonzero, (is_ascii, ~is_ascii)):
        if len(rows):
            clues[rows] = _clues_of_lines(by_outline, by_word, "\n" + chunks.take(rows).text())
    return clues


def _clues_of_lines(by_outline: _Memo, by_word: _Memo, text: str) -> Array:
    """A newline stands before each chunk, and after the last."""
    folded = clue.fold(text)
    clues = by_outline.of(clue.outline(text[1:]).encode())[::2].copy()
    for searched, patterns in ((text, clue.IN_WRITTEN), (folded, clue.IN_FOLDED)):
        ends = np.flatnonzero(np.frombuffer(searched.encode("ascii", "replace"), np.uint8) == ord("\n"))
        for pattern, bits in patterns:
            clues[ends.searchsorted([found.end() for found in pattern.finditer(searched)]) - 1] |= bits
    words = by_word.of(folded[1:].encode().translate(_LETTERS))
    firsts = np.append(0, np.flatnonzero(words == _LINE_END)[:-1] + 1)
    result: Array = clue.combined(clues, np.bitwise_or.reduceat(words, firsts), words[firsts]) & ~_LINE_END
    return result


def _unlisted(chunks: Ragged) -> Array:
    read = read_chunks(chunks, TOKENIZER)
    found = _listed().find(read.keys.values.tobytes().replace(b"'s\n", b"\n"))[::2]
    missing = np.flatnonzero(found == ABSENT)
    unlisted = np.zeros(read.keys.rows, bool)
    unlisted[missing] = list(map(TOKENIZER.is_word, read.keys.take(missing).strings()))
    of_tokens = read.chunk_words(unlisted)
    result: Array = np.diff(np.append(0, np.cumsum(of_tokens.values > 0))[of_tokens.offsets]) > 0
    return result


@cache
def _listed() -> Interner:
    words = Interner(200_000)
    words.add("\n".join(listed_words()).encode())
    return words
