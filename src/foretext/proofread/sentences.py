"""A text's sentences, and each one's tokens with their places. Code, links and numbers are read but never judged."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from foretext.cache import Cache
from foretext.decode.decoder import Decoder
from foretext.model.context import Word
from foretext.text.tokens import LONGEST_WORD, sentence_ends, straighten

_LONGEST = 600  # characters; a longer sentence is read in parts
_CODE = re.compile(
    r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]{1,400}`|</?[a-zA-Z][^<>\n]{0,400}>", re.MULTILINE | re.DOTALL
)
# A line break ends a sentence, unless a long line goes on with a small letter, as in text that a program has wrapped.
_BREAK = re.compile(r"(?<![^\r\n]{40})[\r\n]|[\r\n](?!\n?[a-zß-ÿ])")
# A chunk of prose is words joined by hyphens or apostrophes, between the marks that may open and close them.
_PROSE = re.compile(r"""[("'¿¡*\[—-]*[^\W\d_]+(?:(?:['—-]|--)[^\W\d_]+)*[)"'*\].,;:!?…—-]*""")
_CHUNK = re.compile(r"\S+")


class Token(NamedTuple):
    start: int
    written: str
    word: Word
    is_prose: bool
    hyphenated: bool

    @property
    def end(self) -> int:
        return self.start + len(self.written)


def sentences(text: str) -> Iterator[tuple[int, str]]:
    """Where each starts, and its straightened text with any code blanked out."""
    text = straighten(_CODE.sub(lambda code: "0".ljust(len(code[0])), text))
    start = 0
    for end in sorted({*sentence_ends(text + " "), *(each.start() for each in _BREAK.finditer(text)), len(text)}):
        while start < end:
            stop = end
            if end - start > _LONGEST:
                stop = max(text.rfind(" ", start, start + _LONGEST), start + _LONGEST // 2)
            if sentence := text[start:stop].lstrip():
                yield stop - len(sentence), sentence.rstrip()
            start = stop


class TokenReader(Cache[str, list[Token]]):
    """Each chunk's tokens, with their places in it."""

    def __init__(self, decoder: Decoder) -> None:
        super().__init__()
        self._tokenizer, self._words = decoder.model.tokenizer, decoder.reader.chunks

    def tokens(self, sentence: str) -> list[Token]:
        return [
            Token(chunk.start() + start, written, word, is_prose, hyphenated)
            for chunk in _CHUNK.finditer(sentence)
            for start, written, word, is_prose, hyphenated in self[chunk[0]]
        ]

    def __missing__(self, chunk: str) -> list[Token]:
        tokenizer, found, start = self._tokenizer, [], 0
        prose = len(chunk) <= 2 * LONGEST_WORD and bool(_PROSE.fullmatch(chunk))
        for written in [chunk] if chunk.isalpha() else tokenizer.tokens(chunk + " "):
            start = max(chunk.find(written, start), start)
            for word in self._words[written][:1]:
                # "iPhone" and "NASA" have shapes of their own.
                plain = written[0].isalpha() and written[1:] == written[1:].lower()
                hyphenated = "-" in chunk[max(start - 1, 0) : start + len(written) + 1]
                found.append(Token(start, written, word, prose and plain, hyphenated))
            start += len(written)
        return self.keep(chunk, found, 200 + 250 * len(found))
