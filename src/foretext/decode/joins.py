"""How the word before the cursor may join the next: French writes "qu'il" for "que il", and "est-ce" for "est ce"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from foretext.decode.decoder import Decoder
from foretext.decode.query import Query
from foretext.model.context import Word

_LAST_WORD = re.compile(r"([^\W\d_]+) $")
_LEAST_HYPHEN = 0.05  # the probability of a hyphen after the word


class Join(NamedTuple):
    start: int  # where the word before begins
    lead: str  # that word as it is written when it joins: "qu'"
    odds: float  # that the writer means this, against the word and a space


def joins(decoder: Decoder, before: str, typed: str, message: str) -> Iterator[Join]:
    language = decoder.language
    last = (language.elided or language.hyphens) and _LAST_WORD.search(before[-30:])
    if not last:
        return
    word, start = last[1], len(before) - len(last[0])
    elided = language.elided.get(word.lower())
    if elided and (not typed or typed[0].lower() in language.elided_before) and before[start - 1 : start] != "-":
        state = decoder.query(before[:start], "", message=message).state
        short, full = (state.probability(_words(decoder, each)[0]) for each in (elided, word.lower()))
        yield Join(start, word[: len(elided) - 1] + "'", short / (full or 1))
    for hyphen in language.hyphens:
        state, odds = decoder.query(before, "", message=message).state, 1.0
        for token in _words(decoder, hyphen):
            odds *= state.probability(token)
            if odds < _LEAST_HYPHEN:
                break
            state = state.advance(token)
        else:
            yield Join(start, word + hyphen, odds)


def may_follow(decoder: Decoder, query: Query, lead: str, word: Word) -> bool:
    """A hyphen needs the corpus's word for it, and an elision the right first letter."""
    if lead.endswith("-"):
        return query.state.order_of(word) > 2
    return not lead.endswith("'") or decoder.model.reader.key(word)[0] in decoder.language.elided_before


def _words(decoder: Decoder, text: str) -> tuple[Word, ...]:
    return decoder.reader.chunks[text] or (text,)
