"""Where spaces go. Edits and phrases follow these rules, so no front end needs its own."""

from foretext.text.language import Language
from foretext.text.tokens import fold, straighten, word_in_progress

_JOINERS = "-‐‑–—/"
_TWO_WAY = "\"'’*_`"  # these open after a space, and close after a word
_CLOSERS = ".,;:!?…)]}”’»›“%"


def space_before(before: str, language: Language) -> str:
    """What must come between a text and a new word: a space after "Done.", and nothing after "Done. " or "("."""
    end = before[-20:]
    if end[-1:] in ("'", "’") and fold(straighten(word_in_progress(end[:-1])), False) + "'" in language.elisions:
        return ""
    bare = end.rstrip(_TWO_WAY)
    if not bare or bare[-1].isspace() or bare[-1] in language.openers:
        return ""
    return "" if end[-1] in _JOINERS else " "


def space_after(written: str, after: str, language: Language) -> str:
    """What must follow new words, so that the writer can go on. At the end of a line that is a space."""
    if written.endswith(("'", "’")) and not space_before(written, language):
        return ""
    if not after or after[0] in "\r\n" or after[0] in language.space_before + language.openers:
        return " "
    return "" if after[0].isspace() or after[0] in _CLOSERS + _JOINERS + _TWO_WAY else " "


def joined(text: str, token: str, language: Language) -> str:
    """A text with one more word, mark or line break."""
    if token[0].isalnum():
        return text + space_before(text, language) + token
    return text + " " * (token in language.space_before) + token
