"""ARPA's lines in, rows of numbers out. A row is an n-gram's word ids, its two logarithms and its line."""

from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.corpus.interning import ABSENT, Table, chunk_end, home_slot, is_space, look_up, padded
from foretext.jit import bare_kernel, prefetch, step

ZERO = -99.0  # the logarithm that stands for a probability of 0
PROBABILITY, BACKOFF, LINE = -3, -2, -1  # a row's last columns; the first two are float32, viewed as uint32
PROBLEMS = (
    "",
    "it should start with a log10 probability, which is a number up to 0",
    "it has too few words for its section",
    "it has a word that the 1-grams do not list",
    "it has too many words for its section, or its backoff weight is not a number up to 99",
)
_BATCH = 16  # lines
_POWERS = 10.0 ** np.arange(-60, 61)


class Parsed(NamedTuple):
    rows: Array
    lines: int  # how many lines were read
    problem: str  # what is wrong with the line after those, if anything


def parse(text: bytes, order: int, words: Table) -> Parsed:
    rows = np.empty((len(text) // (2 * order + 2) + 1, order + 3), np.uint32)  # pages never written cost nothing
    batch = np.empty((_BATCH, order, 3), np.int64)  # each word's start, length and slot
    count, lines, problem = _parse(padded(text), len(text), words, rows, rows.view(np.float32), batch)
    return Parsed(rows[:count], lines, PROBLEMS[problem])


@step
def _skip_blanks(data: Array, at: int) -> int:
    while data[at] != 10 and is_space(data[at]):
        at += 1
    return at


@step
def _digits(data: Array, at: int, value: float) -> tuple[float, int]:
    while 48 <= data[at] <= 57:
        value = value * 10 + (data[at] - 48)
        at += 1
    return value, at


@step
def _number(data: Array, at: int) -> tuple[Any, int]:
    """A decimal number, no lower than ZERO, and where it ends. NaN if there is none."""
    sign = -1.0 if data[at] == 45 else 1.0
    start = at + (data[at] == 45 or data[at] == 43)
    if sign < 0 and data[start] | 32 == 105 and data[start + 1] | 32 == 110 and data[start + 2] | 32 == 102:
        return ZERO, chunk_end(data, start)  # -inf
    value, point = _digits(data, start, 0.0)
    end, power = point, 0
    if data[point] == 46:
        value, end = _digits(data, point + 1, value)
        power = point + 1 - end
    if end - start == (data[point] == 46):
        return np.nan, end
    if data[end] | 32 == 101:
        start = end + 1 + (data[end + 1] == 45 or data[end + 1] == 43)
        exponent, stop = _digits(data, start, 0.0)
        if stop > start:
            power, end = power + int(min(exponent, 999)) * (-1 if data[end + 1] == 45 else 1), stop
    if not is_space(data[end]):
        return np.nan, end
    return max(sign * value * _POWERS[60 + max(-60, min(power, 60))], ZERO), end


@step
def _line(data: Array, at: int, words: Table, found: Array, floats: Array) -> tuple[int, int]:
    """Read a line's numbers, and note where its words are `found`. Returns its end and its problem."""
    probability, at = _number(data, at)
    if not probability <= 0:
        return at, 1
    for place in range(len(found)):
        start = _skip_blanks(data, at)
        if data[start] == 10:
            return at, 2
        at = chunk_end(data, start)
        slot = home_slot(words, data, start, at - start)
        prefetch(words.slots, slot)
        found[place, 0], found[place, 1], found[place, 2] = start, at - start, slot
    backoff, at = 0.0, _skip_blanks(data, at)
    if data[at] != 10:
        backoff, at = _number(data, at)
        at = _skip_blanks(data, at)
    floats[PROBABILITY], floats[BACKOFF] = probability, backoff
    return at, 0 if data[at] == 10 and backoff <= -ZERO else 4


@bare_kernel
def _parse(data: Array, size: int, words: Table, rows: Array, floats: Array, batch: Array) -> tuple[int, int, int]:
    """A batch of lines is read before its words are looked up, so that their slots load from memory side by side."""
    at = count = line = problem = 0
    while at < size and not problem:
        first = count
        while at < size and count - first < _BATCH:
            at = _skip_blanks(data, at)
            if data[at] != 10:
                at, problem = _line(data, at, words, batch[count - first], floats[count])
                if problem:
                    break
                rows[count, LINE] = line
                count += 1
            at, line = at + 1, line + 1
        for row in range(first, count):
            for place in range(batch.shape[1]):
                found = batch[row - first, place]
                word, _ = look_up(words, data, found[0], found[1], found[2])
                if word == ABSENT:
                    return row, rows[row, LINE], 3
                rows[row, place] = word
    return count, line, problem
