"""Words that are withheld: offensive and blocked ones always, and sensitive ones until the writer clearly means them.

Each language has its lists, offensive.txt and sensitive.txt. The first lines of the English ones give their formats.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby

from foretext.text.language import language
from foretext.text.tokens import fold, straighten

_REPEATED = re.compile(r"(.)(?=\1)")  # Deleting every match leaves one letter of each run.
_CLITIC = re.compile(r"(?:'(?:s|d|m|ll|re|ve))+$")  # Not 't: "can't" is another word than "can".

_INFLECTIONS = ("", "s", "es", "ed", "er", "ers", "in", "ing", "y", "ty", "head", "hole", "face")


def rule_key(word: str) -> str:
    """The form under which a word is blocked or allowed, whatever the model.

    I is the capital of i in most languages and of ı in Turkish, so the two count as one letter.
    """
    return fold(straighten(word.strip()), False).replace("ı", "i")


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

    def inflects(self, word: str) -> bool:
        stems = {word.removesuffix(ending) for ending in _INFLECTIONS}
        return any(entry.strip("*") in stems for entry in self._entries)


def _stretched(entry: str) -> str:
    """A regular expression for an entry whose runs of a letter may be longer, but not shorter."""
    runs = (".*" if letter == "*" else f"{letter}{{{len(list(run))},}}" for letter, run in groupby(entry))
    return "".join(runs) + "s*"


class Withheld:
    """One language's lists."""

    def __init__(self, code: str) -> None:
        rules = language(code)
        self._offensive = _Offensive(rules.words("offensive"))
        self._openings: dict[str, list[frozenset[str]]] = {}  # for each last word of a harmful phrase
        words: list[str] = []
        for line in rules.lines("sensitive"):
            left, arrow, right = line.partition(">")
            if arrow:
                choices = frozenset(left.split())
                for last in right.split():
                    self._openings.setdefault(last, []).append(choices)
            else:
                words += line.split()
        self._sensitive = _Patterns(words)
        self.junk = frozenset(rules.words("junk"))  # the included model's; see recipes/junk.py

    def is_offensive(self, key: str, *, name: bool = False) -> bool:
        """Whether a word is an obscenity or a slur, however it is stretched. A `name` may contain one."""
        word = key.partition("'")[0]
        return self._offensive.match(word) and (not name or self._offensive.inflects(word))

    def is_sensitive(self, key: str) -> bool:
        """Whether a word is a plain one for sex, intimate parts of the body, abuse or self-harm."""
        return self._sensitive.match(key.partition("'")[0])

    def ends_harmful_phrases(self, key: str) -> bool:
        return key in self._openings

    def is_sensitive_after(self, previous: Sequence[str], key: str) -> bool:
        """Whether a word completes a harmful phrase. `previous` holds the keys before it, of which three count."""
        openings = ["_".join(previous[-length:]) for length in range(1, min(len(previous), 3) + 1)]
        if len(previous) > 1 and previous[-1].isalpha():
            openings.append(f"{previous[-2]}_*")
        return any(opening in choices for opening in openings for choices in self._openings.get(key, ()))


@cache
def withheld(code: str) -> Withheld:
    return Withheld(code)


def ruling(key: str, rules: Mapping[str, bool]) -> bool | None:
    """True if the writer allows a word, False if they block it, and None if neither. A rule covers its clitics too."""
    plain = rule_key(key)
    return rules.get(plain, rules.get(without_clitic(plain)))


def without_clitic(key: str) -> str:
    return _CLITIC.sub("", key)
