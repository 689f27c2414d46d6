"""Join the lines that a mail program or a page layout broke. Nothing marks them, so their length must tell."""

import re
from collections.abc import Sequence
from itertools import pairwise

_BULLET = r"[•◦▪■●○·\uf000-\uf8ff]"  # Word draws its bullets from the private use area
LIST_MARKER = re.compile(rf"\s*(?:{_BULLET}\s*|(?:[-*–]|\d{{1,2}}[.)])\s+)")
_NARROWEST = 60  # A column that no line fills could be this wide.


def unwrap(lines: Sequence[str], *, proportional: bool) -> str:
    """A paragraph a line, without list markers. A blank line always ends one.

    A line was broken if the next word would not have fitted on it. In `proportional` type, a count of letters shows
    that only roughly. A text counts as wrapped at all only if some such break falls within a sentence.
    """
    lines = [line.strip() for line in lines]
    width = _width(lines, proportional)
    pairs = list(pairwise([*lines, ""]))
    within = [_continues(line, following) and _reach(line, following) > 0.7 * width for line, following in pairs]
    wrapped = any(within) and (proportional or width <= 100)
    full = (0.9 if proportional else 1) * width
    paragraphs: list[list[str]] = [[]]
    for (line, following), certain in zip(pairs, within, strict=True):
        paragraphs[-1].append(line)
        probable = following and _reach(line, following) > full and not LIST_MARKER.match(following)
        if not (wrapped and line and (certain or probable)):
            paragraphs.append([])
    return _joined(["\n".join(each) for each in paragraphs if any(each)])


def _width(lines: Sequence[str], proportional: bool) -> int:
    """A line with no space, such as a link, may overrun. On a page, so may the few lines in small type."""
    lengths = sorted(len(line) for line in lines if " " in line) or [0]
    return lengths[len(lengths) * 9 // 10] if proportional and len(lengths) > 20 else max(lengths[-1], _NARROWEST)


def _reach(line: str, following: str) -> int:
    return len(line) + 1 + len(following.partition(" ")[0])


def _continues(line: str, following: str) -> bool:
    if not line or not following or LIST_MARKER.match(following):
        return False
    return following[0].islower() or line[-1].isalpha() or line[-1] == ","


def _joined(paragraphs: list[str]) -> str:
    """A word that is split at a line's end is joined. Its hyphen stays, unless it is a soft one."""
    mended = (re.sub(r"(?<=\w)[-\u2010]\n(?=\w)", "-", each.replace("\xad\n", "")) for each in paragraphs)
    return "".join(_unlisted(each.replace("\n", " ")) + "\n" for each in mended)


def _unlisted(line: str) -> str:
    return line[marker.end() :] if (marker := LIST_MARKER.match(line)) else line
