"""The likelihood of what is no misspelling: a mark left out, or a word not yet finished. Typing it all right is 1."""

from collections import Counter

from foretext.decode.query import UNFINISHED
from foretext.decode.spelling.letters import marks

UNMARKED, _STRAY_MARK = 0.3, 0.02  # an accent or an apostrophe is left out, or added
_HALF_TYPED = 0.03  # a writer who has made a mistake looks for the word before it is finished


def unfinished(finished: bool) -> float:
    """The likelihood that mistaken letters are only a word's start. They are `finished` if the writer has moved on."""
    return UNFINISHED if finished else _HALF_TYPED


def mark_likelihood(typed: str, word: str) -> float:
    """P(the accents and apostrophes typed | those of the word), wherever they stand."""
    if typed.isascii() and word.isascii() and "'" not in typed + word:
        return 1.0
    written, meant = Counter(marks(typed)), Counter(marks(word))
    return UNMARKED ** (meant - written).total() * _STRAY_MARK ** (written - meant).total()
