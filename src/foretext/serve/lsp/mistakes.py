"""Check the prose among a file's lines, and say on which line and column each mistake is."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from foretext.proofread.mistake import Mistake
from foretext.serve.writer.kept import LOOK_BACK

PART = 200_000  # characters that are checked at once
Check = Callable[[str], list[Mistake]]


class Place(NamedTuple):
    """Both count from 0, and the column counts code points."""

    row: int
    column: int


class Located(NamedTuple):
    start: Place
    end: Place
    written: str  # with single spaces, even if it spans two lines
    before: str  # the last of the text before it
    replacements: list[str]


class _Piece(NamedTuple):
    place: Place
    text: str


def locate_mistakes(lines: Iterable[tuple[int, str]], check: Check, first_row: int = 0) -> Iterator[Located]:
    """`lines` are from `prose_lines`. However many and however long, they are checked a part at a time."""
    part: list[_Piece] = []
    size = 0
    for piece in _pieces(lines, first_row):
        if size + len(piece.text) > PART:
            yield from _locate(part, check)
            part, size = [], 0
        part.append(piece)
        size += len(piece.text)
    yield from _locate(part, check)


def _pieces(lines: Iterable[tuple[int, str]], first_row: int) -> Iterator[_Piece]:
    """The lines, of which one that is longer than a part is cut after a sentence, or else after a word."""
    for row, (column, line) in enumerate(lines, first_row):
        start = 0
        while len(line) - start > PART:
            limit = start + PART
            space = line.rfind(". ", start, limit) + 1 or line.rfind(" ", start, limit)
            end = space + 1 if space > start else limit
            yield _Piece(Place(row, column + start), line[start:end])
            start = end
        yield _Piece(Place(row, column + start), line[start:])


def _locate(part: list[_Piece], check: Check) -> Iterator[Located]:
    text = "".join(piece.text for piece in part)
    starts = list(accumulate((len(piece.text) for piece in part), initial=0))

    def place(offset: int) -> Place:
        index = bisect_right(starts, offset) - 1
        row, column = part[index].place
        return Place(row, column + offset - starts[index])

    for start, end, replacements in check(text):
        last = place(end - 1)
        written, before = " ".join(text[start:end].split()), text[max(start - LOOK_BACK, 0) : start]
        yield Located(place(start), Place(last.row, last.column + 1), written, before, replacements)
