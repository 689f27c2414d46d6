"""Turn an editor's lines into the text that a predictor expects: one paragraph a line, without list or quote marks."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from foretext.lm.context import WINDOW

_REACH = WINDOW + 500  # characters, with room for the word in progress
_LINE = re.compile(r"([\s>]*)(?:(#{1,6}\s+)|((?:[-*+]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?))?(.*)")
_ALONE = re.compile(r"```|~~~|\||[-=*_]{3,}\s*$")  # a fence, a table's row or a rule


class _Line(NamedTuple):
    words: str
    quotes: int  # how many ">" it is under
    item: bool  # it begins an item of a list
    alone: bool  # it is joined to neither neighbour


def text_before(lines: Sequence[str], row: int, column: int) -> str:
    """Enough of the text before a place, with hard-wrapped lines joined. It ends as the line does at that place."""
    backwards = [_read(lines[row][max(column - _REACH, 0) : column])]
    size = len(backwards[0].words)
    while row > 0 and size < _REACH:
        row -= 1
        line = _read(lines[row][-_REACH:].rstrip())
        backwards.append(line if line.words else line._replace(alone=True))
        size += len(line.words) + 1
    parts = [backwards[-1].words]
    for above, line in pairwise(reversed(backwards)):
        apart = above.alone or line.alone or line.item or line.quotes > above.quotes
        parts += ["\n" if apart else " ", line.words]
    return "".join(parts)


def text_after(lines: Sequence[str], row: int, column: int) -> str:
    """As much of the text after a place as a predictor reads. That takes off the marks of a quoted mail itself."""
    text = lines[row][column : column + WINDOW]
    while row + 1 < len(lines) and len(text) < WINDOW:
        row += 1
        text += "\n" + lines[row][:WINDOW]
    return text[:WINDOW]


def _read(line: str) -> _Line:
    [(margin, heading, item, words), *_] = _LINE.findall(line)
    return _Line(words, margin.count(">"), bool(item), bool(heading or _ALONE.match(words)))
