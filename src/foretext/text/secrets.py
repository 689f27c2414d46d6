"""Which chunks of a text may be a password or an address, so that they are neither stored nor offered.

The rules go by distance, not by grammar, since every list of phrasings has missed the next one. They take a whole
text's clues at once, so the same code serves a key press and a corpus. A set of chunks is a bitset: a Python int
whose bit i stands for chunk i. An operation on one costs a tenth of a NumPy call, and the rules take over a hundred.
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
_BITS = (1 << np.arange(8)).astype(np.uint8)[:, None]


class Secrets(NamedTuple):
    """For each chunk."""

    hidden: Array
    suspect: Array  # it is hidden too if it holds a word that is rare, or outside the lexicon
    announced: Array  # a secret may stand here, by the chunks before it alone


def find_secrets(clues: Array, lines: Array) -> Secrets:
    """`lines` numbers each chunk's line, among the lines that have text."""
    has = _by_clue(clues)
    key, lock, hint, name = has[clue.KEY], has[clue.LOCK], has[clue.HINT], has[clue.NAME]
    opens_line, every = _bitset(lines[1:] != lines[:-1]) << 1 | 1, (1 << len(clues)) - 1
    named = hint & (key | lock)
    heading = named & has[clue.COLON]
    label = has[clue.PASSWORD] | (heading & (opens_line | (lock & _after(opens_line, 1))))
    label |= (key & _near(lock, _PAIR)) | (lock & _near(key, _PAIR))
    announced = _reach(label, lines, 1) | _after(heading | (has[clue.IS] & _after(named, 1)), _ANNOUNCED)
    before_label = _reach(label, lines, -1)
    hidden = has[clue.SHAPE] | label | announced | before_label | _addresses(has, opens_line, every)
    person = name & _after(has[clue.TITLE], 1)
    person |= name & _after(person, 1)
    suspect = (_near(hint, _HINTED) | _near(key | lock, _HALF_HINTED)) & ~person
    suspect |= _near(has[clue.NUMBER], 1)
    return Secrets(*(_flags(each & every, len(clues)) for each in (hidden, suspect, announced)))


def _addresses(has: dict[int, int], opens_line: int, every: int) -> int:
    """A house number with the names beside it, or with the words around a street. A postcode is one too."""
    number, name, stop, postcode = has[clue.NUMBER], has[clue.NAME], has[clue.STOP], has[clue.POSTCODE]
    opens = _after(stop, 1) | opens_line  # Such a word's capital says nothing.
    street = has[clue.STREET] & ~_after(has[clue.FILLER], 1) & _near(number, _ADDRESS)
    found = (name & ~opens & _near(number, 1)) | street | (_near(street, _ADDRESS - 1) & every)
    found |= postcode & _near(postcode, 1)
    for _ in range(_NAMES if found else 0):
        found |= name & (_after(found & ~stop, 1) | (_before(found & ~opens, 1) & ~opens))
    return found | (number & _near(found, 1))


def _reach(labels: int, lines: Array, direction: int) -> int:
    """The chunks that a label reaches: after it if `direction` is 1, and before it if -1."""
    if not labels:
        return 0
    [places] = _flags(labels, len(lines)).nonzero()
    if direction > 0:
        distances = lines.searchsorted(lines[places] + _LINES, "right") - 1 - places
    else:
        distances = places - lines.searchsorted(lines[places] - _LINES)
    steps = np.minimum(np.arange(1, REACH + 1), np.maximum(distances, _LEAST_REACH)[:, None])
    found = np.zeros(len(lines) + REACH, bool)  # The spare items take both overhangs.
    found[places[:, None] + direction * steps] = True
    return _bitset(found[: len(lines)])


def _after(marked: int, distance: int) -> int:
    """The chunks up to `distance` after a marked one. Some may lie past the end of the text."""
    found = marked << 1
    for shift in _doublings(distance):
        found |= found << shift
    return found


def _before(marked: int, distance: int) -> int:
    found = marked >> 1
    for shift in _doublings(distance):
        found |= found >> shift
    return found


@cache
def _doublings(distance: int) -> list[int]:
    """The shifts that widen a run of one to `distance`, each at most doubling it."""
    return [*_doublings(distance - distance // 2), distance // 2] if distance > 1 else []


def _near(marked: int, distance: int) -> int:
    return marked and _after(marked, distance) | _before(marked, distance)


def _bitset(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def _by_clue(clues: Array) -> dict[int, int]:
    """The chunks that have each clue. Taking the low and the high bytes apart halves the memory for a corpus."""
    halves = np.ascontiguousarray(clues.astype("<u2").view(np.uint8).reshape(-1, 2).T)
    packed = np.packbits(halves[:, None] & _BITS, axis=2, bitorder="little")  # (2 halves, 8 bits, chunks / 8)
    data, size = packed.tobytes(), packed.shape[2]
    return {1 << bit: int.from_bytes(data[bit * size : (bit + 1) * size], "little") for bit in range(16)}


def _flags(bitset: int, length: int) -> Array:
    packed = np.frombuffer(bitset.to_bytes((length + 7) // 8, "little"), np.uint8)
    return np.unpackbits(packed, count=length, bitorder="little").view(bool)
