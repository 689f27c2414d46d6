"""Which chunks of a text may be a password or an address, so that they are neither stored nor offered.

The rules go by distance, not by grammar, since every list of phrasings has missed the next one. They take a whole
text's clues at once, so the same code serves a key press and a corpus.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.text import clues as clue

HIDDEN = "00000"  # stands for a secret, and looks like one itself
# A label reaches this many lines with text, but no fewer and no more chunks than these.
_LINES, _LEAST_REACH, REACH = 3, 30, 80
_PAIR = 3  # chunks between a key and its lock
_ANNOUNCED = 4  # chunks after "the code is"
_HINTED, _HALF_HINTED = 20, 8  # chunks on each side of a hint, and of any other key or lock
_ADDRESS = 4  # chunks between a house number and the word for its street
_NAMES = 6  # in a row, for a street and its town


class Secrets(NamedTuple):
    """For each chunk."""

    hidden: Array
    suspect: Array  # it is hidden too if it holds a word that is rare, or outside the lexicon
    announced: Array  # a secret may stand here, by the chunks before it alone


def find_secrets(clues: Array, lines: Array) -> Secrets:
    """`lines` numbers each chunk's line, among the lines that have text."""
    key, lock, hint = (_has(clues, each) for each in (clue.KEY, clue.LOCK, clue.HINT))
    opens_line = np.append(True, lines[1:] != lines[:-1])
    named = hint & (key | lock)
    heading = named & _has(clues, clue.COLON)
    label = _has(clues, clue.PASSWORD) | (heading & (opens_line | (lock & _after(opens_line, 1))))
    label |= (key & _near(lock, _PAIR)) | (lock & _near(key, _PAIR))
    announced = _reach(label, lines, 1) | _after(heading | (_has(clues, clue.IS) & _after(named, 1)), _ANNOUNCED)
    before_label = _reach(label, lines, -1)
    hidden = _has(clues, clue.SHAPE) | label | announced | before_label | _addresses(clues, opens_line)
    name = _has(clues, clue.NAME)
    person = name & _after(_has(clues, clue.TITLE), 1)
    person |= name & _after(person, 1)
    suspect = (_near(hint, _HINTED) | _near(key | lock, _HALF_HINTED)) & ~person
    return Secrets(hidden, suspect | _near(_has(clues, clue.NUMBER), 1), announced)


def _addresses(clues: Array, opens_line: Array) -> Array:
    """A house number with the names beside it, or with the words around a street. A postcode is one too."""
    number, name, stop, postcode = (_has(clues, each) for each in (clue.NUMBER, clue.NAME, clue.STOP, clue.POSTCODE))
    opens = _after(stop, 1) | opens_line  # Such a word's capital says nothing.
    street = _has(clues, clue.STREET) & ~_after(_has(clues, clue.FILLER), 1) & _near(number, _ADDRESS)
    found: Array = (name & ~opens & _near(number, 1)) | street | _near(street, _ADDRESS - 1)
    found |= postcode & _near(postcode, 1)
    for _ in range(_NAMES if found.any() else 0):
        found |= name & (_after(found & ~stop, 1) | (_before(found & ~opens, 1) & ~opens))
    found[number & _near(found, 1)] = True
    return found


def _has(clues: Array, bit: int) -> Array:
    result: Array = (clues & bit) != 0
    return result


def _reach(labels: Array, lines: Array, direction: int) -> Array:
    """True for the chunks that a label reaches: after it if `direction` is 1, and before it if -1."""
    [places], found = labels.nonzero(), np.zeros(len(labels) + REACH, bool)  # The spare items take both overhangs.
    if len(places):
        if direction > 0:
            distances = lines.searchsorted(lines[places] + _LINES, "right") - 1 - places
        else:
            distances = places - lines.searchsorted(lines[places] - _LINES)
        steps = np.minimum(np.arange(1, REACH + 1), np.maximum(distances, _LEAST_REACH)[:, None])
        found[places[:, None] + direction * steps] = True
    return found[: len(labels)]


def _after(marked: Array, distance: int) -> Array:
    found = np.zeros(len(marked), bool)
    found[1:] = marked[:-1]
    for shift in _doublings(distance):
        found[shift:] = found[shift:] | found[:-shift]
    return found


def _before(marked: Array, distance: int) -> Array:
    found = np.zeros(len(marked), bool)
    found[:-1] = marked[1:]
    for shift in _doublings(distance):
        found[:-shift] = found[:-shift] | found[shift:]
    return found


@cache
def _doublings(distance: int) -> list[int]:
    """The shifts that widen a run of one to `distance`, each at most doubling it."""
    return [*_doublings(distance - distance // 2), distance // 2] if distance > 1 else []


def _near(marked: Array, distance: int) -> Array:
    return _after(marked, distance) | _before(marked, distance)
