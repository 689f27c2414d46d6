"""Words that are never offered: offensive ones, and those that the writer has blocked."""

from collections.abc import Mapping
from functools import cache

from foretext.text.tokens import fold, straighten
from foretext.text.wordlists import packaged


def rule_key(word: str) -> str:
    """The form under which a word is blocked or allowed, whatever the model."""
    return fold(straighten(word.strip()), False)


@cache
def _offensive() -> tuple[frozenset[str], tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """Whole words, and the starts, ends and middles of words."""
    entries = packaged("offensive")

    def shaped(open_start: bool, open_end: bool) -> tuple[str, ...]:
        return tuple(each.strip("*") for each in entries if (each[0] == "*", each[-1] == "*") == (open_start, open_end))

    return frozenset(shaped(False, False)), shaped(False, True), shaped(True, False), shaped(True, True)


def is_offensive(key: str) -> bool:
    words, starts, ends, middles = _offensive()
    stem = key.partition("'")[0]
    listed = stem in words or (stem.endswith("s") and stem[:-1] in words and not stem.endswith("ss"))
    return listed or stem.startswith(starts) or stem.endswith(ends) or any(map(stem.__contains__, middles))


def is_blocked(key: str, offensive: bool, rules: Mapping[str, bool]) -> bool:
    """`rules` holds True for each word that the writer allows, and False for each blocked. They cover its 's too."""
    return not rules.get(key, rules.get(key.removesuffix("'s"), not offensive))
