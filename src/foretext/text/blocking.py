"""Words that are withheld: offensive and blocked ones always, and sensitive ones until the writer clearly means them.

The lists are data/offensive.txt and data/sensitive.txt, whose first lines give their formats.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby

from foretext.text.tokens import fold, straighten
from foretext.text.wordlists import DATA, packaged

_REPEATED = re.compile(r"(.)(?=\1)")  # Deleting every match leaves one letter of each run.


def rule_key(word: str) -> str:
    """The form under which a word is blocked or allowed, whatever the model."""
    return fold(straighten(word.strip()), False)


class _Patterns:
    """Entries of a word list. A * at either end stands for any letters, and a whole word covers its plural in s."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._words: set[str] = set()
        self._starts: dict[str, tuple[str, ...]] = {}  # by their first two letters
        self._ends: tuple[str, ...] = ()
        self._middles: tuple[str, ...] = ()
        for entry in entries:
            letters = entry.strip("*")
            if letters == entry:
                self._words.add(letters)
                self._words.add(letters if letters[-1] == "s" else letters + "s")
            elif entry[0] != "*":
                self._starts[letters[:2]] = (*self._starts.get(letters[:2], ()), letters)
            elif entry[-1] != "*":
                self._ends += (letters,)
            else:
                self._middles += (letters,)

    def match(self, word: str) -> bool:
        if word in self._words or word.startswith(self._starts.get(word[:2], ())) or word.endswith(self._ends):
            return True
        for middle in self._middles:  # noqa: SIM110 (a generator takes twice as long)
            if middle in word:
                return True
        return False


class _Offensive:
    """The offensive list, which also matches its entries with any letters repeated: "shiiit", but not "Niger"."""

    def __init__(self, entries: list[str]) -> None:
        self._harmless = _Patterns(entry[1:] for entry in entries if entry[0] == "!")
        self._entries = [entry for entry in entries if entry[0] != "!"]
        self._spelled = _Patterns(self._entries)
        self._squeezed_entries = _REPEATED.sub("", " ".join(self._entries)).split()
        self._squeezed = _Patterns(self._squeezed_entries)

    def match(self, word: str) -> bool:
        # Nearly every word fails this first test, which ignores how often each letter is repeated.
        squeezed = _REPEATED.sub("", word)
        if not self._squeezed.match(squeezed) or self._harmless.match(word):
            return False
        if self._spelled.match(word):
            return True
        return squeezed != word and any(
            re.fullmatch(_stretched(entry), word)
            for entry, squeezed_entry in zip(self._entries, self._squeezed_entries, strict=True)
            if squeezed_entry.strip("*") in squeezed
        )


def _stretched(entry: str) -> str:
    """A regular expression for an entry whose runs of a letter may be longer, but not shorter."""
    runs = (".*" if letter == "*" else f"{letter}{{{len(list(run))},}}" for letter, run in groupby(entry))
    return "".join(runs) + "s*"


@cache
def _offensive() -> _Offensive:
    return _Offensive(packaged("offensive"))


@cache
def _sensitive() -> tuple[_Patterns, dict[str, list[frozenset[str]]]]:
    """The sensitive words, and for each last word of a harmful phrase the sets of openings that lead to it."""
    words: list[str] = []
    openings: dict[str, list[frozenset[str]]] = {}
    with open(os.path.join(DATA, "sensitive.txt"), encoding="utf-8") as file:
        lines = [line for line in file if not line.startswith("#")]
    for line in lines:
        left, arrow, right = line.partition(">")
        if arrow:
            choices = frozenset(left.split())
            for last in right.split():
                openings.setdefault(last, []).append(choices)
        else:
            words += line.split()
    return _Patterns(words), openings


def is_offensive(key: str) -> bool:
    """Whether a word is an obscenity or a slur, however it is stretched."""
    return _offensive().match(key.partition("'")[0])


def is_sensitive(key: str) -> bool:
    """Whether a word is a plain one for sex, intimate parts of the body, abuse or self-harm."""
    return _sensitive()[0].match(key.partition("'")[0])


def is_sensitive_after(previous: Sequence[str], key: str) -> bool:
    """Whether a word completes a harmful phrase. `previous` holds the keys before it, of which three count."""
    openings = _sensitive()[1].get(key)
    if openings is None:
        return False
    opening = ""
    for word in reversed(previous[-3:]):
        opening = f"{word}_{opening}" if opening else word
        for choices in openings:
            if opening in choices:
                return True
    return False


def is_blocked(key: str, offensive: bool, rules: Mapping[str, bool]) -> bool:
    """`rules` holds True for each word that the writer allows, and False for each blocked. They cover its 's too."""
    return not rules.get(key, rules.get(key.removesuffix("'s"), not offensive))
