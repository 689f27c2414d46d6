"""Choose the end of a text that the model reads.

Every token's keys and values depend on where the window starts, so a start that slid with each word would void the
attention cache each time. This one is set by the text's length, rounded down to a stride.
"""

import re
from collections.abc import Callable

MIN_CHARACTERS = 512
CHARACTER_STRIDE = 512
WINDOW_TOKENS = 384
TOKEN_STRIDE = 128
LONGEST_WORD = 32
SPACE = re.compile(r"\s")


def last_tokens(text: str, encode: Callable[[str], list[int]], limit: int) -> list[int]:
    """At most `limit` tokens from the end of `text`, less its trailing spaces, which belong to the next token."""
    tail = text[-MIN_CHARACTERS:]
    end = len(text) - len(tail) + len(tail.rstrip(" "))
    start = max(end - MIN_CHARACTERS, 0) // CHARACTER_STRIDE * CHARACTER_STRIDE
    if start and (space := SPACE.search(text, start, start + LONGEST_WORD)):
        start = space.start()
    tokens = encode(text[start:end])
    # Digits, emoji and other alphabets take a token or more a character.
    excess = max(len(tokens) - limit, 0)
    return tokens[excess + -excess % TOKEN_STRIDE :]
