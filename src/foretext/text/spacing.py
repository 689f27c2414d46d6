"""Where spaces go. Edits and phrases follow these rules, so no front end needs its own.

The language being written is only a guess when several are in use. So the marks and their places decide, and the
language is asked only about its elisions and about the marks that it sets off with a space.
"""

from unicodedata import category

from foretext.text.language import Language
from foretext.text.tokens import fold, straighten, word_in_progress

_APOSTROPHES = ("'", "’")
_GUILLEMETS = "«»‹›"
_QUOTES = "\"'‘’“”*_`" + _GUILLEMETS  # each of these opens in some language or place, and closes in another
_JOINERS = "-‐‑–—/\\&+=<>|~"
_PREFIXES = "@#$£"
_CLOSERS = ".,;:!?…)]}%"


def space_before(before: str, language: Language) -> str:
    """What must come between a text and a new word: a space after "Done.", and nothing after "Done. " or "(".

    In doubt it is nothing, since a missing space costs one key and an unwanted one must be found and removed.
    """
    end = before[-20:]
    bare = end.rstrip(_QUOTES)
    if not bare or bare[-1].isspace() or _opens(bare[-1]):
        return " " if bare != end and _spaced_guillemet(end[-1], language) else ""
    if end[-1] in _JOINERS:  # "this - that", but "well-known", and "-Hola" at the start of a line
        return " " if end.rstrip(_JOINERS).endswith(" ") else ""
    return "" if end[-1] in _PREFIXES or end.endswith("..") or _elided(end, language) else " "


def space_after(written: str, after: str, language: Language) -> str:
    """What must follow new words, so that the writer can go on. At the end of a line that is a space."""
    if written[-1:].isspace() or _elided(written[-20:], language):
        return ""
    if not after or after[0] in "\r\n" + language.space_before or _spaced_guillemet(after[0], language):
        return " "
    if after[0] in _QUOTES:
        return " " if after[0] not in _APOSTROPHES and after[1:2].isalnum() else ""
    return "" if after[0].isspace() or after[0] in _CLOSERS + _JOINERS else " "


def joined(text: str, token: str, language: Language) -> str:
    """A text with one more word, mark or line break."""
    if token[0].isalnum():
        return text + space_before(text, language) + token
    return text + " " * (token in language.space_before) + token


def follows_directly(mark: str, language: Language) -> bool:
    """Whether a mark usually comes with no space before it. A smiley does not."""
    return mark[0] in _CLOSERS + "-/" and mark[0] not in language.space_before and len(set(mark)) == 1


def _opens(mark: str) -> bool:
    return mark in "¿¡" or category(mark) == "Ps"


def _spaced_guillemet(mark: str, language: Language) -> bool:
    """A language that has a space before a closing guillemet has one after an opening one too."""
    return mark in _GUILLEMETS and "»" in language.space_before


def _elided(text: str, language: Language) -> bool:
    if not text.endswith(_APOSTROPHES):
        return False
    return fold(straighten(word_in_progress(text[:-1])), False) + "'" in language.elisions
