"""Which letters at a cursor are a word, and so what a pick may replace."""

import re
from typing import NamedTuple

from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import LONGEST_WORD, straighten, word_in_progress

# Letters straight after a stop go on with an abbreviation or a file's name, unless a capital follows a whole word.
_DOTTED = re.compile(r"(?:\w\.(?=[^A-ZÀ-Þ])|(?<!\w\w)\.(?<=\w\.))[^\W\d_]+$")


class Letters(NamedTuple):
    """One way to read the letters at the cursor."""

    start: int  # of what a pick replaces
    end: int
    typed: str  # with straight apostrophes
    whole: bool = False  # they reach past the cursor, so the writer has finished them
    ending: str = ""  # a possessive 's after them, which stays as it is
    rejoined: bool = False  # they start in the word before, and leave out the space after it


def letters_at(tokenizer: Tokenizer, before: str, after: str) -> list[Letters]:
    """In "prob|not" the writer may be typing a new word in front of "not", or mending "probnot". Both are listed."""
    cursor, typed = len(before), last_word(tokenizer, before)
    start = cursor - len(typed)
    if not typed:
        inside_a_number_or_link = before[-1:].isalnum() and after[:1].isalnum()
        return [] if inside_a_number_or_link else [Letters(cursor, cursor, "")]
    if before[start - 1 : start] == "." and _DOTTED.search(before[max(start - 3, 0) :]):
        return []
    rest = after and _rest_of_word(tokenizer, before, after, len(typed))
    found = [] if rest and not rest[0].isalpha() else [Letters(start, cursor, typed)]
    if rest:
        ending = rest[-2:] if rest[-2:].lower() in ("'s", "’s") else ""
        word = last_word(tokenizer, before + rest.removesuffix(ending))
        found.append(Letters(start, cursor + len(rest), word, True, ending))
    return found


def last_word(tokenizer: Tokenizer, text: str) -> str:
    """The word that a text ends in, if any."""
    end = text[-4 * LONGEST_WORD :]
    chunks = tokenizer.chunks(end[end.rfind(" ") + 1 :])
    if not chunks or not text.endswith(chunks[-1]):
        return ""
    return chunks[-1] if tokenizer.pretokenized else word_in_progress(straighten(chunks[-1]))


def _rest_of_word(tokenizer: Tokenizer, before: str, after: str, typed: int) -> str:
    rest = ""
    for length in range(1, min(len(after), LONGEST_WORD) + 1):
        if len(last_word(tokenizer, before + after[:length])) != typed + length:
            break
        if after[length - 1] not in "'’":  # at a word's end it is a quote
            rest = after[:length]
    return rest
