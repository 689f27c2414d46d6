"""Choose the end of a text that the model reads.

Every token's keys and values depend on where the window starts, so a start that slid with each word would void the
attention cache each time. Of the words that lie far enough back, this one starts at that with the lowest hash. It
stays put for dozens of words, even if the caller passes a sliding tail of its text.
"""

import re
from collections.abc import Callable
from zlib import crc32

MIN_CHARACTERS = 900
MAX_CHARACTERS = 1500
TOKEN_STRIDE = 128
SPACE = re.compile(r"\s")


def last_tokens(text: str, encode: Callable[[str], list[int]], limit: int) -> list[int]:
    """At most `limit` tokens from the end of `text`, less its trailing spaces, which belong to the next token."""
    tail = text[-MAX_CHARACTERS - MIN_CHARACTERS :].rstrip(" ")
    if len(tail) > MAX_CHARACTERS:
        tail = tail[-MAX_CHARACTERS:]
        spaces = (match.start() for match in SPACE.finditer(tail, 0, MAX_CHARACTERS - MIN_CHARACTERS))
        tail = tail[min(spaces, key=lambda at: crc32(tail[at : at + 24].encode(errors="replace")), default=0) :]
    # Before a word, a blank line is two tokens. Encoded at a text's end it would be one, which no word ever follows.
    body = tail.rstrip(" \t\n")
    tokens = encode(body) + encode("\n") * min(tail.count("\n", len(body)), 2)
    # Digits, emoji and other alphabets take a token or more a character.
    excess = max(len(tokens) - limit, 0)
    return tokens[excess + -excess % TOKEN_STRIDE :]
