"""Turn an editor's lines into the text that a predictor expects: one paragraph a line, without list or quote marks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from foretext.lm.context import WINDOW

_REACH = WINDOW + 500  # characters, with room for the word in progress
_LINE = re.compile(r"([\s>]*)(?:(#{1,6}\s+)|((?:[-*+]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?))?(.*)")
_ALONE = re.compile(r"```|~~~|\||[-=*_]{3,}\s*$")  # a fence, a table's row or a rule
_FENCE = re.compile(r"(`{3,})[^`]*$|(~{3,})")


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
        parts += ["\n" if _apart(above, line) else " ", line.words]
    return "".join(parts)


def text_after(lines: Sequence[str], row: int, column: int) -> str:
    """As much of the text after a place as a predictor reads. That takes off the marks of a quoted mail itself."""
    text = lines[row][column : column + WINDOW]
    while row + 1 < len(lines) and len(text) < WINDOW:
        row += 1
        text += "\n" + lines[row][:WINDOW]
    return text[:WINDOW]


def prose_lines(lines: Iterable[str], language: str) -> Iterator[tuple[int, str]]:
    """For each line, the column where its prose starts, and that prose with what parts it from the next line's.

    `language` is the editor's name for the kind of file. `Predictor.check` itself skips code spans, and tells whether
    a single line break in plain text ends a sentence.
    """
    end = _read(""), 0
    for (line, column), (below, _) in pairwise(chain(_without_code_blocks(lines, language), [end])):
        if not (line.words and below.words) or _apart(line, below):
            gap = "\n\n"
        else:
            gap = " " if language == "markdown" else "\n"
        yield column, line.words.rstrip() + gap


def _without_code_blocks(lines: Iterable[str], language: str) -> Iterator[tuple[_Line, int]]:
    """Each line and the column of its words. Code has no words, and nor has what Git adds to a commit message."""
    fence, in_list, after_prose, in_diff = "", False, False, False
    for text in lines:
        line = _read(text)
        if fence:
            is_code = True
            if line.words.startswith(fence) and not line.words.rstrip().strip(fence[0]):
                fence = ""
        elif opening := _FENCE.match(line.words):
            is_code, fence = True, opening[1] or opening[2]
        elif language == "markdown":
            is_code = text.startswith(("    ", "\t")) and not (in_list or after_prose)
        else:
            in_diff = in_diff or text.startswith("diff --git ")
            is_code = language.replace("-", "") == "gitcommit" and (in_diff or text.startswith("#"))
        if line.words and not is_code:
            in_list = line.item or (in_list and (after_prose or text[0].isspace()))
        after_prose = bool(line.words) and not (is_code or line.alone)
        yield (line._replace(words=""), 0) if is_code else (line, len(text) - len(line.words))


def _apart(above: _Line, line: _Line) -> bool:
    return above.alone or line.alone or line.item or line.quotes > above.quotes


def _read(line: str) -> _Line:
    [(margin, heading, item, words), *_] = _LINE.findall(line)
    return _Line(words, margin.count(">"), bool(item), bool(heading or _ALONE.match(words)))
