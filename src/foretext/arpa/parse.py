"""ARPA's lines in, rows of numbers out. A row is an n-gram's word ids, its two logarithms and its line."""

from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.jit import bare_kernel, step
from foretext.text.interning import ABSENT, Table, chunk_end, home_slot, is_space, look_up, padded

ZERO = -99.0  # the logarithm that stands for a probability of 0
PROBABILITY, BACKOFF, LINE = -3, -2, -1  # a row's last columns; the first two are float32, viewed as uint32
PROBLEMS = (
    "",
    "it should start with a log10 probability, which is a number up to 0",
    "it has too few words for its section",
    "it has a word that the 1-grams do not list",
    "it has too many words for its section, or its backoff weight is not a number up to 99",
)
_POWERS = 10.0 ** np.arange(-60, 61)


class Parsed(NamedTuple):
    rows: Array
    lines: int  # how many lines were read
    problem: str  # what is wrong with the line after those, if anything


def parse(text: bytes, order: int, words: Table) -> Parsed:
    rows = np.empty((len(text) // (2 * order + 2) + 1, order + 3), np.uint32)  # pages never written cost nothing
    count, lines, problem = _parse(padded(text), len(text), order, words, rows, rows.view(np.float32))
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


@bare_kernel
def _parse(data: Array, size: int, order: int, words: Table, rows: Array, floats: Array) -> tuple[int, int, int]:
    at = count = line = 0
    while at < size:
        at = _skip_blanks(data, at)
        if data[at] != 10:
            probability, at = _number(data, at)
            if not probability <= 0:
                return count, line, 1
            for place in range(order):
                start = _skip_blanks(data, at)
                if data[start] == 10:
                    return count, line, 2
                at = chunk_end(data, start)
                word, _ = look_up(words, data, start, at - start, home_slot(words, data, start, at - start))
                if word == ABSENT:
                    return count, line, 3
                rows[count, place] = word
            backoff, at = 0.0, _skip_blanks(data, at)
            if data[at] != 10:
                backoff, at = _number(data, at)
                at = _skip_blanks(data, at)
            if data[at] != 10 or not backoff <= -ZERO:
                return count, line, 4
            floats[count, order], floats[count, order + 1], rows[count, order + 2] = probability, backoff, line
            count += 1
        at, line = at + 1, line + 1
    return count, line, 0
