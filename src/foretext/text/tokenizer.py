"""How a model reads text. It is recorded in the model's file, so that queries are read as the corpus was."""

import re
from typing import Any, NamedTuple

from foretext.errors import ForetextError
from foretext.text import tokens

DROPPABLE = ("punctuation", "numbers", "links", "handles")
_KINDS = {tokens.NUMBER: "numbers", tokens.LINK: "links", tokens.HANDLE: "handles", tokens.HASHTAG: "handles"}
_ASCII_CHUNK = re.compile(r"[^\x00\t-\r ]+")


class Tokenizer(NamedTuple):
    """Text -> chunks (between white space) -> tokens (as written) -> keys (as the vocabulary holds them)."""

    pretokenized: bool = False  # each chunk is its own key
    lowercase: bool = False  # offer words in lower case; they are always matched without case
    ascii: bool = False
    sentences: bool = False  # no n-gram crosses the end of a sentence
    turkic: bool = False
    drop: frozenset[str] = frozenset()
    stop_words: frozenset[str] = frozenset()

    def chunks(self, text: str) -> list[str]:
        return _ASCII_CHUNK.findall(text) if self.pretokenized else text.split()

    def tokens(self, text: str) -> list[str]:
        """The tokens and newlines of raw text that ends in white space."""
        text = tokens.straighten(text)
        return tokens.scan(tokens.with_breaks(text) if self.sentences else text)

    def key(self, token: str) -> str:
        """The key of a token of raw text, or "" if it is dropped."""
        other = tokens.stand_in(token)
        if other is None:
            key = self.fold(token)
            return "" if key in self.stop_words else key
        if other == tokens.BREAK:
            return other if self.sentences else ""
        dropped = _KINDS.get(other, "punctuation") in self.drop or (self.ascii and not other.isascii())
        return "" if dropped else other

    def keys(self, chunk: str) -> list[str]:
        if self.pretokenized:
            return [chunk]
        found = [chunk] if chunk.isascii() and chunk.isalpha() else self.tokens(chunk + " ")
        return list(filter(None, map(self.key, found)))

    def fold(self, word: str) -> str:
        """The key of a word or of the start of one."""
        if self.pretokenized:
            return word
        return tokens.fold(_to_ascii(word) if self.ascii else word, self.turkic)

    def form(self, word: str) -> str:
        """A word as it would be offered."""
        form = _to_ascii(word) if self.ascii else tokens.spelling(word)
        return tokens.lower(form, self.turkic) if self.lowercase else form

    def is_word(self, key: str) -> bool:
        """Whether a key may be suggested."""
        if self.pretokenized:
            return any(map(str.isalpha, key)) and not key.startswith(("<", "@", "#", "www.")) and "://" not in key
        return key[:1].isalpha()

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "drop": sorted(self.drop), "stop_words": sorted(self.stop_words)}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Tokenizer":
        return cls(**{**fields, "drop": frozenset(fields["drop"]), "stop_words": frozenset(fields["stop_words"])})

    def checked(self) -> "Tokenizer":
        if unknown := self.drop - set(DROPPABLE):
            raise ForetextError(f"Cannot --drop {min(unknown)!r}. Choose from {', '.join(DROPPABLE)}.")
        if self.pretokenized and self != Tokenizer(pretokenized=True):
            raise ForetextError("--pretokenized cleans nothing. Leave out either it or the cleaning options.")
        return self


def _to_ascii(word: str) -> str:
    if word.isascii():
        return word
    from anyascii import anyascii

    return re.sub(r"[^\w']", "", anyascii(word))
