"""How a phrase is written. A model knows only each word's usual form, which would give "new York"."""

import re
from collections import Counter
from functools import cached_property
from itertools import islice

from foretext.corpus.decoding import PIECE
from foretext.text.tokens import straighten

_KEPT = 2_000_000  # characters
_ENOUGH = 100  # uses of a phrase


class Excerpts:
    """An even sample of a text that is read only once."""

    def __init__(self) -> None:
        self._passages: list[str] = []
        self._size = self._seen = 0
        self._stride = 1

    def keep(self, passage: str) -> str:
        """Perhaps keep a passage, and pass it on."""
        if self._seen % self._stride == 0:
            self._passages.append(passage[:PIECE])
            self._size += len(self._passages[-1])
            if self._size > _KEPT:
                self._passages, self._stride = self._passages[::2], 2 * self._stride
                self._size = sum(map(len, self._passages))
        self._seen += 1
        return passage

    @cached_property
    def _text(self) -> tuple[str, str]:
        written = straighten("\n".join(["", "", *self._passages]))
        return written, _lowered(written)

    def as_written(self, phrase: str) -> str:
        """Its commonest capitals within a sentence, or else at the start of one."""
        (written, lowered), wanted = self._text, re.escape(_lowered(phrase))
        forms: Counter[str] = Counter()
        opening: Counter[str] = Counter()
        for match in islice(re.finditer(rf"{wanted}(?<!\w{wanted})(?!\w)", lowered), _ENOUGH):
            within = re.fullmatch(r"[\w,;] ", written[match.start() - 2 : match.start()])
            (forms if within else opening)[written[match.start() : match.end()]] += 1
        return (forms or opening or Counter([phrase])).most_common(1)[0][0]


def _lowered(text: str) -> str:
    """With every character in its place. İ alone would become two."""
    return text.replace("İ", "i").lower()
