"""A simulated writer types a text. The result is a log with one trial a word; statistics are a separate pass."""

from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

import regex

from foretext.lm.context import WINDOW
from foretext.predict.predictor import Predictor
from foretext.predict.suggestion import Suggestion
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import LONGEST_WORD, fold, scan, straighten

# Everything that the writer must type counts, so numbers and handles do too, though they are never offered.
_WORD = regex.compile(r"[@#]?[\p{L}\p{N}_][\w\p{N}]*(?:['’][\w\p{N}]+)*")


class Trial(NamedTuple):
    line: int  # or the number of the document
    start: int
    word: str
    offered: list[str]  # the first three, before any letter of the word
    rank: int | None  # the word's place among them, from 1
    spared: int  # key presses
    seconds: float  # to get `offered`


def words_of(line: str, tokenizer: Tokenizer) -> Iterator[tuple[int, str]]:
    """Each word and where it starts."""
    if tokenizer.pretokenized:
        at = 0
        for chunk in tokenizer.chunks(line):
            at = line.index(chunk, at) + len(chunk)
            yield at - len(chunk), chunk
        return
    for match in _WORD.finditer(line):
        start, word = match.start(), match[0]
        while not word.isalnum() and (first := scan(straighten(word) + " ")[0])[1:].endswith("'"):  # an elision
            yield start, word[: len(first)]
            start, word = start + len(first), word[len(first) :]
        yield start, word


def type_line(predictor: Predictor, number: int, line: str, slots: int, context: str = "") -> Iterator[Trial]:
    """The writer takes a word as soon as it shows in `slots` slots; that costs one press, and adds a space.

    `line` may be a whole document.
    """
    tokenizer = predictor.model.tokenizer
    for start, word in words_of(line, tokenizer):
        cut = max(start - WINDOW - 1, 0)  # no answer depends on more, and slicing a long line would be slow
        before, wanted = line[cut:start], (start - cut, _plain(word, tokenizer))
        began = perf_counter()
        offered = predictor.suggest(before, 3, context)
        seconds = perf_counter() - began
        spared = 0
        for typed in range(min(len(word), LONGEST_WORD) if slots else 0):
            if _rank(predictor.suggest(before + word[:typed], slots, context), wanted, tokenizer):
                spared = len(word) - typed - 1 + line.startswith(" ", start + len(word))
                break
        yield Trial(
            number, start, word, [each.word for each in offered], _rank(offered, wanted, tokenizer), spared, seconds
        )


def _plain(word: str, tokenizer: Tokenizer) -> str:
    return word if tokenizer.pretokenized else fold(straighten(word), tokenizer.turkic)


def _rank(offered: list[Suggestion], wanted: tuple[int, str], tokenizer: Tokenizer) -> int | None:
    return next(
        (rank for rank, each in enumerate(offered, 1) if (each.start, _plain(each.word, tokenizer)) == wanted), None
    )
