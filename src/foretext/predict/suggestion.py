"""What a query returns."""

from typing import NamedTuple


class Suggestion(NamedTuple):
    word: str  # cased, ready to insert; from `phrases`, several words
    probability: float  # a score under stupid backoff and longest match
    order: int  # the longest n-gram behind it
    start: int  # where the text that it replaces begins, in code points
