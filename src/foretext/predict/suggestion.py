"""What a query returns."""

from typing import NamedTuple


class Suggestion(NamedTuple):
    word: str  # cased, ready to insert; from `phrases`, several words
    probability: float  # a score under stupid backoff and longest match
    order: int  # the longest n-gram behind it
    start: int  # where the text that it replaces begins, in code points


class Edit(NamedTuple):
    """With `whole = before + after`, it gives `whole[:start] + text + whole[end:]`, and the cursor follows `text`."""

    start: int  # in code points
    end: int
    text: str  # with every space that is needed
    label: str  # what a button shows
    kind: str  # word, correction, phrase or entry
    probability: float  # given the letters typed
    language: str  # the code of the language being written, or "" if its model names none
    spaced_marks: str  # the marks that this language sets off with a space, as French does "?"
