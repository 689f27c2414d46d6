"""Each language's rules and word lists, which are the files in data/languages/CODE."""

import json
import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

DATA = os.path.join(os.path.dirname(os.path.dirname(__file__)), "data")
INCLUDED = {"en": "english", "de": "german", "es": "spanish", "fr": "french"}  # the models in that folder
_FOLDER = os.path.join(DATA, "languages")
_OTHER = "other"  # the folder for every language that has none of its own


class Language(NamedTuple):
    code: str  # "" if the model does not say
    name: str  # in the language itself
    keyboards: list[list[str]]  # the rows of letter keys of each usual layout
    capitalised: list[str]  # words that have a capital however a corpus writes them
    capital_after_greeting: bool  # whether a line starts with one after a line that ends in a comma
    abbreviations: list[str]  # their stop ends no sentence; the tokeniser knows the commonest titles itself
    elisions: list[str]  # words that join the next with no space
    space_before: str  # the marks that follow a space
    letters: str = ""  # those that it has besides the keyboard's
    ordinal_stop: bool = False  # whether a stop after a small number makes it an ordinal: "am 3. Mai"
    elided: Mapping[str, str] = {}  # words that are shortened to join the next, and how
    elided_before: str = ""  # the first letters of the words that they may join
    hyphens: Sequence[str] = ()  # what grammar may put between two words in place of a space
    greetings: Sequence[str] = ()  # words that open a message, and no later line of it
    possessive_s: bool = False  # whether a name takes 's
    # If nouns are compounded: each way in which a first part may end, and how the word ends on its own.
    compound_links: Sequence[tuple[str, str]] = ()

    def lines(self, name: str) -> list[str]:
        """The lines of one of its lists, less comments. A model that names no language is likely to be English."""
        folders = [_folder_of(self.code)] if self.code else ["en", _OTHER]
        found = []
        for path in filter(os.path.exists, (os.path.join(_FOLDER, each, f"{name}.txt") for each in folders)):
            with open(path, encoding="utf-8") as file:
                found += [line for line in file if not line.startswith("#")]
        return found

    def words(self, name: str) -> list[str]:
        return [word for line in self.lines(name) for word in line.split()]


@cache
def language(code: str) -> Language:
    with open(os.path.join(_FOLDER, _folder_of(code), "rules.json"), encoding="utf-8") as file:
        return Language(code, **json.load(file))


def _folder_of(code: str) -> str:
    return code if code in os.listdir(_FOLDER) else _OTHER
