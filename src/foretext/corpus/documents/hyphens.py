"""Which hyphens at the ends of a page's lines the layout put there, and which the writer typed."""

import re
from collections.abc import Sequence

_SPLIT_WORD = re.compile(r"(?<![\w\u2010-])([^\W\d_]+)[-\u2010]\n([^\W\d_]+)(?!\w|[-\u2010]\w)")
_COMPOUND = re.compile(r"\b(?=([^\W\d_]+)[-\u2010]([^\W\d_]+))")
# By chance, about one typed hyphen in ten falls at a line's end, and about one line in a hundred ends with one.
_TYPED_PER_SPLIT, _LINES_PER_SPLIT = 3, 40


def soften_hyphens(lines: Sequence[str]) -> list[str]:
    """Make each hyphen of the layout a soft one, which goes when the lines are joined.

    A word that the text has elsewhere is spelled as it is there. The rest lose their hyphens if the layout
    hyphenates: if it has split a word that is found whole, or splits more words than chance would.
    """
    text = "\n".join(map(str.strip, lines))
    lower = text.lower()
    words, compounds = set(re.findall(r"\w+", lower)), _COMPOUND.findall(lower)
    splits = _SPLIT_WORD.findall(lower)
    hyphenates = any(first + second in words for first, second in splits) or (
        len(splits) * _TYPED_PER_SPLIT > len(compounds) and len(splits) * _LINES_PER_SPLIT > len(lines)
    )
    typed = set(compounds)

    def soften(match: re.Match[str]) -> str:
        first, second = match.groups()
        is_one_word = second.islower() or (first + second).isupper() or (first + second).lower() in words
        soft = hyphenates and is_one_word and (first.lower(), second.lower()) not in typed
        return f"{first}\xad\n{second}" if soft else match[0]

    return _SPLIT_WORD.sub(soften, text).split("\n")
