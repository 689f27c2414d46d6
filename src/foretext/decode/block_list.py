"""A server's blocked words and names. Unlike a profile's blocked words, one may be several words long."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from foretext.atomic import StrPath
from foretext.corpus.lists import read_rows
from foretext.errors import ForetextError
from foretext.text.blocking import rule_key, ruling, without_clitic
from foretext.text.language import INCLUDED, language
from foretext.text.tokenizer import Tokenizer

LONGEST_NAME = 8  # words
_REACH = 40 * LONGEST_NAME  # characters, on each side of what is offered
_HEADINGS = ("word", "words", "name", "names", "blocked")
_TITLE_ROWS = 6
_RAW, _ASCII = Tokenizer(), Tokenizer(ascii=True)


class BlockList:
    """One word is blocked everywhere. Of a longer name, each word is blocked where it follows all those before it.

    So "Mary Jane Smith" blocks "Jane" after "Mary", and "Smith" after both. A function word inside a name gives nothing
    away and is left alone: "Bank of Ruritania" does not block "of" after "bank". Capitals and marks do not count.
    """

    def __init__(self, names: Sequence[str], tokenizer: Tokenizer = _RAW) -> None:
        self._names, self._tokenizer = names, tokenizer
        self._rules: dict[str, bool] = {}  # the single words, in the form of a profile's rules
        self._openings: dict[str, set[tuple[str, ...]]] = {}  # what each later word of a name must not follow
        for name in names:
            words = self._words(name)
            if len(words) == 1:
                self._rules[words[0]] = False
            for at, word in enumerate(words[1:], 1):
                if at == len(words) - 1 or word not in _function_words():
                    self._openings.setdefault(word, set()).add(tuple(map(without_clitic, words[:at])))

    def for_model(self, tokenizer: Tokenizer) -> "BlockList":
        """A model that folds its letters to ASCII would offer "Müller" as "Muller"."""
        return self._in_ascii if tokenizer.ascii else self

    @cached_property
    def _in_ascii(self) -> "BlockList":
        return BlockList(self._names, _ASCII)

    def blocks(self, text: str, before: str = "", after: str = "") -> bool:
        """Whether writing `text` between two others would write a blocked word, or a part of a blocked name."""
        own = self._words(text)
        if any(ruling(word, self._rules) is False for word in own):
            return True
        if not (own and self._openings):
            return False
        earlier = self._words(before[-_REACH:])
        words = [*earlier, *own, *self._words(after[:_REACH])]
        stems, end = list(map(without_clitic, words)), len(earlier) + len(own)
        for last in range(len(earlier), len(words)):
            firsts = range(max(last - LONGEST_NAME, 0), min(last, end))
            for openings in self._openings_of(words[last]):
                if any(tuple(stems[first:last]) in openings for first in firsts):
                    return True
        return False

    def depends_on_context(self, key: str) -> bool:
        """Whether some text before a word would block it."""
        return any(map(self._openings_of, self._words(key)))

    def _openings_of(self, word: str) -> list[set[tuple[str, ...]]]:
        return [self._openings[each] for each in {word, without_clitic(word)} if each in self._openings]

    def _words(self, text: str) -> list[str]:
        return [rule_key(self._tokenizer.fold(each)) for each in _words_and_numbers(text)]


def _words_and_numbers(text: str) -> list[str]:
    return [token.strip() for token in _RAW.tokens(text + " ") if token[0].isalnum()]


@cache
def _function_words() -> frozenset[str]:
    return frozenset(word for code in INCLUDED for word in language(code).words("stop-words"))


def read_blocked(path: StrPath) -> list[str]:
    """A word or a name on each row, perhaps under a heading. A row that starts with # is a comment."""
    rows = [row for row in read_rows(path, lambda cells: False) if not row[0].startswith("#")]
    names = []
    for row in rows:
        try:
            names.append(_checked_name(row))
        except ForetextError as error:
            raise ForetextError(f"Cannot block {', '.join(filter(None, row))[:40]!r} from {path}. {error}") from error
    if late := [name for name in names[1:_TITLE_ROWS] if name.lower() in _HEADINGS]:
        raise ForetextError(
            f"{path} seems to have a title above its heading {late[0]!r}. Delete the title, or to block that word, "
            f"put it below row {_TITLE_ROWS}."
        )
    return names[1:] if names and names[0].lower() in _HEADINGS else names


def _checked_name(cells: Iterable[str]) -> str:
    """A row that could be either one name or a list is refused, since a wrong guess would leave a name unblocked."""
    parts = [part.strip() for cell in cells for part in re.split("[,;\n]", cell) if part.strip()]
    words = _words_and_numbers(" ".join(parts))
    if len(parts) > 1 or len(words) > LONGEST_NAME:
        raise ForetextError(f"Put one word or name on each line, in at most {LONGEST_NAME} words and with no comma.")
    if not words or "*" in parts[0]:
        raise ForetextError("Write each word in full. Marks are ignored, and there are no wildcards.")
    return parts[0]
