"""Which chunks of a text may be a password or an address, so that they are neither stored nor offered.

The rules go by distance, not by grammar, since every list of phrasings has missed the next one. They take a whole
text's clues at once, so the same code serves a key press and a corpus.
"""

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
    opens_line = np.diff(lines, prepend=-1) != 0
    named = hint & (key | lock)
    heading = named & _has(clues, clue.COLON)
    label = _has(clues, clue.PASSWORD) | (heading & (opens_line | _after(opens_line, 1)))
    label |= (key & _near(lock, _PAIR)) | (lock & _near(key, _PAIR))
    announced = _reach(label, lines) | _after(heading | (_has(clues, clue.IS) & _after(named, 1)), _ANNOUNCED)
    before_label = _reach(label[::-1], -lines[::-1])[::-1]
    hidden = _has(clues, clue.SHAPE) | label | announced | before_label | _addresses(clues, opens_line)
    suspect = _near(hint, _HINTED) | _near(key | lock, _HALF_HINTED) | _near(_has(clues, clue.NUMBER), 1)
    return Secrets(hidden, suspect, announced)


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


def _reach(labels: Array, lines: Array) -> Array:
    [places] = labels.nonzero()
    last = lines.searchsorted(lines[places] + _LINES, "right") - 1
    return _following(places, np.clip(last - places, _LEAST_REACH, REACH)[:, None], len(labels))


def _after(marked: Array, distance: int) -> Array:
    return _following(marked.nonzero()[0], distance, len(marked))


def _before(marked: Array, distance: int) -> Array:
    return _after(marked[::-1], distance)[::-1]


def _near(marked: Array, distance: int) -> Array:
    return _after(marked, distance) | _before(marked, distance)


def _following(places: Array, distances: Array | int, size: int) -> Array:
    """True for so many chunks after each place."""
    found = np.zeros(size + REACH, bool)
    if len(places):
        found[places[:, None] + np.minimum(np.arange(1, np.max(distances) + 1), distances)] = True
    return found[:size]
