"""The varieties of English spelling, and the words that they spell differently."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from foretext.text.language import language

AMERICAN, BRITISH, OXFORD, CANADIAN = VARIETIES = ("A", "B", "O", "C")  # by their number of writers
_ENGLISH_REGION = re.compile(r"en[-_]([a-z]{2})(?![a-z])", re.IGNORECASE)
_AMERICAN_REGIONS = ("US", "PH", "PR", "GU", "AS", "VI", "MP", "UM", "LR")


class Variant(NamedTuple):
    """A spelling that only some varieties use."""

    other: str  # the same word's other spelling
    replaced_in: str  # the varieties that use that one
    wrong_in: str  # those of them in which this one is not even a rarer choice, as "grey" is in America


@cache
def variants(code: str) -> dict[str, Variant]:
    """By key. Only English has any. "check" is none, since every variety has the word, but "cheque" is."""
    rows = map(str.split, language(code).lines("varieties"))
    return {key: Variant(other, where.upper(), "".join(filter(str.isupper, where))) for key, other, where in rows}


def are_variants(first: str, second: str, code: str = "en") -> bool:
    """Whether two keys spell one word, as "color" and "colour" or "check" and "cheque" do."""
    known = variants(code)
    return any(key in known and known[key].other == other for key, other in ((first, second), (second, first)))


def misfits(uses: Mapping[str, int], known: Mapping[str, Variant]) -> list[int]:
    """For each variety, how many of the uses of some variants would be wrong in it."""
    return [sum(count for key, count in uses.items() if variety in known[key].wrong_in) for variety in VARIETIES]


def locale_misfits(locale: str) -> list[int]:
    """For each variety, 1 if a locale such as "en_GB.UTF-8" or "en-AU" speaks against it, or else 0."""
    found = _ENGLISH_REGION.match(locale)
    if not found:
        return [0] * len(VARIETIES)
    region = found[1].upper()
    usual = [AMERICAN] if region in _AMERICAN_REGIONS else [CANADIAN] if region == "CA" else [BRITISH, OXFORD]
    return [int(variety not in usual) for variety in VARIETIES]
